"""Changing music that has been read already."""

from collections.abc import Collection

from msgspec.structs import replace

from app.errors import SegueError
from app.intake.limits import MAX_ROWS
from app.intake.rows import Music, Row
from app.library.catalog import Named
from models.text import digest


def combined(first: Music, second: Music) -> Music:
    """`first`, then the rows of `second` that it lacks. If both hold playlists, only the second keeps them apart."""
    if not (first.rows or first.skipped):
        return second
    if second.playlists:
        first = replace(_merged(first), playlists=second.playlists, loose=second.loose)
    rows = {_identity(row): row for row in first.rows}
    for row in second.rows:
        kept = rows.setdefault(_identity(row), row)
        if kept.listings and not row.listings:
            rows[_identity(row)] = replace(kept, listings=())
    if len(rows) > MAX_ROWS:
        raise SegueError("too_large", f"That would make more than {MAX_ROWS:,} different tracks.", 413)
    return replace(first, rows=tuple(rows.values()), skipped=first.skipped + second.skipped)


def chosen_part(music: Music, playlist: str | None) -> Music:
    """One playlist, or for None, all. Rows that were given beside the playlists stay in either case."""
    if playlist is None:
        return music
    chosen = music.only(playlist)
    beside = tuple(row for row in music.rows if not row.listings) if music.playlists else ()
    return replace(chosen, rows=chosen.rows + beside)


def settled(music: Music, playlist: str | None) -> Music:
    """The chosen part, with no choice left to make."""
    return _merged(chosen_part(music, playlist))


def row_key(row: Row) -> str:
    """Names a row in a form. Its place would not do: that moves when the form is sent twice, or from an older page."""
    return str(digest(repr(_identity(row))))


def without_rows(music: Music, keys: Collection[str]) -> Music:
    return replace(music, rows=tuple(row for row in music.rows if row_key(row) not in keys), skipped=())


def corrected(music: Music, wrong: Row, track: Named) -> Music:
    right = Row(track.artist, track.title, track.spotify_id)
    rows = (
        replace(right, plays=row.plays, listings=row.listings) if _identity(row) == _identity(wrong) else row
        for row in music.rows
    )
    return replace(music, rows=tuple(rows))


def _merged(music: Music) -> Music:
    rows = tuple(replace(row, listings=()) for row in music.rows)
    skipped = tuple(replace(entry, playlist=None) for entry in music.skipped)
    return Music(rows, skipped, music.title, music.ordered)


def _identity(row: Row) -> tuple[str | None, ...]:
    return row.artist, row.title or row.isrc, row.spotify_id
