"""What the ranker is told about each candidate. Every value is finite."""

import numpy as np

from models.arrays import Floats, Ints, pick, places_in, unit_rows
from models.best.index import SOUND, Index
from models.best.neighbourhood import ECHOES, VOTES, Neighbourhood
from models.best.seeds import Seeds
from models.dataset import Dataset
from models.embedding import blend

COMPARED_SEEDS = 50  # each candidate is compared one by one with this many of the latest seeds
Columns = dict[str, Floats | float]


def features(tracks: Ints, seeds: Seeds, near: Neighbourhood, index: Index, data: Dataset, curated: bool) -> Floats:
    """(tracks, features). `curated` is for training: a listener's own playlist never is."""
    songs, artists = data.track_song[tracks], data.track_artist[tracks]
    columns = (
        _query_traits(seeds, near, index)
        | {"curated": float(curated)}
        | _popularity(tracks, songs, artists, index)
        | _votes(songs, artists, near, index)
        | _overlap(tracks, songs, artists, seeds, index)
        | _factors(songs, artists, seeds, near, index)
        | _sound(songs, seeds, near, index)
    )
    table = np.empty((len(columns), len(tracks)), np.float32)
    for row, column in zip(table, columns.values(), strict=True):
        row[:] = column
    return table.T


def _query_traits(seeds: Seeds, near: Neighbourhood, index: Index) -> Columns:
    like, count = near.likeness, len(seeds.query)
    known = np.log1p(index.song_listings[seeds.by_song.labels])
    fame = np.log1p(index.artist_facts[seeds.by_artist.labels, 0])
    blend = near.weights[:, 0]
    artists = seeds.query.artists
    return {
        "seeds": np.log1p(count),
        "ordered": float(seeds.query.ordered),
        "known_share": np.count_nonzero(seeds.songs >= 0) / max(count, 1),
        "artist_variety": len(seeds.by_artist.labels) / max(count, 1),
        "album_variety": len(seeds.by_album.labels) / max(int((seeds.query.albums >= 0).sum()), 1),
        "artist_runs": np.count_nonzero(artists[1:] == artists[:-1]) / max(count, 1) * seeds.query.ordered,
        "seed_popularity": known.sum() / max(len(known), 1),
        "seed_popularity_spread": known.std() if len(known) else 0,
        "seed_artist_popularity": fame.sum() / max(len(fame), 1),
        "taste_strength": np.log(np.linalg.norm(near.taste.vector) + 1e-3),
        "best_title": like.title.max(),
        "title_support": np.log1p((like.title**3).sum()),
        "title_agreement": blend @ like.title,
        "direction_agreement": blend @ like.direction,
        "song_agreement": np.log(blend @ like.songs / max(count, 1) + 1e-4),
        "neighbour_focus": np.log(blend @ blend + 1e-6),
        "neighbour_length": np.log(blend @ index.norms[like.playlists] + 1),
    }


def _popularity(tracks: Ints, songs: Ints, artists: Ints, index: Index) -> Columns:
    listings, song, artist = index.song_listings[songs], index.song_facts[songs].T, index.artist_facts[artists].T
    return {
        "listings": np.log1p(listings),
        "personal_share": (song[0] + 1) / (listings + 3),
        "usual_place": song[1],
        "usual_length": song[2],
        "release_share": np.log((index.track_listings[tracks] + 0.1) / (listings + 0.1)),
        "artist_listings": np.log1p(artist[0]),
        "artist_personal_share": (artist[1] + 1) / (artist[0] + 3),
        "artist_depth": np.log((artist[2] + 1) / (artist[0] + 1)),
        "artist_songs": np.log1p(artist[3]),
        "share_of_artist": np.log((listings + 0.1) / (artist[2] + 1)),
        "album_listings": np.log1p(index.album_listings[index.track_album[tracks]]),
    }


def _votes(songs: Ints, artists: Ints, near: Neighbourhood, index: Index) -> Columns:
    slots, artist_slots = near.song_slot[songs], near.artist_slot[artists]
    votes = np.arcsinh(near.song_votes[slots] * 500).T
    artist_votes = np.arcsinh(near.artist_votes[artist_slots] * 200).T
    echoes = near.echoes[slots] / (near.echo_totals * 2e-4 + 1e-12)
    listings = index.song_listings[songs] + 3
    artist_listings = index.artist_facts[artists, 0] + 3
    lifts = np.arcsinh(near.song_votes[slots] * (3000 / listings)[:, None]).T
    echo_lifts = np.arcsinh(echoes * (10 / listings)[:, None]).T
    artist_lifts = np.arcsinh(near.artist_votes[artist_slots] * (3000 / artist_listings)[:, None]).T
    columns: Columns = {}
    for kind, names, table in (
        ("vote", VOTES, votes),
        ("lift", VOTES, lifts),
        ("artist_vote", VOTES, artist_votes),
        ("artist_lift", VOTES, artist_lifts),
        ("echo", ECHOES, np.arcsinh(echoes).T),
        ("echo_lift", ECHOES, echo_lifts),
    ):
        columns |= {f"{kind}_{name}": column for name, column in zip(names, table, strict=True)}
    return columns


