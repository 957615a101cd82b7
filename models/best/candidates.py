"""Choosing the thousand or so tracks that are worth the ranker's time."""

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.best.index import Index
from models.best.neighbourhood import ECHOES, VOTES, Neighbourhood
from models.best.seeds import Seeds

HEAD_ITEMS = 15_000  # the commonest items, which are all scored by their factors
OWN_ARTIST_SONGS = 400


def candidates(seeds: Seeds, near: Neighbourhood, index: Index, wanted: int, allowed: Bools | None) -> Ints:
    """Distinct `allowed` tracks, ascending: if possible, well over `wanted` of them."""

    def best(songs: Ints, scores: Floats, limit: int) -> Ints:
        if allowed is not None:
            scores = np.where(allowed.take(index.song_track.take(songs)), scores, -np.inf)
        limit = round(limit * max(wanted / 500, 0.5))
        return songs if len(songs) <= limit else songs[np.argpartition(scores, -limit)[-limit:]]

    songs, votes, echoes = near.songs[1:], near.song_votes[1:], near.echoes[1:]
    blend, ridge = (_relative(votes[:, VOTES.index(name)]) for name in ("blend", "ridge"))
    stretch, recent = (_relative(echoes[:, ECHOES.index(name)]) for name in ("stretch", "near_recent"))
    by_artist = _relative(
        near.artist_votes[:, VOTES.index("blend")].take(near.artists_of_songs[1:]) * near.shares_of_artist[1:]
    )
    head = index.embedding.item_song[:HEAD_ITEMS]
    by_factors = index.embedding.factors.items[: len(head)] @ near.taste.vector
    chosen = [
        best(songs, blend + ridge + by_artist + 0.5 * stretch + 0.5 * recent, 850),
        best(songs, (blend + ridge) / np.sqrt(near.listings[1:] + 5), 250),
        best(head[head >= 0], by_factors[head >= 0], 400),
        best(*_own_artist_songs(seeds, index), OWN_ARTIST_SONGS),
    ]
    tracks = index.song_releases.take(np.unique(np.concatenate(chosen))).values
    tracks = tracks[~np.isin(tracks, seeds.named)]
    return tracks if allowed is None else tracks[allowed[tracks]]


def _own_artist_songs(seeds: Seeds, index: Index) -> tuple[Ints, Floats]:
    artists = np.concatenate([seeds.by_artist.labels, seeds.titled_artists])
    weights = np.concatenate([seeds.by_artist.weights[:, :2].sum(axis=1), 2 * seeds.title_coverage])
    own = index.artist_songs.take(artists, at_most=100)
    per_listing = np.repeat(weights**1.5 / (index.artist_facts[artists, 2] + 10), own.lengths)
    return own.values, per_listing * index.song_listings[own.values]


def _relative(scores: Floats) -> Floats:
    return scores / (scores.max(initial=0) + 1e-12)
