"""Continuing a playlist and merging a group: what pages, the API and the commands share."""
