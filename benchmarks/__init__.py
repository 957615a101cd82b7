"""Timings and scores beside peers. See docs/results.md."""
