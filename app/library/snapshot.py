"""Reading the whole library into memory, with its sources merged."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sqlalchemy import Connection, Table, select

from app.library import tables
from app.library.merge import merge_tracks
from app.library.records import Track
from app.library.sources import Source
from app.library.tables import PACKED
from models.arrays import Ints, Ragged, starts_of
from models.plays import Plays


@dataclass(frozen=True)
class Snapshot:
    sources: list[Source]
    tracks: pd.DataFrame  # as `merge_tracks` returns them
    playlists: pd.DataFrame  # key, title, followers
    entries: Ragged  # each playlist's tracks, with any repeats
    listener_keys: list[str]
    plays: Plays

    def counts(self) -> dict[str, int]:
        """What the library holds. Tracks, albums and artists are those that someone listed or played."""
        used = self.tracks[self.tracks.uses > 0]
        return {
            "playlists": len(self.playlists),
            "entries": len(self.entries.values),
            "tracks": len(used),
            "albums": album_keys(used).nunique(),
            "artists": used.artist_number[used.named].nunique(),
            "tracks without features": int(used.audio.isna().sum()),
            "tracks in no playlist": len(self.tracks) - len(used),
            "listeners": len(self.listener_keys),
            "play counts": len(self.plays.counts),
        }


def album_keys(tracks: pd.DataFrame) -> pd.Series:
    by_name = tracks[tracks.album_id.isna() & tracks.album.notna()]
    return tracks.album_id.fillna(by_name.artist_key + "\t" + by_name.album)


def read_snapshot(connection: Connection, sources: list[Source]) -> Snapshot:
    # In order of content, so that the order of imports makes no difference.
    ids = [source.id for source in sorted(sources, key=lambda source: (source.kind, source.fingerprint))]
    rows, playlists, listeners = (
        _read(connection, t, ids) for t in (tables.tracks, tables.playlists, tables.listeners)
    )
    first_row = rows.reset_index().groupby("source_id")["index"].min()
    entries, played = (_unpack(frame.pop("tracks"), frame.source_id.map(first_row)) for frame in (playlists, listeners))
    uses = np.bincount(entries.values, minlength=len(rows)) + np.bincount(played.values, minlength=len(rows))
    tracks, places = merge_tracks(rows[list(Track.__struct_fields__)], uses)

    entries = Ragged(entries.starts, places[entries.values])
    repeated = _repeated_playlists(playlists, entries)
    if len(repeated):
        kept = np.setdiff1d(np.arange(len(playlists)), repeated)
        playlists, entries = playlists.iloc[kept].reset_index(drop=True), entries.take(kept)

    listener, keys = pd.factorize(listeners.key, sort=True)
    counts = np.frombuffer(b"".join(listeners.plays), PACKED)
    plays = _plays(np.repeat(listener.astype(np.int32), played.lengths), places[played.values], counts, len(keys))
    return Snapshot(sources, tracks, playlists[["key", "title", "followers"]], entries, list(keys), plays)


def _read(connection: Connection, table: Table, source_ids: list[int]) -> pd.DataFrame:
    parts = [pd.DataFrame(columns=table.c.keys(), dtype=object)]
    for source_id in source_ids:
        query = select(table).where(table.c.source_id == source_id).order_by(table.c.number)
        for rows in connection.execute(query.execution_options(yield_per=100_000)).partitions():
            parts.append(pd.DataFrame(list(map(tuple, rows)), columns=table.c.keys(), dtype=object))
    numbers = {column.name: "float64" for column in table.c if column.type.python_type is int}
    return pd.concat(parts, ignore_index=True).astype(numbers)


def _unpack(packed: pd.Series, first_row: pd.Series) -> Ragged:
    """Turn track numbers within a source into places among the rows of all sources."""
    lengths = np.fromiter(map(len, packed), np.int64) // np.dtype(PACKED).itemsize
    numbers = np.frombuffer(b"".join(packed), PACKED)
    return Ragged(starts_of(lengths), numbers + np.repeat(first_row.to_numpy(np.int32), lengths))


def _plays(listeners: Ints, tracks: Ints, counts: Ints, listener_count: int) -> Plays:
    """Add up a listener's counts for the same track, and put each one's most played first."""
    shape = (listener_count, tracks.max(initial=0) + 1)
    matrix = sparse.csr_matrix((counts, (listeners, tracks)), shape=shape)
    starts = matrix.indptr.astype(np.int64)
    order = np.argsort((np.repeat(np.arange(listener_count), np.diff(starts)) << 32) - matrix.data, kind="stable")
    return Plays(Ragged(starts, matrix.indices[order].astype(np.int32)), matrix.data[order])


def _repeated_playlists(playlists: pd.DataFrame, entries: Ragged) -> Ints:
    """Playlists that came in twice, as when one slice is imported and then the whole data set."""
    suspects = playlists[playlists.duplicated(["key", "title"], keep=False)]
    contents = suspects[["key", "title"]].assign(tracks=[entries[row].tobytes() for row in suspects.index])
    return contents.index[contents.duplicated()].to_numpy()
