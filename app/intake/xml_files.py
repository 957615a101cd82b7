"""XML: Apple's playlists and libraries, XSPF, Rekordbox collections, and any other list of tracks."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from app.errors import SegueError
from app.intake.collecting import HISTORY, LIBRARY, Entry, Part
from app.intake.fields import entry_from, find_fields
from app.intake.limits import MAX_DEPTH, too_deep
from app.intake.playlist_files import located_entry
from app.intake.rows import Skipped, tidy

START = re.compile(r"<(?:\?(?:xml|[wz]pl)|!doctype|!--|(?!iframe|a )[a-z][\w:.-]*(?:>|\s+[\w:]+=))", re.IGNORECASE)

_RECORDS = {"track", "song", "entry", "media"}
_APPLE_SPOKEN = {"Podcast": "podcast", "Audiobook": "audiobook"}
_APPLE_FILMS = {"Movie", "TV Show"}
_APPLE_OWN_LISTS = {"Master", "Distinguished Kind", "Folder"}


class _Builder(TreeBuilder):
    """Drops namespaces, and gives up as soon as the nesting is too deep."""

    depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep("XML")
        return super().start(tag.rpartition("}")[2], attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def read_xml(text: str) -> list[Part]:
    parser = DefusedXMLParser(target=_Builder())
    try:
        parser.feed(text)
        root = parser.close()
    except DefusedXmlException:
        raise SegueError("broken_file", "This XML defines entities of its own, which no playlist does.") from None
    except ParseError as error:
        raise SegueError("broken_file", f"This XML is damaged or cut short ({error}). Export it again.") from None
    if root.find("trackList") is not None:
        return _read_xspf(root)
    return {"plist": _read_apple, "DJ_PLAYLISTS": _read_rekordbox}.get(root.tag, _read_records)(root)


def _read_xspf(root: Element) -> list[Part]:
    entries = (
        located_entry(
            track.findtext("creator", ""),
            track.findtext("title", ""),
            [(child.text or "").strip() for child in track if child.tag in ("location", "identifier")],
        )
        for track in root.iterfind("trackList/track")
    )
    return [Part(list(filter(None, entries)), root.findtext("title", ""))]


def _read_records(root: Element) -> list[Part]:
    """Tracks whose attributes or children are named like a table's columns, as Last.fm's and Traktor's are."""
    entries: list[Entry | None] = []
    fields_of = cache(find_fields)
    for record in root.iter():
        if record.tag.lower() in _RECORDS:
            values = {child.tag: child.findtext("name") or child.text or "" for child in record} | record.attrib
            names = tuple(values)
            cells = {field: values[names[place]] for field, place in fields_of(names).items()}
            if "title" in cells and cells.keys() & {"artist", "artists"}:
                entries.append(entry_from(cells))
            elif record.tag == "media" and root.tag == "smil":  # Windows Media Player
                entries.append(located_entry("", "", [record.get("src", "")]))
    is_history = root.find("recenttracks") is not None
    name = HISTORY if is_history else root.findtext("head/title", "")
    return [Part(list(filter(None, entries)), name, ordered=not is_history)]


def _read_apple(root: Element) -> list[Part]:
    library = _pairs(root.find("dict"))
    tracks = {key: _apple_entry(_pairs(track)) for key, track in _pairs(library.get("Tracks")).items()}
    playlists = [
        (_text(playlist, "Name"), [_text(_pairs(item), "Track ID") for item in playlist.get("Playlist Items", ())])
        for playlist in map(_pairs, library.get("Playlists", ()))
        if not playlist.keys() & _APPLE_OWN_LISTS
    ]
    return _library_parts(tracks, playlists)


def _apple_entry(track: Mapping[str, Element]) -> Entry | None:
    if track.keys() & _APPLE_FILMS:
        return Skipped(tidy(_text(track, "Name")), "a video")
    kind = next((kind for flag, kind in _APPLE_SPOKEN.items() if flag in track), _text(track, "Kind"))
    artist = _text(track, "Artist") or _text(track, "Album Artist")
    return entry_from(
        {"artist": artist, "title": _text(track, "Name"), "plays": _text(track, "Play Count"), "kind": kind}
    )


def _read_rekordbox(root: Element) -> list[Part]:
    tracks = {
        track.get("TrackID", ""): entry_from(
            {"artist": track.get("Artist", ""), "title": track.get("Name", ""), "plays": track.get("PlayCount", "")}
        )
        for track in root.iterfind("COLLECTION/TRACK")
    }
    playlists = [
        (node.get("Name", ""), [track.get("Key", "") for track in node.iterfind("TRACK")]) for node in root.iter("NODE")
    ]
    return _library_parts(tracks, playlists)


def _library_parts(tracks: Mapping[str, Entry | None], playlists: list[tuple[str, list[str]]]) -> list[Part]:
    """The playlists and, if it has tracks that are in none of them, the whole library."""

    def entries(keys: Iterable[str]) -> list[Entry]:
        return [entry for key in keys if (entry := tracks.get(key))]

    parts = [Part(entries(keys), name, totals=True) for name, keys in playlists]
    listed = {key for _, keys in playlists for key in keys}
    if tracks.keys() - listed:
        whole = (key for key, entry in tracks.items() if key not in listed or not isinstance(entry, Skipped))
        parts.append(Part(entries(whole), LIBRARY, ordered=False, totals=True))
    return parts


def _pairs(element: Element | None) -> dict[str, Element]:
    """A property list's <dict>, whose children are keys and values by turns."""
    children = [] if element is None else list(element)
    return {key.text or "": value for key, value in zip(children[::2], children[1::2], strict=False)}


def _text(pairs: Mapping[str, Element], key: str) -> str:
    return (pairs[key].text or "") if key in pairs else ""
