"""Lines that someone typed or pasted: links, "Artist - Title" and artists' names, in any mix."""

import re
from collections import Counter
from itertools import filterfalse, pairwise, takewhile

from msgspec.structs import replace

from app.errors import SegueError
from app.intake.collecting import Entry, Part
from app.intake.fields import find_fields
from app.intake.limits import MAX_NAME_CHARS, MAX_ROWS, too_large
from app.intake.lines import DASH, LENGTH, readings, row_from_line, without_marker
from app.intake.linked import Follower
from app.intake.links import ID, Link, entry_for, links_in
from app.intake.rows import Row, Skipped, one_line, tidy
from app.intake.stacked import stacked_songs
from app.library.catalog import Catalog
from app.library.names import artist_key

_NOT_SPOTIFY = "not a link to a Spotify playlist, album, artist or track"
_LENGTH = re.compile(rf" (?:[-–—|] )?[(\[]?{LENGTH.pattern}[)\]]?$")
_BOLD = re.compile(r"(?<![\w*])\*\*([^*]+)\*\*(?![\w*])")
_SECTION = re.compile(r"#{1,6} .*|.*:")
_DECORATION = re.compile(r"[-=_*~#`,;\s]*")
_NUMBER = re.compile(r"(\d{1,5}) (?:[-–—] )?(?=.)")
_LONGEST_LINE = 2 * MAX_NAME_CHARS
_HEADING_LINES = 3
_SONGS_JUDGED = 20


def read_lines(text: str, follower: Follower) -> list[Part]:
    """Raises the first link's failure if nothing else was found."""
    filled = [line.strip() for line in text.split("\n") if not _DECORATION.fullmatch(line)]
    if len(filled) > MAX_ROWS:
        raise too_large(f"This has more than {MAX_ROWS:,} lines")
    lines = [one_line(line.replace("\t", " - ") if _is_two_cells(line) else line) for line in filled]
    if stacked := stacked_songs(lines, follower.catalog):
        return [Part([Row(tidy(artist), tidy(title)) for artist, title in stacked])]
    lines = _side_by_side(lines[0], follower.catalog) if len(lines) == 1 else lines
    lines = [_BOLD.sub(r"\1", line) if "**" in line else line for line in lines]
    title, lines = _split_heading(_without_lengths(_without_count(lines)), follower.catalog)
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
    left, _, right = line.partition("\t")
    return bool(right) and "\t" not in right and not DASH.search(line) and any(map(str.isalpha, left))


def _without_count(lines: list[str]) -> list[str]:
    """Numbers without punctuation are part of a name, unless they count the lines."""
    numbered = [(number, found) for number, line in enumerate(lines) if (found := _NUMBER.match(line))]
    counts = [int(found[1]) for _, found in numbered]
    if len(counts) < 2 or 2 * len(counts) <= len(lines) or any(abs(a - b) != 1 for a, b in pairwise(counts)):
        return lines
    ends = {number: found.end() for number, found in numbered}
    return [line[ends.get(number, 0) :] for number, line in enumerate(lines)]


def _without_lengths(lines: list[str]) -> list[str]:
    """A time is part of a title, such as "4:44", unless most lines end with one."""
    lines = list(filterfalse(LENGTH.fullmatch, lines))
    shorter = [_LENGTH.sub("", line) if ":" in line[-4:] else line for line in lines]
    timed = sum(map(str.__ne__, lines, shorter))
    return shorter if timed > 1 and 2 * timed > len(lines) else lines


def _side_by_side(line: str, catalog: Catalog) -> list[str]:
    """The songs of a list that runs on in one line. Titles have commas too, so the artists must be known."""
    for songs in (line.split("; "), line.split(", ")):
        ways = [readings(song[:_LONGEST_LINE]) for song in songs[:_SONGS_JUDGED]]
        if 1 < len(songs) <= MAX_ROWS and all(ways):
            known = Counter(style for way in ways for style in {r.style for r in way if _artists_in(r.artist, catalog)})
            if max(known.values(), default=0) > max(1, len(ways) / 2):
                return songs
    return [line]


def _split_heading(lines: list[str], catalog: Catalog) -> tuple[str, list[str]]:
    """The list's title, if it has one, and the lines below its heading."""
    below = lines[1:50]

    def songs_follow() -> bool:
        return sum(map(_is_song, below)) >= max(2, 0.75 * len(below) - _HEADING_LINES)

    def is_title(line: str) -> bool:
        plain = not _is_song(line) and without_marker(line) == line and not _artists_in(line, catalog)
        return line.startswith("# ") or (plain and not _names_columns(line) and songs_follow())

    heading = list(takewhile(lambda line: is_title(line) or _names_columns(line), lines[:-1][:_HEADING_LINES]))
    return next(filter(is_title, heading), "").strip("#:* "), lines[len(heading) :]


def _names_columns(line: str) -> bool:
    """Whether this is a line such as "Artist - Title" or "Spotify URI"."""
    cells = DASH.split(line[:_LONGEST_LINE])
    return len(find_fields(cells)) == len(cells)


def _is_song(line: str) -> bool:
    return bool(links_in(line) or row_from_line(line[:_LONGEST_LINE]).title)


def _named(line: str, catalog: Catalog) -> list[Entry]:
    line = without_marker(line[:_LONGEST_LINE]).strip()
    if not DASH.search(line) and (artists := _artists_in(line, catalog)):
        return [Row(artist, line=artist) for artist in artists]
    row = row_from_line(line)
    if not row.title and _SECTION.fullmatch(line):
        return [Skipped(tidy(line), "a heading")]
    return [row] if line else []


def _artists_in(line: str, catalog: Catalog) -> list[str]:
    """The names on a line that holds only artists whom the library knows."""
    line = line[:_LONGEST_LINE]
    for names in ([line], re.split("[,;] ", line)):
        if (catalog.artist_by_key.find(map(artist_key, names)) >= 0).all():
            return names
    return []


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
