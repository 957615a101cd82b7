"""Splitting a candidate's strongest signals among the seeds that gave rise to them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, Ragged, pick, places_in
from models.best.index import Index
from models.best.neighbourhood import ARTIST_SHARE, VOTES, Neighbourhood
from models.best.seeds import Seeds, Tally


@dataclass(frozen=True)
class Attribution:
    seeds: Seeds
    near: Neighbourhood
    index: Index
    ties: Floats  # (seeds + 1, neighbours): each seed's part in each neighbour's likeness; last, the title's
    factors: Floats  # (seeds + 1, factors): the same for the query's vector

    @classmethod
    def of(cls, seeds: Seeds, near: Neighbourhood, index: Index) -> Self:
        by_song = _ties(seeds.songs, seeds.by_song, seeds.song_strengths(index), near.song_rows, near.song_slot)
        by_artist = _ties(
            seeds.query.artists, seeds.by_artist, seeds.artist_strengths(index), near.artist_rows, near.artist_slot
        )
        overlap = (by_song + ARTIST_SHARE * by_artist) / index.norms[near.likeness.playlists]
        title = near.likeness.title**3 / (1 + len(seeds.query))
        ties = np.vstack([overlap / (overlap.sum(axis=0).max() + 1e-9), title])
        parts = index.embedding.seed_parts(near.taste, seeds.query, seeds.songs)
        factors = np.vstack([parts, near.taste.vector - parts.sum(axis=0)])
        return cls(seeds, near, index, ties / (ties.sum(axis=0) + 1e-9), factors)

    def shares(self, song: int) -> Floats:
        """The seeds' parts in the score of `song`, then the title's."""
        seeds, near, embedding = self.seeds, self.near, self.index.embedding
        songs, artists = np.array([song]), self.index.song_artist[[song]]
        voters = near.song_rows.rows_holding(near.song_slot[song])
        votes = near.weights[voters][:, [VOTES.index("blend"), VOTES.index("ridge")]].sum(axis=1)
        by_votes = self.ties[:, voters] @ votes
        by_factors = self.factors @ embedding.blended_vectors(songs, artists)[0]
        own_artist = np.append(seeds.query.artists == artists[0], artists[0] in seeds.titled_artists)
        parts = [np.maximum(part, 0) for part in (by_votes, by_factors, own_artist * 1.0)]
        return np.sum([part / (part.sum() + 1e-9) for part in parts], axis=0)


def _ties(labels: Ints, tally: Tally, strengths: Floats, rows: Ragged, slot_of: Ints) -> Floats:
    """(seeds, neighbours): a label's strength, shared among its seeds, wherever a neighbour has that label."""
    place_of_slot = np.full(rows.values.max(initial=0) + 1, -1, np.int32)
    place_of_slot[slot_of[tally.labels]] = np.arange(len(tally.labels))
    places = place_of_slot.take(rows.values)
    entries = np.flatnonzero(places >= 0)
    ties = np.zeros((len(tally.labels), len(rows)), np.float32)
    ties[places[entries], np.searchsorted(rows.starts, entries, "right") - 1] = 1
    per_seed = (strengths[:, 0] + 0.5 * strengths[:, 1]) / tally.weights[:, 0]
    return pick(ties * per_seed[:, None], places_in(tally.labels, labels), 0)
