"""Adding, listing and removing the library's sources."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from itertools import islice

import numpy as np
from msgspec.structs import astuple
from sqlalchemy import Connection, delete, exists, func, insert, select

from app.library import tables
from app.library.bulk import insert_rows
from app.library.records import Batch, Kind
from app.library.tables import PACKED
from models.progress import Progress

STARTER = Kind(
    "Starter library",
    "Song list written by a language model; playlists, listeners and audio features simulated",
    "MIT",
)


@dataclass(frozen=True)
class Source:
    id: int
    kind: str
    name: str
    fingerprint: str
    credit: str
    licence: str
    imported_at: datetime


def list_sources(connection: Connection) -> list[Source]:
    return [Source(*row) for row in connection.execute(select(tables.sources).order_by(tables.sources.c.id))]


def sources_in_use(connection: Connection) -> list[Source]:
    """What training reads. The starter library stands alone: other sources wait while it is there."""
    sources = list_sources(connection)
    return [source for source in sources if source.kind == STARTER.name] or sources


def fingerprint_of(sources: Iterable[Source]) -> str:
    return sha256(" ".join(sorted(source.fingerprint for source in sources)).encode()).hexdigest()[:16]


def has_listening(connection: Connection, sources: Iterable[Source]) -> bool:
    """Whether any of `sources` has playlists or play counts, without which there is nothing to learn."""
    ids = [source.id for source in sources]
    return any(
        connection.scalar(select(exists().where(table.c.source_id.in_(ids))))
        for table in (tables.playlists, tables.listeners)
    )


def row_counts(connection: Connection, source: Source) -> tuple[int, int, int]:
    """Its playlists, listeners and tracks, before any merging."""
    playlists, listeners, tracks = (
        connection.scalar(select(func.count(column.distinct())).where(column.table.c.source_id == source.id)) or 0
        for column in (tables.playlists.c.number, tables.listeners.c.key, tables.tracks.c.number)
    )
    return playlists, listeners, tracks


def add_source(
    connection: Connection, kind: Kind, name: str, fingerprint: str, batches: Iterable[Batch], progress: Progress
) -> None:
    now = datetime.now(UTC).replace(tzinfo=None)
    row = {"kind": kind.name, "name": name, "fingerprint": fingerprint, "credit": kind.credit, "licence": kind.licence}
    source_id = connection.scalar(insert(tables.sources).values(**row, imported_at=now).returning(tables.sources.c.id))
    numbers: dict[bytes, int] = {}
    playlist_count = listener_count = 0
    progress(f"Reading {name}", 0)
    for batch in batches:
        known = len(numbers)
        number = np.array([numbers.setdefault(track, len(numbers)) for track in batch.tracks], PACKED)
        new = reversed(list(islice(reversed(numbers), len(numbers) - known)))
        tracks = ((source_id, n, *astuple(batch.decode(track))) for n, track in enumerate(new, known))
        playlists = [
            (source_id, n, playlist.key, playlist.title, playlist.followers, number[playlist.tracks].tobytes())
            for n, playlist in enumerate((p for p in batch.playlists if len(p.tracks)), playlist_count)
        ]
        listeners = [
            (source_id, n, listener.key, number[listener.tracks].tobytes(), listener.plays.astype(PACKED).tobytes())
            for n, listener in enumerate(batch.listeners, listener_count)
        ]
        insert_rows(connection, tables.tracks, tracks)
        insert_rows(connection, tables.playlists, playlists)
        insert_rows(connection, tables.listeners, listeners)
        playlist_count += len(playlists)
        listener_count += len(listeners)
        progress(f"Reading {name}", batch.done)


def remove_source(connection: Connection, source: Source) -> None:
    for table in (tables.tracks, tables.playlists, tables.listeners):
        connection.execute(delete(table).where(table.c.source_id == source.id))
    connection.execute(delete(tables.sources).where(tables.sources.c.id == source.id))
