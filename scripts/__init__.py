"""The `segue` commands, one file each."""
