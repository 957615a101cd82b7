"""Bringing music into the library from outside: open data sets, files on disk, and the operator's own exports."""
