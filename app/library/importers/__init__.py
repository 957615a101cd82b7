"""One importer per data set."""
