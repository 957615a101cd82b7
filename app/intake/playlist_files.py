"""Playlists that point at audio files: M3U, PLS, cue sheets, and the entries of XSPF and JSPF."""

import re

from msgspec.structs import replace

from app.intake.collecting import Entry, Part
from app.intake.lines import DASH, row_from_line
from app.intake.links import entry_for, parse_link
from app.intake.paths import AUDIO, EXTENSION, row_from_path
from app.intake.rows import Row, Skipped, tidy

_MARKS = re.compile(rf"^(?:#EXT(?:M3U|INF:|VDJ:)|\[playlist\]$)|{AUDIO}[ \t]*$", re.IGNORECASE | re.MULTILINE)
_INFO = re.compile(r'#EXTINF:(?:[^,"]|"[^"]*")*,(.*)', re.IGNORECASE)
_VIRTUALDJ_FIELD = re.compile(r"<(artist|title)>([^<]*)")
_PLS_FIELD = re.compile(r"(file|title)(\d+)=(.*)", re.IGNORECASE)
_CUE_TRACK = re.compile(r"^[ \t]*TRACK \d+ AUDIO", re.MULTILINE)
_CUE_FIELD = re.compile(r'^[ \t]*(TITLE|PERFORMER) "(.*)"', re.MULTILINE)


def is_playlist_file(text: str) -> bool:
    head = text[:5_000]
    marks = _MARKS.findall(head)
    is_announced = any(mark[0] in "#[" for mark in marks) or bool(_CUE_TRACK.search(head))
    return is_announced or 2 * len(marks) > len(head.strip().splitlines())


def read_playlist_file(text: str) -> list[Part]:
    if _CUE_TRACK.search(text[:5_000]):
        return [_read_cue(text)]
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return [_read_pls(lines) if lines[0].lower() == "[playlist]" else _read_m3u(lines)]


def located_entry(artist: str, title: str, locations: list[str]) -> Entry | None:
    """An entry from its tags, with what they lack taken from its links or its file's name."""
    artist, title = tidy(artist), tidy(title)
    links = (parse_link(location) for location in locations if not EXTENSION.search(location))
    linked = next((entry for link in links if link and (entry := entry_for(link, title or "Podcasts"))), None)
    if isinstance(linked, Skipped):
        return linked
    if artist and title:
        row = Row(artist, title)
    else:
        filed = next(filter(None, map(row_from_path, locations)), linked or Row())
        is_file_name = filed.title and EXTENSION.search(title)  # as players label a file without tags
        if not title or is_file_name or title == filed.title:
            row = Row(artist, filed.title) if artist else filed
        else:
            row = _labelled(title, filed.artist)
    row = replace(row, spotify_id=linked.spotify_id if linked else None)
    return row if row != Row() else Skipped("An entry without a name", "neither its tags nor its address name a song")


def _labelled(label: str, filed_under: str | None) -> Row:
    """Most players write "Artist - Title" and Apple's write "Title - Artist", so the file's folder decides."""
    if filed_under and label.endswith(f" - {filed_under}"):
        return Row(filed_under, label.removesuffix(f" - {filed_under}"), line=label)
    return row_from_line(label) if DASH.search(label) else Row(filed_under, label)


def _read_m3u(lines: list[str]) -> Part:
    entries: list[Entry | None] = []
    name = artist = label = ""

    def entry(locations: list[str]) -> Entry | None:
        # An album's #EXTART is followed by labels that name their own artists.
        is_named = artist and DASH.search(label) and (artist in label or artist.lower().startswith("various"))
        return located_entry("" if is_named else artist, label, locations)

    for line in lines:
        tag, _, value = line.partition(":")
        if info := _INFO.match(line):
            if label:  # the entry before had no location
                entries.append(entry([]))
                artist = ""
            label = info[1]
        elif tag.upper() == "#PLAYLIST":
            name = value
        elif tag.upper() == "#EXTART":
            artist = value.strip()
        elif tag.upper() == "#EXTVDJ":
            fields = dict(_VIRTUALDJ_FIELD.findall(value))
            artist, label = fields.get("artist", ""), fields.get("title", "")
        elif not line.startswith("#"):
            entries.append(entry([line]))
            artist = label = ""
    if label:
        entries.append(entry([]))
    return Part(list(filter(None, entries)), name)


def _read_pls(lines: list[str]) -> Part:
    items: dict[str, dict[str, str]] = {}
    for field in filter(None, map(_PLS_FIELD.match, lines)):
        items.setdefault(field[2], {})[field[1].lower()] = field[3]
    entries = (located_entry("", item.get("title", ""), [item.get("file", "")]) for item in items.values())
    return Part(list(filter(None, entries)))


def _read_cue(text: str) -> Part:
    sheet, *tracks = (dict(_CUE_FIELD.findall(section)) for section in _CUE_TRACK.split(text))
    artist = sheet.get("PERFORMER", "")
    entries = (located_entry(track.get("PERFORMER", artist), track.get("TITLE", ""), []) for track in tracks)
    return Part(list(filter(None, entries)), sheet.get("TITLE", ""))
