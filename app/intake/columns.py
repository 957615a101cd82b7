"""Finding a table's columns: by their names, then by what they hold."""

from collections.abc import Callable
from itertools import permutations

from app.intake.fields import find_fields, isrc_in
from app.intake.lines import DASH
from app.intake.links import ID, parse_link
from app.library.catalog import Catalog
from app.library.names import artist_key, title_key

Cells = list[list[str]]  # rows of equal length

_PLAYABLE = {"track", "local", "episode"}
_MOST_TEXT_COLUMNS = 8


def is_header(row: list[str]) -> bool:
    named = find_fields(row).keys()
    has_artist = bool(named & {"artist", "artists"})
    return ("title" in named and (has_artist or bool(named & {"id", "isrc"}))) or (has_artist and len(named) > 1)


def find_columns(header: list[str], sample: Cells, catalog: Catalog) -> dict[str, int]:
    """The place of each field, or nothing if this is not a table of music. `header` may be empty."""
    columns = find_fields(header)
    by_column = [[cell.strip() for cell in column] for column in zip(*sample, strict=True)]
    _find_ids(columns, by_column)
    if "isrc" not in columns and (isrcs := _where(by_column, lambda cell: bool(isrc_in(cell)))):
        columns["isrc"] = isrcs[0]
    artist_ids = _where(by_column, lambda cell: cell.startswith("spotify:artist:"))
    if artist_ids:
        columns["artist_ids"] = artist_ids[0]
        if "id" in columns and artist_ids[0] == columns["id"] + 2 < len(by_column) - 1:
            # Exportify, in any language: each name follows its URI.
            columns |= {"title": columns["id"] + 1, "artists": artist_ids[0] + 1}

    has_artist = "artist" in columns or "artists" in columns
    if not (has_artist and "title" in columns) and (names := _name_columns(by_column, catalog)):
        columns.pop("artists", None)
        return columns | names
    if not has_artist and (lines := _where(by_column, lambda cell: bool(DASH.search(cell)))) and "title" in columns:
        return columns if columns["title"] in lines else {}
    return columns if has_artist or "id" in columns or "isrc" in columns else {}


def _find_ids(columns: dict[str, int], by_column: Cells) -> None:
    """A name such as "ID" or "URL" proves nothing, so Spotify's ids are told by their look."""
    named = columns.pop("id", None)
    others = {columns.get(field) for field in ("artist_ids", "artist", "artists", "title")}
    linked = _where(by_column, lambda cell: bool((link := parse_link(cell)) and link.kind in _PLAYABLE))
    bare = [place for place in _where(by_column, lambda cell: bool(ID.fullmatch(cell))) if place not in others]
    if named in (*linked, *bare) or (named is not None and by_column and any(map(ID.search, by_column[named]))):
        columns["id"] = named if named in linked or not linked else linked[0]
    elif linked or (len(bare) == 1 and not columns):
        columns["id"] = (linked or bare)[0]


def _name_columns(by_column: Cells, catalog: Catalog) -> dict[str, int]:
    """The two columns that, read as artist and title, give the most songs that the library knows."""
    texts = _where(by_column, lambda cell: not cell.isdecimal() and not parse_link(cell))[:_MOST_TEXT_COLUMNS]
    artists = {place: list(map(artist_key, by_column[place])) for place in texts}
    titles = {place: list(map(title_key, by_column[place])) for place in texts}

    def known_songs(pair: tuple[int, int]) -> tuple[int, int]:
        keys = (f"{artist}\t{title}" for artist, title in zip(artists[pair[0]], titles[pair[1]], strict=True))
        # An album is often named after one of its songs, so a tie goes to the column with more different names.
        return int((catalog.track_by_song.find(keys) >= 0).sum()), len(set(titles[pair[1]]))

    best = max(permutations(texts, 2), key=known_songs, default=None)
    return {"artist": best[0], "title": best[1]} if best and known_songs(best)[0] else {}


def _where(by_column: Cells, test: Callable[[str], bool]) -> list[int]:
    """The columns in which most of the filled cells pass `test`."""
    filled = [[cell for cell in column if cell] for column in by_column]
    return [place for place, cells in enumerate(filled) if 2 * sum(map(test, cells)) > len(cells)]
