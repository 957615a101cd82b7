"""The one reader for CSV and tab-separated text, whichever program or person wrote it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from app.intake.apple_text import with_english_header
from app.intake.cells import Cells, fitted, split_rows, unguarded
from app.intake.collecting import Entry, Part
from app.intake.columns import find_columns, is_header
from app.intake.features import FeatureColumns
from app.intake.fields import entry_from, find_fields
from app.intake.limits import MAX_COLUMNS, MAX_LINE_CHARS
from app.intake.lines import DASH, MARKER, readings
from app.intake.links import ID, links_in, parse_link
from app.intake.rows import Row
from app.library.catalog import Catalog
from app.library.names import artist_key

_DELIMITERS = "\t,;|"
_HEADER_ROWS = 20
_SAMPLE_ROWS = 60
_NUMBER = re.compile(r"\d[\d.,:/ -]*")  # also a length or a date
_TOTALS = {"total", "totals", "sum", "grand total"}


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    above: Cells  # the title rows and the header
    width: int
    columns: dict[str, int]
    features: FeatureColumns | None


def read_table(text: str, catalog: Catalog) -> list[Part] | None:
    """One part for each playlist in the table, or None if `text` is not a table of music."""
    text = with_english_header(text)
    layout = _find_layout(text, catalog)
    if layout is None:
        return None
    columns, header = layout.columns, layout.above[-1:]
    title = _title(layout.above[:-1])
    playlists: dict[str, list[Entry]] = {}
    for cells in islice(split_rows(text, layout.delimiter), len(layout.above), None):
        if [cells] == header:  # files joined end to end
            continue
        cells = fitted(cells, layout.width, layout.delimiter)
        fields = {field: unguarded(cells[place]) for field, place in columns.items()}
        entry = entry_from(fields)
        if isinstance(entry, Row) and layout.features:
            entry = replace(entry, audio=layout.features.read(cells))
        if entry and not _is_total(entry, cells):
            playlists.setdefault(fields.get("playlist") or title, []).append(entry)
    history = "played_at" in columns or "milliseconds" in columns
    totals = "plays" in columns and not history
    return [Part(entries, name, not history, totals) for name, entries in playlists.items()]


def other_table_header(text: str) -> list[str] | None:
    """The first row, if `text` is a table of anything at all rather than lines that happen to hold commas."""
    for delimiter, rows in _first_rows(text).items():
        first, narrowest = rows[0] if rows else [], 3 if delimiter == "\t" else 2
        regular = len(rows) > 1 and len(first) >= narrowest and all(len(row) == len(first) for row in rows)
        prose = bool(rows and MARKER.match(first[0])) or any(
            cell.startswith(" ") or DASH.search(cell) or links_in(cell) for cell in first
        )
        if regular and not prose:
            return first
    return None


def _first_rows(text: str) -> dict[str, Cells]:
    """The start of `text` as a table, for each delimiter that it holds."""
    head = text[:MAX_LINE_CHARS]
    count = _HEADER_ROWS + _SAMPLE_ROWS
    return {
        delimiter: list(islice(split_rows(head, delimiter), count)) for delimiter in _DELIMITERS if delimiter in head
    }


def _find_layout(text: str, catalog: Catalog) -> _Layout | None:
    tables = _first_rows(text)
    for delimiter, rows in tables.items():
        start = next((number for number, row in enumerate(rows[:_HEADER_ROWS]) if is_header(row)), None)
        if start is not None and (layout := _layout(delimiter, rows, start + 1, len(rows[start]), catalog)):
            return layout
    for delimiter, rows in tables.items():
        if layout := _layout_by_content(delimiter, rows, catalog):
            return layout
    return None


def _layout_by_content(delimiter: str, rows: Cells, catalog: Catalog) -> _Layout | None:
    """For a table with no header, or with one in words that we do not know."""
    width, count = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))
    if width < 2 or 2 * count <= len(rows) or any(map(_is_only_links, rows)) or MARKER.match(rows[-1][0]):
        return None
    start = next((n for n, row in enumerate(rows) if len(row) >= width and sum(map(bool, row)) > 1), 0)
    first, below = rows[start], rows[start + 1 :]
    has_header = bool(below) and _heads(first, below, catalog)
    layout = _layout(delimiter, rows, start + has_header, width, catalog, has_header)
    typed = 2 * sum(any(readings(delimiter.join(row))) for row in rows) > len(rows)
    return None if layout and typed and "title" not in layout.columns else layout


def _heads(first: list[str], below: Cells, catalog: Catalog) -> bool:
    """Whether `first` names a field, or has words where the rows below have ids or numbers."""
    ids_begin_below = not any(map(ID.search, first)) and all(any(map(ID.search, row)) for row in below[:3])
    has_artist = (catalog.artist_by_key.find(map(artist_key, first)) >= 0).any()
    is_words = not (has_artist or any(map(str.isdigit, "".join(first))))
    numbers_begin_below = is_words and any(
        name and len(cells) > 1 and all(map(_NUMBER.fullmatch, cells))
        for name, *cells in zip(first, *below, strict=False)
    )
    return ids_begin_below or numbers_begin_below or bool(find_fields(first).keys() & {"title", "artist", "artists"})


def _is_only_links(row: list[str]) -> bool:
    return all(parse_link(cell) for cell in row if cell.strip())


def _layout(
    delimiter: str, rows: Cells, start: int, width: int, catalog: Catalog, has_header: bool = True
) -> _Layout | None:
    if width > MAX_COLUMNS:
        return None
    header = fitted(rows[start - 1], width, delimiter) if has_header else []
    sample = [fitted(row, width, delimiter) for row in rows[start:]]
    columns = find_columns(header, sample, catalog)
    if not columns:
        return None
    return _Layout(delimiter, rows[:start], width, columns, FeatureColumns.find(header, sample))


def _is_total(entry: Entry, cells: list[str]) -> bool:
    is_song = isinstance(entry, Row) and entry.artist and entry.title
    return not is_song and cells[0].strip(" :").lower() in _TOTALS


def _title(rows: Cells) -> str:
    cells = (cell.strip() for row in rows for cell in row)
    return next((cell for cell in cells if cell and not cell.lower().startswith(("sep=", "#"))), "")
