"""Recommenders, group strategies and metrics. Arrays in, scores out."""
