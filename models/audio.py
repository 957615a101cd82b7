"""The audio features of a track, in the order that every array holds them. NaN stands for unknown."""

CONTINUOUS = (
    "danceability",
    "energy",
    "loudness",
    "speechiness",
    "acousticness",
    "instrumentalness",
    "liveness",
    "valence",
    "tempo",
    "duration_ms",
)
CATEGORIES = {"key": range(12), "mode": range(2), "time_signature": range(1, 6)}
FEATURES = (*CONTINUOUS, *CATEGORIES)
COLUMN = {name: column for column, name in enumerate(FEATURES)}
