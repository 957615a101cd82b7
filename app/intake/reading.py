"""The way in: pasted text, a file or a service's playlist becomes `Music`."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec

from app.errors import SegueError
from app.intake import archives, json_files, xml_files
from app.intake.collecting import Part, collect
from app.intake.limits import MAX_RECORDS, MAX_TEXT_CHARS, MAX_UPLOAD_BYTES, TOO_LARGE, too_large
from app.intake.linked import Follower, remote_part, remote_row
from app.intake.matching import match
from app.intake.playlist_files import is_playlist_file, read_playlist_file
from app.intake.rows import Music, Skipped, tidy
from app.intake.tables import other_table_header, read_table
from app.intake.typed import read_lines
from app.library.catalog import Catalog
from app.library.encoding import encoding_of
from app.services.remote import RemotePlaylist
from app.settings import Settings

ACCEPTED = (
    "Segue reads CSV files with artist and title columns (Exportify, TuneMyMusic, Soundiiz, Last.fm and others), "
    "Apple Music's text and XML, Spotify's account data, M3U, XSPF, JSPF, Spotify links and “Artist - Title” lines."
)
_SIGNATURES = {
    (b"%PDF",): "a PDF",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture",
    (b"ID3", b"fLaC", b"OggS", b"RIFF"): "a sound or video file",
    (b"\xd0\xcf\x11\xe0", b"{\\rtf"): "a spreadsheet or a document, which can be saved as CSV or plain text",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!"): "an archive other than a zip",
}
_LINES_JUDGED = 200
_PROSE_CHARS = 120  # a longer line with a dash or a "by" in it is a sentence


def read_text(text: str, catalog: Catalog, settings: Settings, spotify_token: str | None = None) -> Music:
    """Whatever was pasted: links, typed lines, or the content of any text file that `read_file` takes."""
    if len(text) > MAX_TEXT_CHARS:
        raise too_large(f"This text is longer than {MAX_TEXT_CHARS:,} characters")
    text = _plain(text.encode(errors="replace").decode())  # JSON can carry half of a surrogate pair
    parts = _structured(text, "This text", catalog)
    return collect(read_lines(text, Follower(catalog, settings, spotify_token)) if parts is None else parts)


def read_file(data: bytes, name: str, catalog: Catalog, settings: Settings, spotify_token: str | None = None) -> Music:
    """A file, recognised by its content. `name` is only for messages."""
    subject = f"“{tidy(name)}”" if tidy(name) else "This file"
    if len(data) > MAX_UPLOAD_BYTES:
        raise too_large(f"{subject} is larger than {MAX_UPLOAD_BYTES >> 20} MB")
    follower = Follower(catalog, settings, spotify_token)
    if not data.startswith(archives.SIGNATURES):
        return collect(_file_parts(data, subject, follower))
    music = collect(_zip_parts(data, follower))
    if music == Music():
        raise _no_playlist(subject, "a zip with no playlist or listening history in it")
    return music


def from_remote(playlist: RemotePlaylist) -> Music:
    return collect([remote_part(playlist)])


def unknown_ids(music: Music, catalog: Catalog) -> list[str]:
    """The Spotify ids that came without a name and that the library lacks, in order."""
    ids = [row.spotify_id for row in music.rows if row.spotify_id and not (row.artist and row.title)]
    return [id_ for id_, track in zip(ids, catalog.track_by_id.find(ids), strict=True) if track < 0]


def with_looked_up(music: Music, catalog: Catalog, settings: Settings) -> Music:
    """`music` with names and audio features for its unknown ids, of which `reccobeats.MAX_IDS` at most are sent."""
    from app.services import reccobeats  # slow to import, and most inputs need no service

    ids = unknown_ids(music, catalog)
    found = reccobeats.look_up(settings, ids) if ids else {}
    rows = []
    for row in music.rows:
        if track := found.get(row.spotify_id or ""):
            named = remote_row(track)
            row = msgspec.structs.replace(named, plays=row.plays, audio=row.audio or named.audio, listings=row.listings)
        rows.append(row)
    return msgspec.structs.replace(music, rows=tuple(rows))


def _zip_parts(data: bytes, follower: Follower) -> Iterator[Part]:
    records = 0
    for path, content in archives.members(data):
        try:
            text = _decoded(content, path.name)
            records += _records(text)
            _check_records(records)
            # Account data is full of notes and logs. Read as typed lines, they would pass for songs.
            parts = _structured(text, path.name, follower.catalog) or []
        except SegueError as error:
            if error.code == TOO_LARGE:
                raise
            parts = [] if error.code == "not_a_playlist" else [Part([Skipped(tidy(path.name), error.message)])]
        yield from (replace(part, name=part.name or path.stem) for part in parts)


def _file_parts(data: bytes, subject: str, follower: Follower) -> list[Part]:
    text = _decoded(data, subject)
    parts = _structured(text, subject, follower.catalog)
    if parts is not None:
        return parts
    if len(text) > MAX_TEXT_CHARS:
        raise too_large(f"{subject} is no table that Segue knows, and is longer than {MAX_TEXT_CHARS:,} characters")
    if _is_music(parts := read_lines(text, follower), follower.catalog):
        return parts
    opening = tidy(text.partition("\n")[0])[:60]
    raise _no_playlist(subject, f"text that starts “{opening}” and does not list songs" if text else "empty")


def _decoded(data: bytes, subject: str) -> str:
    for signatures, kind in _SIGNATURES.items():
        if data.startswith(signatures):
            raise _no_playlist(subject, kind)
    encoding = encoding_of(data)
    if encoding is None:
        raise _no_playlist(subject, "not text in UTF-8, UTF-16 or Windows-1252")
    return _plain(data.decode(encoding, errors="replace"))


def _plain(text: str) -> str:
    """`text` with one kind of line end, and without the code fence that a chat puts around it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff \n").rstrip("\x00\x1a \n")
    return text.partition("\n")[2].removesuffix("```").strip("\n") if text.startswith("```") else text


