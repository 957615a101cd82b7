"""Counting what the library holds."""

from collections import Counter
from itertools import pairwise
from statistics import mode

import numpy as np
from numpy.typing import ArrayLike

from app.library.catalog import Catalog
from app.library.listeners import Listeners
from app.statistics.facts import ClusterMap, Coverage, Credit, Example, Statistics, Tally
from models.arrays import Ints, distinct, largest
from models.audio import COLUMN, CONTINUOUS
from models.dataset import Origin

TOP = 10
EXAMPLES = 6
MIN_COVERAGE = 0.1
_AUDIO_RANGES = {"loudness": (-30, 0), "tempo": (50, 210), "duration_ms": (0, 600_000)}


def describe(
    catalog: Catalog,
    listeners: Listeners,
    counts: dict[str, int],
    sources: list[Credit],
    clusters: dict[str, ClusterMap],
) -> Statistics:
    data = catalog.data
    listings = -np.sort(-catalog.listings[catalog.listings > 0])
    ranks = np.unique(np.geomspace(1, len(listings), 60).round().astype(int))
    titles = [title.casefold() for title in data.titles]
    top_titles = Counter(filter(None, titles)).most_common(TOP)
    named_artists = catalog.artist_listings * data.named[catalog.artist_tracks]
    return Statistics(
        counts=counts,
        sources=sources,
        lengths=_bands(data.playlists.lengths[data.origins != Origin.LISTENER], [1, *range(20, 260, 20)]),
        long_tail=list(zip(ranks.tolist(), listings[ranks - 1].tolist(), strict=True)),
        head_share=float(listings[: -(-len(listings) // 100)].sum() / listings.sum()),
        top_tracks=[
            Tally(f"{catalog.artists[track]} – {catalog.titles[track]}", int(catalog.listings[track]))
            for track in _top(catalog.listings * data.named, TOP)
        ],
        top_artists=[Tally(catalog.artist_name(a), int(named_artists[a])) for a in _top(named_artists, TOP)],
        top_titles=[Tally(*pair) for pair in top_titles],
        audio=_audio_histograms(catalog),
        plays=_bands(listeners.plays.counts, [1, 2, 3, 4, 5, 6, 8, 10, 15, 25, 50]),
        clusters=clusters,
        coverage=_coverage(catalog),
        examples=_playlist_examples(catalog, titles, [title for title, _ in top_titles])
        or [Example(name, name, []) for name in map(catalog.artist_name, _top(named_artists, EXAMPLES))],
        example_group=_example_group(listeners),
    )


def _top(counts: Ints, limit: int) -> list[int]:
    return [place for place in largest(counts, limit).tolist() if counts[place] > 0]


def _bands(values: Ints, lowest: list[int]) -> list[Tally]:
    """How many values lie from each of `lowest` up to the next."""
    labels = [f"{low}–{high - 1}" if high > low + 1 else str(low) for low, high in pairwise(lowest)]
    return _tallies([*labels, f"{lowest[-1]}+"], np.histogram(values, [*lowest, np.inf])[0]) if len(values) else []


def _tallies(labels: list[str], counts: ArrayLike) -> list[Tally]:
    return [Tally(*pair) for pair in zip(labels, np.asarray(counts).tolist(), strict=True)]


def _audio_histograms(catalog: Catalog) -> dict[str, list[Tally]]:
    audio = catalog.data.audio[catalog.data.has_audio & (catalog.listings > 0)]
    histograms = {}
    for name in CONTINUOUS:
        values, span = audio[:, COLUMN[name]], _AUDIO_RANGES.get(name, (0, 1))
        counts, edges = np.histogram(values[~np.isnan(values)].clip(*span), 20, span)
        edges = edges.astype(float) / (60_000 if name == "duration_ms" else 1)
        if counts.any():
            histograms[name] = _tallies([f"{low:.3g} to {high:.3g}" for low, high in pairwise(edges)], counts)
    return histograms


def _coverage(catalog: Catalog) -> Coverage:
    shares = catalog.listings / catalog.listings.sum()
    by_decade = np.bincount(catalog.years // 10, shares)
    dated = by_decade[1:].sum() >= MIN_COVERAGE
    return Coverage(
        audio=bool(shares[catalog.data.has_audio].sum() >= MIN_COVERAGE),
        explicit=bool(shares[catalog.explicit >= 0].sum() >= MIN_COVERAGE),
        decades=[10 * decade for decade in np.flatnonzero(by_decade > 0.002).tolist() if dated and decade >= 190],
    )


def _playlist_examples(catalog: Catalog, titles: list[str], common: list[str]) -> list[Example]:
    """For each common title, a playlist of ordinary length and well-known songs."""
    data, examples = catalog.data, []
    for wanted in common[:EXAMPLES]:
        rows = [row for row, title in enumerate(titles) if title == wanted][:50]
        usual = mode(data.titles[row] for row in rows)  # "Chill", and not "CHiLl"
        rows = [row for row in rows if data.titles[row] == usual]
        row = max(
            rows, key=lambda r: (10 <= len(data.playlists[r]) <= 60, np.median(catalog.listings[data.playlists[r]]))
        )
        tracks = data.playlists[row][data.named[data.playlists[row]]]
        artists = distinct(data.track_artist[tracks[largest(catalog.listings[tracks], 20)]])[:3]
        uri = f"segue:playlist:{catalog.playlist_keys[row]}"
        examples.append(Example(data.titles[row], uri, [catalog.artist_name(artist) for artist in artists]))
    return examples


def _example_group(listeners: Listeners) -> list[str]:
    """Three listeners with a fair amount of music and no top artist in common."""
    chosen: list[int] = []
    able = np.flatnonzero((listeners.top_artists >= 0).all(axis=1))
    for row in able[largest(-np.abs(listeners.plays.tracks.lengths[able] - 60), 200)].tolist():
        if len(chosen) < 3 and not np.isin(listeners.top_artists[row], listeners.top_artists[chosen]).any():
            chosen.append(row)
    return [listeners.keys[row] for row in chosen]
