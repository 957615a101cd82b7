"""Finding a table's columns: by their names, then by what they hold."""

import re
from collections.abc import Callable
from itertools import permutations

from app.intake.cells import Cells
from app.intake.fields import find_fields, folded, isrc_in
from app.intake.lines import DASH
from app.intake.links import ID, parse_link
from app.intake.rows import tidy
from app.library.catalog import Catalog
from app.library.names import artist_key, title_key

_PLAYABLE = {"track", "local", "episode"}
_MOST_TEXT_COLUMNS = 8
_SCROBBLE_TIME = re.compile(r"\d\d? [A-Z][a-z]{2} \d{4},? \d\d:\d\d")


def is_header(row: list[str]) -> bool:
    named = find_fields(row).keys()
    has_artist = bool(named & {"artist", "artists"})
    return ("title" in named and (has_artist or bool(named & {"id", "isrc"}))) or (has_artist and len(named) > 1)


def find_columns(header: list[str], sample: Cells, catalog: Catalog) -> dict[str, int]:
    """The place of each field, or nothing if this is not a table of music. `header` may be empty."""
    columns = find_fields(header)
    by_column = [[cell.strip() for cell in column] for column in zip(*sample, strict=True)]
    # "Track" may hold the track's number, if another column can be its name.
    numbers = _where(by_column, str.isdecimal)
    columns |= find_fields("" if n in numbers and folded(name) == "track" else name for n, name in enumerate(header))
    if dates := [place for place, name in enumerate(header) if name.startswith("Date#")]:  # lastfmstats.com
        columns["played_at"] = dates[0]
    _find_ids(columns, by_column)
    if "isrc" not in columns and (isrcs := _where(by_column, lambda cell: bool(isrc_in(cell)))):
        columns["isrc"] = isrcs[0]
    artist_ids = _where(by_column, lambda cell: cell.startswith("spotify:artist:"))
    if artist_ids:
        columns["artist_ids"] = artist_ids[0]
    has_artist = "artist" in columns or "artists" in columns
    if has_artist and "title" in columns:
        return columns

    if not header and _where(by_column, lambda cell: bool(_SCROBBLE_TIME.fullmatch(cell))) == [3]:
        return {"artist": 0, "title": 2, "played_at": 3}  # Last.fm to CSV, which writes no header
    texts = _where(by_column, lambda cell: any(map(str.isalpha, cell)) and not parse_link(cell))
    if artist_ids and "id" in columns and {columns["id"] + 1, artist_ids[0] + 1} <= set(texts):
        # Exportify, in any language: each name follows its URI.
        return columns | {"title": columns["id"] + 1, "artists": artist_ids[0] + 1}
    # A space after the comma is how prose is written, so only songs can show that such lines are a table.
    is_data = not header and len(sample) > 1 and not any(row[1].startswith(" ") for row in sample)
    if names := _name_columns({place: by_column[place] for place in texts[:_MOST_TEXT_COLUMNS]}, is_data, catalog):
        columns.pop("artists", None)
        return columns | names
    has_lines = columns.get("title") in _where(by_column, lambda cell: bool(DASH.search(cell)))
    return columns if has_artist or has_lines or "id" in columns or "isrc" in columns else {}


def _find_ids(columns: dict[str, int], by_column: Cells) -> None:
    """A name such as "ID" or "URL" proves nothing, so Spotify's ids are told by their look."""
    named = columns.pop("id", None)
    linked = _where(by_column, lambda cell: bool((link := parse_link(cell)) and link.kind in _PLAYABLE))
    bare = _where(by_column, lambda cell: bool(ID.fullmatch(cell)))
    if linked:
        columns["id"] = linked[0]
    elif named is not None and by_column and any(map(ID.search, by_column[named])):
        columns["id"] = named
    elif len(bare) == 1 and not columns:
        columns["id"] = bare[0]


def _name_columns(texts: dict[int, list[str]], artists_suffice: bool, catalog: Catalog) -> dict[str, int]:
    """The two columns that, read as artist and title, give the most songs and then artists that the library knows."""
    artists = {place: [artist_key(tidy(cell)) for cell in cells] for place, cells in texts.items()}
    titles = {place: [title_key(tidy(cell)) for cell in cells] for place, cells in texts.items()}
    known = {place: float((catalog.artist_by_key.find(keys) >= 0).mean()) for place, keys in artists.items()}

    def evidence(pair: tuple[int, int]) -> tuple[int, float, int]:
        keys = (f"{artist}\t{title}" for artist, title in zip(artists[pair[0]], titles[pair[1]], strict=True))
        # An album is often named after one of its songs, so a tie goes to the column with more different names.
        return int((catalog.track_by_song.find(keys) >= 0).sum()), known[pair[0]], len(set(titles[pair[1]]))

    best = max(permutations(texts, 2), key=evidence, default=None)
    if best and (evidence(best)[0] or (artists_suffice and len(texts) == 2 and known[best[0]] > 0.5 >= known[best[1]])):
        return {"artist": best[0], "title": best[1]}
    return {}


def _where(by_column: Cells, test: Callable[[str], bool]) -> list[int]:
    """The columns in which most of the filled cells pass `test`."""
    filled = [[cell for cell in column if cell] for column in by_column]
    return [place for place, cells in enumerate(filled) if 2 * sum(map(test, cells)) > len(cells)]
