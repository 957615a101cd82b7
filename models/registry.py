"""Every recommender by name. Its module is imported on first use, because some need libraries that load slowly."""

from dataclasses import dataclass
from importlib.util import find_spec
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
    neural: bool = False  # it needs PyTorch, and is trained only when asked for

    @property
    def installed(self) -> bool:
        return not self.neural or find_spec("torch") is not None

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
    "mmcf": Entry(
        "models.neural.mmcf:Mmcf",
        "Autoencoder",
        "playlists",
        "A neural network that learned to rebuild whole playlists from parts of them, with a second one that reads "
        "the title.",
        neural=True,
    ),
    "ncf": Entry(
        "models.neural.ncf:Ncf",
        "Neural matching",
        "playlists",
        "A neural network that learned to judge whether a track belongs with a playlist's songs and its artists.",
        neural=True,
    ),
    "cosine": Entry(
        "models.cosine:Cosine",
        "Similar sound",
        "sound",
        "Averages your songs' energy, mood, tempo and other audio features, and finds tracks with the same balance.",
    ),
    "euclidean": Entry(
        "models.euclidean:Euclidean",
        "Closest sound",
        "sound",
        "Averages your songs' audio features, and finds the tracks that lie the shortest distance from that average.",
    ),
    "pca": Entry(
        "models.pca:Pca",
        "Sound twins",
        "sound",
        "Boils the audio features down to their main directions, and finds the nearest twin of any one of your songs.",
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
STANDARD_MODELS = [name for name, entry in MODELS.items() if not entry.neural]
