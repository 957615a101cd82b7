"""Measuring models on playlists that they were not trained on."""
