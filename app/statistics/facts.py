"""The shape of a bundle's `statistics.json`."""

from dataclasses import dataclass

from app.library.catalog import Named


@dataclass(frozen=True)
class Tally:
    label: str
    count: int


@dataclass(frozen=True)
class Credit:
    name: str
    kind: str
    credit: str
    licence: str


@dataclass(frozen=True)
class Example:
    label: str
    text: str  # for the paste box
    artists: list[str]


@dataclass(frozen=True)
class Cluster:
    name: str
    size: int
    tracks: list[Named]


@dataclass(frozen=True)
class ClusterMap:
    clusters: list[Cluster]
    elbow: list[tuple[int, float]]  # k, and the mean squared distance to the nearest centre
    points: list[tuple[float, float, int]]  # t-SNE coordinates from 0 to 1, and the cluster


@dataclass(frozen=True)
class Coverage:
    """What enough of the library's entries have for a filter on it to be of use."""

    audio: bool
    explicit: bool
    decades: list[int]


@dataclass(frozen=True)
class Statistics:
    counts: dict[str, int]
    sources: list[Credit]
    lengths: list[Tally]
    long_tail: list[tuple[int, int]]  # a track's rank, and its listings
    head_share: float  # of all entries, for the top 1% of tracks
    top_tracks: list[Tally]
    top_artists: list[Tally]
    top_titles: list[Tally]
    audio: dict[str, list[Tally]]
    plays: list[Tally]
    clusters: dict[str, ClusterMap]  # by the name of the model
    coverage: Coverage
    examples: list[Example]
    example_group: list[str]
