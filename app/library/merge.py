"""Joining the tracks of every source into one table: by Spotify id where there is one, and otherwise by song."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from app.library.names import artist_key, title_key
from models.arrays import Ints, pick
from models.text import digest

Column = NDArray[Any]  # unknown text is None, and an unknown number NaN
Columns = dict[str, Column]

_SHARED_WITHIN_A_SONG = ("audio", "duration_ms", "year")
_SHARED_BY_FOREIGN_ID = ("artist", "title", "album", "year")


def merge_tracks(rows: Columns, uses: Ints) -> tuple[pd.DataFrame, Ints]:
    """Merge `rows` (the fields of `Track`), of which each is in `uses` playlists. `rows` is emptied.

    Returns the tracks, sorted by artist and song, and each row's place among them (-1 if it is of no use).
    The tracks gain `uses`, `named`, `artist_key`, `title_key`, `song_key`, `artist_number` and `song_number`.
    """
    _share_foreign_names(rows)
    candidates, candidate_of_row = _by_id(rows, uses)
    candidates |= _keys(candidates)
    candidate_uses = candidates.pop("uses")
    track_of_candidate = _by_song(candidates, candidate_uses)
    members = np.flatnonzero(track_of_candidate >= 0)
    groups = track_of_candidate[members]
    tracks = _grouped(candidates, members, groups) | {"uses": np.bincount(groups, candidate_uses[members])}
    return _table(tracks), pick(track_of_candidate, candidate_of_row, -1)


def _share_foreign_names(rows: Columns) -> None:
    foreign = np.flatnonzero(pd.notna(rows["foreign_id"]))
    groups = pd.factorize(rows["foreign_id"][foreign])[0]
    for name, shared in _grouped({name: rows[name] for name in _SHARED_BY_FOREIGN_ID}, foreign, groups).items():
        rows[name][foreign] = shared[groups]


def _by_id(rows: Columns, uses: Ints) -> tuple[Columns, Ints]:
    """One candidate for each Spotify id, then one for each row without. Also each row's candidate, or -1."""
    members = np.argsort(-uses, kind="stable")
    # A name in no playlist is worth keeping only with an id, which lets a listener's bare id find its song.
    members = members[(pd.notna(rows["spotify_id"]) | (uses > 0))[members]]
    groups = pd.factorize(rows["spotify_id"][members])[0]
    groups[groups < 0] = groups.max(initial=-1) + 1 + np.arange(np.count_nonzero(groups < 0))
    places = np.full(len(uses), -1, np.int32)
    places[members] = groups
    return _grouped(rows, members, groups) | {"uses": np.bincount(groups, uses[members])}, places


def _by_song(candidates: Columns, uses: Column) -> Ints:
    """Each candidate's track, or -1. One without an id joins its song's most used."""
    has_id, songs = pd.notna(candidates["spotify_id"]), pd.factorize(candidates["song_number"])[0]
    preferred = np.lexsort((-uses, ~has_id))
    song_heads = preferred[np.unique(songs[preferred], return_index=True)[1]]
    own = np.arange(len(songs))
    heads = np.where(has_id, own, song_heads[songs])
    kept = np.flatnonzero((heads == own) & (candidates["named"] | (uses > 0)))
    kept = kept[_order(*(candidates[name][kept] for name in ("artist_number", "song_number", "spotify_id")))]
    tracks = np.full(len(songs), -1, np.int32)
    tracks[kept] = np.arange(len(kept))
    return tracks[heads]


def _grouped(columns: Columns, rows: Ints, groups: Ints) -> Columns:
    """For each group, each column's first known value among `rows`. `groups` numbers them from 0, without gaps.

    `columns` is emptied along the way, so that only one column is ever held twice.
    """
    firsts = np.unique(groups, return_index=True)[1]
    others = np.delete(np.arange(len(rows)), firsts)
    grouped = {}
    for name in list(columns):
        column = columns.pop(name)
        values = grouped[name] = column[rows[firsts]]
        offers = others[pd.isna(values[groups[others]])]
        offers = offers[pd.notna(column[rows[offers]])]
        filled, taken = np.unique(groups[offers], return_index=True)
        values[filled] = column[rows[offers[taken]]]
    return grouped


def _keys(candidates: Columns) -> Columns:
    """The numbers are hashes of the keys. A track without a name is a song by an artist of its own."""
    artists, titles = candidates["artist"], candidates["title"]
    named = pd.notna(artists) & pd.notna(titles)
    ids, foreign_ids = candidates["spotify_id"][~named], candidates["foreign_id"][~named]
    spellings, artist_keys = _map_distinct(artist_key, artists[named])
    artist_keys = np.concatenate([artist_keys, "\t" + np.where(pd.notna(ids), ids, foreign_ids)])
    artist = np.empty(len(named), int)
    artist[named], artist[~named] = spellings, np.arange(len(artist_keys) - len(ids), len(artist_keys))
    title_keys = np.full(len(named), "", object)
    spellings, distinct_keys = _map_distinct(title_key, titles[named])
    title_keys[named] = distinct_keys[spellings]
    song_keys = np.fromiter(map("\t".join, zip(artist_keys[artist], title_keys, strict=True)), object)
    return {
        "named": named,
        "artist_key": artist_keys[artist],
        "title_key": title_keys,
        "song_key": song_keys,
        "artist_number": _digests(artist_keys)[artist],
        "song_number": _digests(song_keys),
    }


def _map_distinct(function: Callable[[str], str], texts: Column) -> tuple[Ints, Column]:
    """Each text's place among the results, and the results."""
    codes, distinct = pd.factorize(texts)
    return codes, np.fromiter(map(function, distinct), object)


def _digests(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(digest, texts), np.int64)


def _order(artists: Ints, songs: Ints, spotify_ids: Column) -> Ints:
    """Sort by hashes. The order then says nothing about popularity, so breaking ties by it leaks nothing."""
    tied = pd.Series(songs).duplicated(keep=False).to_numpy()
    releases = np.zeros(len(songs), np.int64)
    releases[tied] = _digests(spotify_ids[tied])
    return np.lexsort((releases, songs, artists))


def _table(tracks: Columns) -> pd.DataFrame:
    for name in ("artist_number", "song_number"):
        tracks[name] = pd.factorize(tracks[name])[0].astype(np.int32)
    songs, tracks["uses"] = tracks["song_number"], tracks["uses"].astype(np.int64)
    sharing = {name: tracks[name] for name in _SHARED_WITHIN_A_SONG}
    for name, shared in _grouped(sharing, np.arange(len(songs)), songs).items():
        unknown = pd.isna(tracks[name])
        tracks[name][unknown] = shared[songs[unknown]]
    columns = {name: pd.Series(column, dtype=column.dtype, copy=False) for name, column in tracks.items()}
    return pd.DataFrame(columns, copy=False)
