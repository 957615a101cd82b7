"""Every recommender by name. Its module is imported on first use, because some need libraries that load slowly."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from models.base import Model


@dataclass(frozen=True)
class Entry:
    path: str
    label: str
    basis: Literal["playlists", "sound", "popularity"]  # what its reasons speak of
    summary: str
    calibrated: bool = False  # its scores are chances

    @property
    def model(self) -> type["Model"]:
        return resolve_name(self.path)


# In order of preference: the default is the first that a bundle holds.
MODELS = {
    "best": Entry(
        "models.best.model:Best",
        "Best",
        "playlists",
        "Gathers about a thousand candidates from similar playlists, your own artists and your title. A ranker that "
        "practised on held-out playlists then estimates the chance that you would add each one.",
        calibrated=True,
    ),
    "neighbours": Entry(
        "models.neighbours:Neighbours",
        "Similar playlists",
        "playlists",
        "Finds the playlists that share the most with yours, counting rare songs for more, and lets them vote.",
    ),
    "als": Entry(
        "models.als:Als",
        "Taste map",
        "playlists",
        "Places songs, artists and title words on one map, so that those listed together lie close. It then picks "
        "the songs around your playlist's place.",
    ),
    "cosine": Entry(
        "models.cosine:Cosine",
        "Similar sound",
        "sound",
        "Averages your songs' energy, mood, tempo and other audio features, and finds tracks with the same balance.",
    ),
    "track-clusters": Entry(
        "models.track_clusters:TrackClusters",
        "Track clusters",
        "sound",
        "Sorts all tracks into groups by their sound, and looks only in the group that your playlist falls into.",
    ),
    "playlist-clusters": Entry(
        "models.playlist_clusters:PlaylistClusters",
        "Playlist clusters",
        "sound",
        "Sorts playlists into groups by their sound and its variety, and picks from the nearest ones in your group.",
    ),
    "popular": Entry(
        "models.popular:Popular",
        "Most popular",
        "popularity",
        "Ignores your playlist and picks what is listed most often. Any useful model should beat it.",
    ),
}
