"""Playlists that point at audio files: M3U, PLS, and the entries of XSPF and JSPF. Only names are kept, never paths."""

import re
from urllib.parse import unquote

from msgspec.structs import replace

from app.intake.collecting import Entry, Part
from app.intake.lines import DASH, row_from_line
from app.intake.links import entry_for, parse_link
from app.intake.rows import Row, Skipped, tidy

_AUDIO = r"\.(?:mp3|m4[abp]|mp4|flac|og[ga]|opus|wav|aiff?|aac|wma|alac|ape|wv|webm)"
_EXTENSION = re.compile(rf"{_AUDIO}$", re.IGNORECASE)
_MARKS = re.compile(rf"^(?:#EXTM3U|#EXTINF:|\[playlist\]$)|{_AUDIO}[ \t]*$", re.IGNORECASE | re.MULTILINE)
_INFO = re.compile(r'#EXTINF:(?:[^,"]|"[^"]*")*,(.*)', re.IGNORECASE)
_PLS_FIELD = re.compile(r"(file|title)(\d+)=(.*)", re.IGNORECASE)
# "03 ", "1-03 " or "3. ", but not the number in "50 Cent - ...".
_TRACK_NUMBER = re.compile(r"(?:\d-\d\d|0\d|\d{1,3}(?=\.| - )|\d\d(?!.* - ))(?:\. ?| - |[ _])(?=.)")
_NOT_ARTISTS = {
    "",
    ".",
    "..",
    "music",
    "downloads",
    "compilations",
    "various artists",
    "unknown artist",
    "users",
    "home",
}


def is_playlist_file(text: str) -> bool:
    marks = _MARKS.findall(text[:5_000])
    return any(mark[0] in "#[" for mark in marks) or 2 * len(marks) > len(text[:5_000].strip().splitlines())


def read_playlist_file(text: str) -> list[Part]:
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return [_read_pls(lines) if lines[0].lower() == "[playlist]" else _read_m3u(lines)]


def located_entry(artist: str, title: str, locations: list[str]) -> Entry | None:
    """An entry from its tags, with what they lack taken from its links or its file's name."""
    artist, title = tidy(artist), tidy(title)
    links = (parse_link(location) for location in locations)
    linked = next((entry for link in links if link and (entry := entry_for(link, title or "Podcasts"))), None)
    if isinstance(linked, Skipped):
        return linked
    if artist and title:
        row = Row(artist, title)
    else:
        filed = next(filter(None, map(_row_from_path, locations)), linked or Row())
        if DASH.search(title) and title != filed.title:
            row = row_from_line(title)
        elif title and title != filed.title:
            row = Row(filed.artist, title)
        else:
            row = Row(artist, filed.title) if artist else filed
    row = replace(row, spotify_id=linked.spotify_id if linked else None)
    return row if row != Row() else Skipped("An entry without a name", "neither its tags nor its address name a song")


def _read_m3u(lines: list[str]) -> Part:
    entries: list[Entry | None] = []
    name = artist = ""
    label: str | None = None
    for line in lines:
        tag, _, value = line.partition(":")
        if info := _INFO.match(line):
            if label:  # the entry before had no location
                entries.append(located_entry(artist, label, []))
            artist, label = "", info[1]
        elif tag.upper() == "#PLAYLIST":
            name = value
        elif tag.upper() == "#EXTART" and not DASH.search(label or ""):
            artist = value
        elif not line.startswith("#"):
            entries.append(located_entry(artist, label or "", [line]))
            artist, label = "", None
    if label:
        entries.append(located_entry(artist, label, []))
    return Part(list(filter(None, entries)), name)


def _read_pls(lines: list[str]) -> Part:
    items: dict[str, dict[str, str]] = {}
    for field in filter(None, map(_PLS_FIELD.match, lines)):
        items.setdefault(field[2], {})[field[1].lower()] = field[3]
    entries = (located_entry("", item.get("title", ""), [item.get("file", "")]) for item in items.values())
    return Part(list(filter(None, entries)))


def _row_from_path(location: str) -> Row | None:
    """Reads "Artist - Title.mp3", and "Artist/Album/03 Title.mp3" as music libraries file it."""
    path = unquote(location) if "://" in location or "%20" in location else location
    if not _EXTENSION.search(path):
        return None
    *folders, name = re.split(r"[/\\]", _EXTENSION.sub("", path))
    name = tidy(name if " " in name else name.replace("_", " "))
    number = _TRACK_NUMBER.match(name)
    name = name[number.end() :] if number else name
    # Only a track number shows that the folders are a library's, and not someone's own.
    artists = [folder for folder in folders[-2:] if number and folder.lower() not in _NOT_ARTISTS and ":" not in folder]
    if DASH.search(name):
        return row_from_line(name)
    return Row(tidy(artists[0]) or None if artists else None, name) if name else None
