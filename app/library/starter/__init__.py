"""The library that Segue starts on: a model-written list of real songs, and the rest simulated from its tags."""
