"""JSON: Spotify's account data, JSPF, and any other list of records that name tracks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import msgspec

from app.errors import SegueError
from app.intake import youtube
from app.intake.collecting import HISTORY, LIBRARY, Entry, Part
from app.intake.fields import entry_from, find_fields
from app.intake.limits import MAX_DEPTH, too_deep
from app.intake.playlist_files import located_entry
from app.intake.rows import EPISODE, Skipped, one_line

START = re.compile(r"\[\s*[\[\]{\"]|\{\s*[\"}]")

# Where exporters keep lists of tracks or playlists. Other lists, such as banned tracks and searches, are left alone.
_LISTS = ("playlists", "playlist", "tracks", "track", "items", "songs", "entries", "data", "payload", "listens")
_LASTFM_LISTS = ("recenttracks", "toptracks", "lovedtracks", "scrobbles")
_WRAPPERS = (
    *("track", "item", "localTrack", "episode", "audiobook", "external_ids"),  # Spotify
    *("track_metadata", "additional_info", "date"),  # ListenBrainz and Last.fm
)
_LINES_OF_JSON = re.compile(r"\{.*\}[ \t]*\n\s*\{")


def read_json(text: str) -> list[Part]:
    decoder = msgspec.json.Decoder()
    try:
        document = decoder.decode_lines(text) if _LINES_OF_JSON.match(text) else decoder.decode(text)
    except RecursionError:
        raise too_deep("JSON") from None
    except msgspec.DecodeError as error:
        raise SegueError("broken_file", f"This JSON is damaged or cut short ({error}). Export it again.") from None
    if isinstance(document, dict) and "bannedTracks" in document:
        return [_spotify_library(document)]
    if isinstance(document, list) and document and isinstance(document[0], dict) and "header" in document[0]:
        return [_google_activity(document)]
    is_play = isinstance(document, dict) and "track_metadata" in document  # a month of ListenBrainz with one line
    return list(_parts([document] if is_play else document, "", 0))


def _spotify_library(document: dict[str, Any]) -> Part:
    entries = [entry for part in _parts(document.get("tracks"), "", 0) for entry in part.entries]
    episodes = document.get("episodes")
    if episodes and isinstance(episodes, list):
        entries.append(Skipped("Podcasts", EPISODE, len(episodes)))
    return Part(entries, LIBRARY, ordered=False)


def _google_activity(records: list[Any]) -> Part:
    plays = [
        (channel, _text(record.get("title")))
        for record in records
        if isinstance(record, dict) and one_line(_text(record.get("header"))) == youtube.SERVICE
        if (channel := _text(record.get("subtitles")))
    ]
    return youtube.history_part(plays)


def _parts(value: Any, name: str, depth: int) -> Iterator[Part]:
    if depth > MAX_DEPTH:
        raise too_deep("JSON")
    if isinstance(value, dict):
        name = _text(value.get("name") or value.get("title")) or name
        for key, held in value.items():
            if key == "playlists" and isinstance(held, dict) and "items" not in held:  # by name or id
                for label, playlist in held.items():
                    yield from _parts(playlist, label, depth + 1)
            elif key.lower() in _LISTS or key in _LASTFM_LISTS:
                for part in _parts(held, name, depth + 1):
                    yield replace(part, name=HISTORY, ordered=False) if key == "scrobbles" else part
    elif isinstance(value, list):
        entries: list[Entry] = []
        history = totals = False
        for item in (item for item in value if isinstance(item, dict | list)):
            cells = _cells(item) if isinstance(item, dict) else {}
            if entry := _entry(cells):
                entries.append(entry)
                history, totals = history or "played_at" in cells, totals or "plays" in cells
            else:
                yield from _parts(item, name, depth + 1)
        if entries:
            yield Part(entries, HISTORY if history else name, not history, totals and not history)


def _entry(cells: dict[str, str]) -> Entry | None:
    if "location" in cells:
        return located_entry(cells.get("artist", ""), cells.get("title", ""), cells["location"].split("\n"))
    entry = entry_from(cells)
    if entry is None or isinstance(entry, Skipped):
        return entry
    # A name alone could be anything's: a playlist's, a device's, or that of an artist whose advert was shown.
    return entry if entry.spotify_id or (entry.artist and entry.title) or "local" in cells.get("id", "") else None


def _cells(record: dict[str, Any], depth: int = 0) -> dict[str, str]:
    """The record's fields as text, with those of the records that it wraps. Nothing for a playlist or a page."""
    if record.get("track") is True:  # how Spotify's API says that this is no episode
        del record["track"]
    keys, wrappers, holds_lists = _shape(tuple(record))
    if any(isinstance(record[key], list) or (key == "tracks" and isinstance(record[key], dict)) for key in holds_lists):
        return {}
    cells = {field: text for field, key in keys if (text := _text(record[key]))}
    for key in wrappers:
        if isinstance(record[key], dict) and depth < 2:
            cells = cells | _cells(record[key], depth + 1) | ({"kind": key} if key in ("episode", "audiobook") else {})
    if "artists" in cells and isinstance(record.get("artists"), list):
        cells["artist"] = cells.pop("artists")
    if "identifier" in record or "location" in record:  # JSPF
        places = [record.get("identifier"), record.get("location")]
        flat = [place for some in places for place in (some if isinstance(some, list) else [some])]
        if addresses := "\n".join(place for place in flat if isinstance(place, str)):
            cells["location"] = addresses
    return cells


@lru_cache(maxsize=64)
def _shape(keys: tuple[str, ...]) -> tuple[list[tuple[str, str]], list[str], list[str]]:
    """Which keys are fields, which may wrap a record, and which may hold a list. A file has few shapes."""
    fields = [(field, keys[place]) for field, place in find_fields(keys).items()]
    return fields, [key for key in keys if key in _WRAPPERS], [key for key in keys if key.lower() in _LISTS]


def _text(value: Any) -> str:
    """A value as text. A list stands for its first item, and a record for its name."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name") or value.get("#text")
    return str(value) if type(value) in (str, int, float) else ""