def _overlap(tracks: Ints, songs: Ints, artists: Ints, seeds: Seeds, index: Index) -> Columns:
    by_artist, by_album = seeds.by_artist.at(artists).T, seeds.by_album.at(index.track_album[tracks]).T
    taken = np.bincount(
        places_in(seeds.by_artist.labels, index.song_artist[seeds.by_song.labels]),
        index.song_listings[seeds.by_song.labels],
        len(seeds.by_artist.labels),
    )
    taken = pick(taken, places_in(seeds.by_artist.labels, artists), 0)
    left = np.maximum(index.artist_facts[artists, 2] - taken, 0)
    return {
        "artist_seeds": np.log1p(by_artist[0]),
        "artist_seed_share": np.sqrt(by_artist[0] / max(len(seeds.query), 1)),
        "artist_recent": np.log1p(by_artist[1]),
        "artist_latest": by_artist[2],
        "artist_unknown_seeds": np.log1p(seeds.by_unknown_artist.at(artists)[:, 0]),
        "artist_taken": taken / (index.artist_facts[artists, 2] + 1),
        "artist_next": np.arcsinh(30 * by_artist[0] * index.song_listings[songs] / (left + 3)),
        "artist_in_title": pick(seeds.title_coverage, places_in(seeds.titled_artists, artists), 0),
        "album_seeds": np.log1p(by_album[0]),
        "album_recent": np.log1p(by_album[1]),
        "album_latest": by_album[2],
        "song_is_seed": np.minimum(seeds.by_song.at(songs)[:, 0], 1),
    }


def _factors(songs: Ints, artists: Ints, seeds: Seeds, near: Neighbourhood, index: Index) -> Columns:
    embedding = index.embedding
    by_song, by_artist = embedding.song_vectors(songs), embedding.artist_vectors(artists)
    seed_vectors = seeds.vectors
    ages = np.arange(len(seed_vectors), dtype=np.float32)[::-1] * seeds.query.ordered
    probes = np.stack(
        [
            near.taste.vector,
            unit_rows(near.taste.vector),
            unit_rows(near.weights[:, 0] @ index.directions[near.likeness.playlists]),
            unit_rows(seed_vectors.sum(axis=0)),
            unit_rows(np.exp(-np.minimum(ages / 5, 30)) @ seed_vectors),
            unit_rows(embedding.factors.items[embedding.word_item.find(seeds.terms)].sum(axis=0)),
        ]
    )
    columns: Columns = {}
    for kind, vectors in (("song", by_song), ("artist", by_artist)):
        products, length = probes @ vectors.T, np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-6
        columns |= {f"{kind}_factors": np.arcsinh(10 * products[0]), f"{kind}_vector_length": length}
        columns |= {f"{kind}_cosine_{probe}": products[probe] / length for probe in range(1, len(probes))}
    pairs = seed_vectors[-COMPARED_SEEDS:] @ blend(by_song, by_artist).T
    close = np.maximum(pairs, 0) ** 2
    return columns | {
        "closest_seed": pairs.max(axis=0, initial=0),
        "close_seeds": np.sqrt((close * close).sum(axis=0) / max(len(pairs), 1)),
        "last_seed": pairs[-1] if len(pairs) and seeds.query.ordered else 0,
        "seed_coherence": np.linalg.norm(seed_vectors.sum(axis=0)) / max(len(seed_vectors), 1),
    }


def _sound(songs: Ints, seeds: Seeds, near: Neighbourhood, index: Index) -> Columns:
    """Distance from the sound of the seeds, with the neighbours' favourite songs standing in where seeds are few."""
    favourites = np.argpartition(near.song_votes[:, 0], -min(50, len(near.songs)))[-50:]
    heard = np.concatenate([seeds.sound(index), index.sound[near.songs[favourites]]])
    weights = np.ones(len(heard), np.float32)
    weights[-len(favourites) :] = 4 / len(favourites)
    weights /= weights.sum()
    centre = weights @ heard
    spread = np.sqrt(weights @ (heard - centre) ** 2 + 0.05)
    gaps = (index.sound[songs] - centre) / spread
    chosen = ("energy", "acousticness", "valence")
    return {"sound_distance": np.log((gaps * gaps).mean(axis=1) + 0.1)} | {
        f"{name}_gap": np.minimum(np.abs(gaps[:, SOUND.index(name)]), 4) for name in chosen
    }
