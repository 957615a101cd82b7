"""Changing music that has been read already."""

from collections.abc import Collection

from msgspec.structs import replace

from app.errors import SegueError
from app.intake.limits import MAX_ROWS
from app.intake.rows import Music, Row
from app.library.catalog import Named


def combined(first: Music, second: Music) -> Music:
    """`first`, followed by the rows of `second` that it lacks."""
    if not (first.rows or first.skipped):
        return second
    known = set(map(_identity, first.rows))
    new = (replace(row, listings=()) for row in second.rows if _identity(row) not in known)
    music = replace(first, rows=(*first.rows, *new), skipped=first.skipped + second.skipped)
    if len(music.rows) > MAX_ROWS:
        raise SegueError("too_large", f"That would make more than {MAX_ROWS:,} different tracks.", 413)
    return music


def without_rows(music: Music, places: Collection[int]) -> Music:
    return replace(music, rows=tuple(row for place, row in enumerate(music.rows) if place not in places), skipped=())


def corrected(music: Music, wrong: Row, track: Named) -> Music:
    right = Row(track.artist, track.title, track.spotify_id)
    rows = (
        replace(right, plays=row.plays, listings=row.listings) if _identity(row) == _identity(wrong) else row
        for row in music.rows
    )
    return replace(music, rows=tuple(rows))


def _identity(row: Row) -> tuple[str | None, ...]:
    return row.artist, row.title, row.spotify_id
