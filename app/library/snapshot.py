"""Reading the whole library into memory, with its sources merged."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from scipy import sparse
from sqlalchemy import Connection, Table, func, select

from app.library import tables
from app.library.importers.taste_profile import PLAYS
from app.library.merge import Column, Columns, merge_tracks
from app.library.sources import Source
from app.library.tables import PACKED
from models.arrays import Ints, Ragged, starts_of
from models.plays import Plays

_ROWS_AT_ONCE = 500  # few enough to be gone before the garbage collector looks at them twice
_VALUES_AT_ONCE = 1 << 22  # NumPy widens the indexes that it is given, which for all entries would take gigabytes
_OFTEN_REPEATED = {"artist", "artist_id"}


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
        columns = ["album", "album_id", "artist_key", "artist_number", "named", "audio"]
        used = self.tracks.loc[self.tracks.uses > 0, columns]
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
    by_name = tracks.loc[tracks.album_id.isna() & tracks.album.notna(), ["artist_key", "album"]]
    return tracks.album_id.fillna(by_name.artist_key + "\t" + by_name.album)


def read_snapshot(connection: Connection, sources: list[Source]) -> Snapshot:
    # In order of content, so that the order of imports makes no difference.
    ids = [source.id for source in sorted(sources, key=lambda source: (source.kind, source.fingerprint))]
    sizes = [_count(connection, tables.tracks, [source_id]) for source_id in ids]
    first_rows = dict(zip(ids, starts_of(sizes).tolist(), strict=False))
    playlists, listeners = (_read(connection, table, ids) for table in (tables.playlists, tables.listeners))
    entries, played = (_unpack(part.pop("tracks"), part["source_id"], first_rows) for part in (playlists, listeners))
    rows = _read(connection, tables.tracks, ids)
    del rows["source_id"]
    uses = np.zeros(sum(sizes), np.int64)
    blocks = [*_blocks(entries.values), *_blocks(played.values)]
    for block in blocks:
        uses += np.bincount(block, minlength=len(uses))
    tracks, places = merge_tracks(rows, uses)
    for block in blocks:
        block[:] = places[block]

    listed = pd.DataFrame({name: playlists[name] for name in ("key", "title", "followers")})
    repeated = _repeated_playlists(listed, entries)
    if len(repeated):
        kept = np.setdiff1d(np.arange(len(listed)), repeated)
        listed, entries = listed.iloc[kept].reset_index(drop=True), entries.take(kept)
    return Snapshot(sources, tracks, listed, entries, *_plays(listeners, played, sources, len(tracks)))


def _count(connection: Connection, table: Table, source_ids: list[int]) -> int:
    return connection.execute(select(func.count()).where(table.c.source_id.in_(source_ids))).scalar_one()


def _read(connection: Connection, table: Table, source_ids: list[int]) -> Columns:
    wanted, size = [column for column in table.c if column is not table.c.number], _count(connection, table, source_ids)
    columns = {column.name: np.empty(size, float if column.type.python_type is int else object) for column in wanted}
    one_copy: dict[str, str] = {}
    end = 0
    for source_id in source_ids:
        query = select(*wanted).where(table.c.source_id == source_id).order_by(table.c.number)
        for rows in connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
            start, end = end, end + len(rows)
            for (name, column), cells in zip(columns.items(), zip(*rows, strict=True), strict=True):
                values = map(one_copy.setdefault, cells, cells) if name in _OFTEN_REPEATED else cells
                column[start:end] = np.fromiter(values, column.dtype, len(rows))
    return columns


def _unpack(packed: Column, source_ids: Column, first_rows: dict[int, int]) -> Ragged:
    """Turn track numbers within a source into places among the rows of all sources."""
    starts = starts_of(np.fromiter(map(len, packed), np.int64) // np.dtype(PACKED).itemsize)
    numbers = np.frombuffer(bytearray().join(packed), PACKED)
    for source_id, first, count in zip(*np.unique(source_ids, return_index=True, return_counts=True), strict=True):
        numbers[starts[first] : starts[first + count]] += first_rows[source_id]
    return Ragged(starts, numbers)


def _blocks(values: Ints) -> list[Ints]:
    return [values[start : start + _VALUES_AT_ONCE] for start in range(0, len(values), _VALUES_AT_ONCE)]


def _plays(listeners: Columns, played: Ragged, sources: list[Source], track_count: int) -> tuple[list[str], Plays]:
    """The listeners' keys, sorted, and their plays, most played first."""
    listener, keys = pd.factorize(listeners["key"], sort=True)
    counts, shape = np.frombuffer(b"".join(listeners["plays"]), PACKED), (len(keys), track_count)

    def counted(rows: Ints) -> sparse.csr_matrix:
        span = slice(played.starts[rows[0]], played.starts[rows[-1] + 1])
        owners = np.repeat(listener[rows].astype(np.int32), played.lengths_of(rows))
        return sparse.csr_matrix((counts[span], (owners, played.values[span])), shape)

    # Taste Profile files hold totals, and its extracts repeat them. The counts of other sources add up.
    totals, periods = ([sparse.csr_matrix(shape, dtype=np.int32)] for _ in range(2))
    for source in sources:
        if len(rows := np.flatnonzero(listeners["source_id"] == source.id)):
            (totals if source.kind == PLAYS.kind.name else periods).append(counted(rows))
    matrix = reduce(add, periods, reduce(sparse.csr_matrix.maximum, totals))
    starts = matrix.indptr.astype(np.int64)
    order = np.argsort((np.repeat(np.arange(len(keys)), np.diff(starts)) << 32) - matrix.data, kind="stable")
    return list(keys), Plays(Ragged(starts, matrix.indices[order].astype(np.int32)), matrix.data[order])


def _repeated_playlists(playlists: pd.DataFrame, entries: Ragged) -> Ints:
    """Playlists that came in twice, as when one slice is imported and then the whole data set."""
    suspects = playlists[playlists.duplicated(["key", "title"], keep=False)]
    contents = suspects[["key", "title"]].assign(tracks=[entries[row].tobytes() for row in suspects.index])
    return contents.index[contents.duplicated()].to_numpy()