def _structured(text: str, subject: str, catalog: Catalog) -> list[Part] | None:
    """The parts of a format that announces itself, or None for free text."""
    _check_records(_records(text))
    opening = text[:200].lstrip()
    if json_files.START.match(opening):
        kind, parts = "JSON with no tracks in it", json_files.read_json(text)
    elif opening.lower().startswith(("<!doctype html", "<html")):
        kind, parts = "a web page", []
    elif xml_files.START.match(opening):
        kind, parts = "XML with no tracks in it", xml_files.read_xml(text.lstrip())
    elif not opening.upper().startswith("#EXT") and (table := read_table(text, catalog)) is not None:
        kind, parts = "a table with no tracks in it", table
    elif is_playlist_file(text):
        kind, parts = "a playlist with no tracks in it", read_playlist_file(text)
    elif header := other_table_header(text):
        kind, parts = f"a table whose first row, “{tidy(', '.join(header))[:100]}”, names no artist and title", []
    else:
        return None
    if not any(part.entries for part in parts):
        raise _no_playlist(subject, kind)
    return parts


def _records(text: str) -> int:
    """A quick measure of how much work `text` is to read."""
    opening = text[:200].lstrip()
    if json_files.START.match(opening):
        return text.count("{") + text.count("[")
    return (text.count("<") - text.count("</")) // 2 if xml_files.START.match(opening) else text.count("\n")


def _check_records(count: int) -> None:
    if count > MAX_RECORDS:
        raise too_large(f"This holds more than {MAX_RECORDS:,} lines or records")


def _is_music(parts: list[Part], catalog: Catalog) -> bool:
    """Whether a good share of the lines are songs or known artists. Any text at all can be read as lines."""
    music = collect(parts)
    rows = match(Music(music.rows[:_LINES_JUDGED]), catalog).rows
    likely = sum(
        bool(m.by or m.row.spotify_id or (m.row.title and len(m.row.line or "") <= _PROSE_CHARS)) for m in rows
    )
    return 2 * likely >= len(rows) > 0 or (bool(music.skipped) and not rows)


def _no_playlist(subject: str, found: str) -> SegueError:
    return SegueError("not_a_playlist", f"{subject} is {found}. {ACCEPTED}")
