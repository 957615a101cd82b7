"""The playlists nearest to a query, and what they say about each song and artist in them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, Ragged, largest, unit_rows
from models.best.index import Index
from models.best.kernels import LANES, echo, gram_product, overlaps, vote
from models.best.seeds import Seeds
from models.embedding import Taste
from models.kernels import add_rows, add_weighted_rows, renumber

NEIGHBOURS = 700
SHORTLIST = 3000  # playlists whose direction is compared with the query's, besides the anchors
ANCHORS = 12_000  # playlists that may be neighbours by direction alone
ARTIST_SHARE = 0.3
RIDGE_PENALTY, RIDGE_STEPS = 600, 5

VOTES = ("blend", "personal", "walk", "closest", "recent", "title", "direction", "ridge")
ECHOES = ("adjacent", "nearby", "stretch", "after_last", "near_recent", "by_artist", "artist_stretch", "context")
_DECAYS = np.array([[0.3, 0.8, 0.95, 0.7, 0.85, 0.6, 0.9, 0.8], [0.3, 0.8, 0.95, 0.2, 0.75, 0.6, 0.9, 0.8]], np.float32)


@dataclass(frozen=True)
class Likeness:
    """How each of some playlists resembles the query."""

    playlists: Ints
    songs: Floats
    artists: Floats
    recent: Floats
    title: Floats
    direction: Floats
    overall: Floats  # descending


@dataclass(frozen=True)
class Neighbourhood:
    """Songs and artists are held by slot. Slot 0 is empty, and stands for all that no neighbour has."""

    taste: Taste
    likeness: Likeness
    weights: Floats  # (neighbours, VOTES)
    song_rows: Ragged  # each neighbour's song slots
    artist_rows: Ragged
    songs: Ints  # by slot
    listings: Floats  # by slot
    shares_of_artist: Floats  # by slot: the share of its artist's playlists that have the song
    song_slot: Ints
    song_votes: Floats  # (slots, VOTES)
    echoes: Floats  # (slots, ECHOES)
    echo_totals: Floats  # (ECHOES,)
    artists_of_songs: Ints  # the artist's slot, by song slot
    artist_slot: Ints
    artist_votes: Floats  # (slots, VOTES)

    @classmethod
    def of(cls, seeds: Seeds, index: Index) -> Self:
        taste = index.embedding.taste(seeds.songs, seeds.query.artists, seeds.query.weights, seeds.terms)
        like = _nearest(seeds, taste, index)
        rows = like.playlists
        starts, slots, songs, song_slot = renumber(index.songs.starts, index.songs.values, rows, len(index.song_artist))
        popularity = index.song_listings.take(songs)
        weights = _vote_weights(like, _ridge(like, starts, slots, popularity, index), index)
        song_votes = vote(starts, slots, weights, len(songs))
        artist_starts, artist_slots, artists, artist_slot = renumber(
            index.artists.starts, index.artists.values, rows, len(index.artist_facts)
        )
        artists_of_songs = artist_slot.take(index.song_artist.take(songs))

        by_artist = np.zeros(len(artists), np.float32)
        by_artist[artist_slot[seeds.by_artist.labels]] = seeds.artist_strengths(index)[:, 0]
        signals = np.zeros((len(songs), LANES), np.float32)
        signals[song_slot[seeds.by_song.labels], :5] = seeds.song_strengths(index)[:, [0, 0, 0, 2, 1]]
        signals[:, 5] = signals[:, 6] = by_artist[artists_of_songs]
        signals[:, 7] = song_votes[:, 0] / np.sqrt(popularity + 2)
        reach = np.ones((len(rows), LANES), np.float32)
        reach[:, [2, 5, 6]] = np.sqrt(like.overall / like.overall[0])[:, None]
        reach[:, 7] = weights[:, 0]
        echoes = echo(starts, slots, signals, _DECAYS, reach)
        totals = np.ones(len(songs), np.float32) @ echoes
        artist_votes = vote(artist_starts, artist_slots, weights, len(artists))
        return cls(
            taste,
            like,
            weights,
            Ragged(starts, slots),
            Ragged(artist_starts, artist_slots),
            songs,
            popularity,
            popularity / (index.artist_facts[artists, 0] + 3).take(artists_of_songs),
            song_slot,
            song_votes,
            echoes,
            totals,
            artists_of_songs,
            artist_slot,
            artist_votes,
        )


def _nearest(seeds: Seeds, taste: Taste, index: Index) -> Likeness:
    count = len(index.songs)
    songs, artists, recent = np.zeros((3, count), np.float32)
    song_rows = (index.song_playlists.starts, index.song_playlists.values, seeds.by_song.labels)
    artist_rows = (index.artist_playlists.starts, index.artist_playlists.values, index.artist_playlist_depths)
    song_strengths = seeds.song_strengths(index).T.copy()
    artist_strengths = ARTIST_SHARE * seeds.artist_strengths(index).T.copy()
    add_rows(songs, *song_rows, song_strengths[0])
    add_weighted_rows(artists, *artist_rows, seeds.by_artist.labels, artist_strengths[0])
    add_rows(recent, *song_rows, song_strengths[1])
    add_weighted_rows(recent, *artist_rows, seeds.by_artist.labels, artist_strengths[1])
    title = index.titles.likeness(seeds.terms)
    if len(seeds.titled_artists) and not len(seeds.query):
        add_weighted_rows(artists, *artist_rows, seeds.titled_artists, seeds.title_coverage**2)

    overlap = overlaps(songs, artists, recent, index.norms, title, np.float32(1 / (1 + len(seeds.query))))
    rows = np.arange(min(count, ANCHORS), dtype=np.int32)
    heading = unit_rows(taste.vector)
    direction = index.directions[: len(rows)] @ heading
    if count > ANCHORS:
        others = largest(overlap[ANCHORS:], SHORTLIST).astype(np.int32) + ANCHORS
        rows, direction = (
            np.concatenate([rows, others]),
            np.concatenate([direction, index.directions.take(others, axis=0) @ heading]),
        )
    direction = np.maximum(direction, 0)
    overall = (overlap[rows] + 0.03 * direction) * (direction + 0.1) + 1e-9
    best = largest(overall, NEIGHBOURS)
    rows = rows[best]
    return Likeness(rows, songs[rows], artists[rows], recent[rows], title[rows], direction[best], overall[best])


def _ridge(like: Likeness, starts: Ints, slots: Ints, popularity: Floats, index: Index) -> Floats:
    """The mix of neighbours that best rebuilds the query. Unlike votes, near copies of a playlist share one say."""
    scale = (index.norms[like.playlists] / 10) ** -0.5
    slot_weights = ((popularity + 2) / 30) ** -0.3
    residual = (like.songs + like.artists) * scale * np.sqrt(like.direction + 0.05)
    mix, direction, error = np.zeros_like(residual), residual, residual @ residual
    for _ in range(RIDGE_STEPS):  # conjugate gradients
        if error < 1e-12:
            break
        image = scale * gram_product(starts, slots, slot_weights, direction * scale) + RIDGE_PENALTY * direction
        stride = error / (direction @ image)
        mix, residual = mix + stride * direction, residual - stride * image
        previous, error = error, residual @ residual
        direction = residual + error / previous * direction
    return mix * scale


def _vote_weights(like: Likeness, ridge: Floats, index: Index) -> Floats:
    norms = index.norms[like.playlists]
    relative = like.overall / like.overall[0]
    blend = (relative - 0.9 * relative[-1]) ** 1.3
    weights = np.column_stack(
        [
            blend,
            blend * index.personal[like.playlists],
            like.songs / norms**2,
            relative**4,
            (like.recent / norms) ** 2 * (like.direction + 0.1),
            like.title**3 / norms,
            like.direction**4,
            ridge,
        ]
    ).astype(np.float32)
    return weights / (np.abs(weights).sum(axis=0) + np.float32(1e-20))
