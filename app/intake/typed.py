"""Lines that someone typed or pasted: links, "Artist - Title" and artists' names, in any mix."""

import re

from msgspec.structs import replace

from app.errors import SegueError
from app.intake.collecting import Entry, Part
from app.intake.fields import find_fields
from app.intake.limits import MAX_ROWS, too_large
from app.intake.lines import DASH, row_from_line, without_marker
from app.intake.linked import Follower
from app.intake.links import ID, Link, entry_for, links_in
from app.intake.rows import Row, Skipped, one_line, tidy
from app.library.catalog import Catalog
from app.library.names import artist_key

_NOT_SPOTIFY = "not a link to a Spotify playlist, album, artist or track"
_LENGTH = re.compile(r" (?:[-–—] )?[(\[]\d{1,2}:\d\d[)\]]$")
_DECORATION = re.compile(r"[-=_*~#`,;\s]*")
_LONGEST_LINE = 2 * 300 + 3
_HEADING_LINES = 3


def read_lines(text: str, follower: Follower) -> list[Part]:
    """Raises the first link's failure if nothing else was found."""
    lines = [one_line(line.strip().replace("\t", " - ", _is_two_cells(line))) for line in text.split("\n")]
    lines = [line for line in lines if not _DECORATION.fullmatch(line)]
    if len(lines) > MAX_ROWS:
        raise too_large(f"This has more than {MAX_ROWS:,} lines")
    title, lines = _split_heading(lines, follower.catalog)
    bare_ids = sum(bool(ID.fullmatch(line)) for line in lines)
    parts = [Part([], title)]
    for line in lines:
        links = links_in(line)
        if not links:
            parts[-1].entries.extend(_named(line, follower.catalog))
        for address, link in links:
            if link and address == link.id and (bare_ids > 1 or follower.catalog.track_by_id.get(address) is not None):
                link = Link("track", address)
            if entry := entry_for(link, address) if link else Skipped(tidy(address), _NOT_SPOTIFY):
                parts[-1].entries.append(_with_names(entry, line.replace(address, "") if len(links) == 1 else ""))
            elif link:
                parts += [follower.follow(link, address), Part([], title)]
    _require_rows(parts, follower)
    return parts


def _is_two_cells(line: str) -> bool:
    """Whether a tab stands where a dash would, as in two columns copied from a sheet."""
    left, _, right = line.strip().partition("\t")
    return bool(right) and "\t" not in right and not DASH.search(line) and any(map(str.isalpha, left))


def _split_heading(lines: list[str], catalog: Catalog) -> tuple[str, list[str]]:
    """Lines above a list of songs that are neither songs nor artists are its heading."""

    def is_entry(line: str) -> bool:
        return bool(links_in(line)) or bool(row_from_line(line[:_LONGEST_LINE]).title)

    def is_heading(line: str) -> bool:
        if line.startswith("# ") or find_fields(DASH.split(line)).keys() & {"artist", "artists", "id", "title"}:
            return len(find_fields(DASH.split(line))) == len(DASH.split(line)) or line.startswith("# ")
        return songs_follow and not is_entry(line) and without_marker(line) == line and not _is_artist(line, catalog)

    below = lines[1:50]
    songs_follow = len(below) > 1 and 4 * sum(map(is_entry, below)) > 3 * len(below) - _HEADING_LINES
    count = next((n for n, line in enumerate(lines[:_HEADING_LINES]) if not is_heading(line)), _HEADING_LINES)
    if count >= len(lines):
        return "", lines
    titled = count and not find_fields(DASH.split(lines[0])) and "." not in lines[0][-1]
    return lines[0].strip("#:* ") if titled else "", lines[count:]


def _named(line: str, catalog: Catalog) -> list[Row]:
    line = _LENGTH.sub("", without_marker(line[:_LONGEST_LINE])).strip()
    row = row_from_line(line)
    if row.title and (DASH.search(line) or not _is_artist(line, catalog)):
        return [row]
    names = [name for name in map(str.strip, re.split("[,;]", line)) if name]
    if len(names) > 1 and not _is_artist(line, catalog) and all(_is_artist(name, catalog) for name in names):
        return [Row(name) for name in names]
    return [Row(line, line=line)] if line else []


def _with_names(entry: Entry, beside: str) -> Entry:
    """`entry`, named by the "Artist - Title" on its link's line, if there is one."""
    words = without_marker(tidy(beside)).strip(" -–—|:,;()[]<>")
    if "<" in words or not DASH.search(words):
        return entry
    if isinstance(entry, Skipped):
        return row_from_line(words) if entry.reason == _NOT_SPOTIFY else entry
    return replace(row_from_line(words), spotify_id=entry.spotify_id)


def _require_rows(parts: list[Part], follower: Follower) -> None:
    entries = [entry for part in parts for entry in part.entries]
    if any(isinstance(entry, Row) for entry in entries):
        return
    if follower.failures:
        raise follower.failures[0]
    if foreign := next((e for e in entries if isinstance(e, Skipped) and e.reason == _NOT_SPOTIFY), None):
        message = (
            f"“{foreign.text}” is {_NOT_SPOTIFY}. Check that you copied all of it. For another service, "
            "export the playlist as a file, or type the songs as “Artist - Title”."
        )
        raise SegueError("unsupported_link", message)


def _is_artist(name: str, catalog: Catalog) -> bool:
    return catalog.artist_by_key.get(artist_key(name)) is not None
