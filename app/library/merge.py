"""Joining the tracks of every source into one table: by Spotify id where there is one, and otherwise by song."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from app.library.names import artist_key, title_key
from models.arrays import Ints
from models.text import digest

_SHARED_WITHIN_A_SONG = ["audio", "duration_ms", "year"]


def merge_tracks(rows: pd.DataFrame, uses: Ints) -> tuple[pd.DataFrame, Ints]:
    """Merge `rows` (the columns of `Track`), of which each is in `uses` playlists.

    Returns the tracks, sorted by artist and song, and each row's place among them (-1 if it is of no use).
    The tracks gain the columns `artist_key`, `title_key`, `named`, `artist_number` and `song_number`.
    """
    rows = _with_foreign_names(rows.assign(uses=uses))
    # A name in no playlist is worth keeping only with an id, which lets a listener's bare id find its song.
    rows = rows[(rows.uses > 0) | rows.spotify_id.notna()].sort_values("uses", ascending=False, kind="stable")
    has_id = rows.spotify_id.notna()

    identity = pd.Series(pd.factorize(rows.spotify_id)[0], rows.index)
    identified = _with_keys(_first_values(rows[has_id], identity[has_id]))
    loose = _with_keys(rows[~has_id])
    if len(loose):
        most_used = identified.sort_values("uses", ascending=False, kind="stable").drop_duplicates("song_key")
        match = loose.song_key.map(pd.Series(most_used.index, most_used.song_key))
        identity[loose.index] = match.fillna(len(identified) + loose.groupby("song_key").ngroup()).astype(int)
    tracks = (
        _first_values(pd.concat([identified, loose.set_index(identity[loose.index])])) if len(loose) else identified
    )
    tracks = _in_order(tracks[tracks.named | (tracks.uses > 0)])

    places = np.full(len(uses), -1, np.int32)
    places[identity.index] = tracks.index.get_indexer(identity)
    shared = tracks.groupby("song_number")[_SHARED_WITHIN_A_SONG].transform("first")
    tracks[_SHARED_WITHIN_A_SONG] = tracks[_SHARED_WITHIN_A_SONG].where(tracks[_SHARED_WITHIN_A_SONG].notna(), shared)
    return tracks.reset_index(drop=True), places


def _with_foreign_names(rows: pd.DataFrame) -> pd.DataFrame:
    foreign = rows[rows.foreign_id.notna()]
    columns = ["artist", "title", "album", "year"]
    if len(foreign):
        rows.loc[foreign.index, columns] = foreign.groupby("foreign_id")[columns].transform("first")
    return rows


def _first_values(rows: pd.DataFrame, groups: pd.Series | None = None) -> pd.DataFrame:
    """One row per group (by default, per index value), with each column's first known value."""
    grouped = rows.groupby(rows.index if groups is None else groups)
    return grouped.first().assign(uses=grouped.uses.sum())


def _with_keys(tracks: pd.DataFrame) -> pd.DataFrame:
    named = tracks.artist.notna() & tracks.title.notna()
    # A track without a name is a song by an artist of its own.
    own = "\t" + tracks.spotify_id[~named].fillna(tracks.foreign_id[~named])
    artists = _map_distinct(tracks.artist[named], artist_key).reindex(tracks.index).fillna(own)
    titles = _map_distinct(tracks.title[named], title_key).reindex(tracks.index).fillna("")
    return tracks.assign(named=named, artist_key=artists, title_key=titles, song_key=artists + "\t" + titles)


def _map_distinct(texts: pd.Series, function: Callable[[str], str]) -> pd.Series:
    codes, distinct = pd.factorize(texts)
    return pd.Series(np.array([function(text) for text in distinct], object)[codes], texts.index, object)


def _in_order(tracks: pd.DataFrame) -> pd.DataFrame:
    """Sort by hashes. The order then says nothing about popularity, so breaking ties by it leaks nothing."""
    artist, song, release = (
        np.fromiter(map(digest, column.tolist()), np.int64)
        for column in (tracks.artist_key, tracks.song_key, tracks.spotify_id.fillna(""))
    )
    order = np.lexsort((release, song, artist))
    return tracks.iloc[order].assign(
        artist_number=pd.factorize(artist[order])[0].astype(np.int32),
        song_number=pd.factorize(song[order])[0].astype(np.int32),
    )
