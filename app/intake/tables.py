"""The one reader for CSV and tab-separated text, whichever program or person wrote it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from app.errors import SegueError
from app.intake.collecting import Entry, Part
from app.intake.columns import Cells, find_columns, is_header
from app.intake.features import FeatureColumns
from app.intake.fields import entry_from, find_fields
from app.intake.lines import readings
from app.intake.links import ID
from app.intake.rows import Row
from app.library.catalog import Catalog

_DELIMITERS = "\t,;|"
_HEADER_ROWS = 20
_SAMPLE_ROWS = 60
_SAMPLE_CHARS = 200_000
# Spreadsheets are kept from computing a cell by an apostrophe before it, or by writing it as ="text".
_GUARDED = re.compile(r"'('*[=+\-@＝＋－＠].*)|=\"(.*)\"", re.DOTALL)


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    above: Cells  # the title rows and the header
    width: int
    columns: dict[str, int]
    features: FeatureColumns | None


def read_table(text: str, catalog: Catalog) -> list[Part] | None:
    """One part for each playlist in the table, or None if `text` is not a table of music."""
    layout = _find_layout(text[:_SAMPLE_CHARS], catalog)
    if layout is None:
        return None
    columns, header = layout.columns, layout.above[-1:]
    title = _title(layout.above[:-1])
    playlists: dict[str, list[Entry]] = {}
    for cells in islice(_rows(text, layout.delimiter), len(layout.above), None):
        if [cells] == header:  # files joined end to end
            continue
        cells = _fitted(cells, layout.width, layout.delimiter)
        fields = {field: _unguarded(cells[place]) for field, place in columns.items()}
        entry = entry_from(fields)
        if isinstance(entry, Row) and layout.features:
            entry = replace(entry, audio=layout.features.read(cells))
        if entry:
            playlists.setdefault(fields.get("playlist") or title, []).append(entry)
    history = "played_at" in columns or "milliseconds" in columns
    totals = "plays" in columns and not history
    return [Part(entries, name, not history, totals) for name, entries in playlists.items()]


def _find_layout(head: str, catalog: Catalog) -> _Layout | None:
    tables = {
        delimiter: list(islice(_rows(head, delimiter), _HEADER_ROWS + _SAMPLE_ROWS))
        for delimiter in _DELIMITERS
        if delimiter in head
    }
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
    if width < 2 or 2 * count <= len(rows):
        return None
    start = next((n for n, row in enumerate(rows) if len(row) >= width and sum(map(bool, row)) > 1), 0)
    first, below = rows[start], rows[start + 1 :]
    ids_begin_below = below and not any(map(ID.search, first)) and all(any(map(ID.search, row)) for row in below[:3])
    has_header = bool(ids_begin_below or find_fields(first).keys() & {"title", "artist", "artists"})
    layout = _layout(delimiter, rows, start + has_header, width, catalog, has_header)
    typed = 2 * sum(any(readings(delimiter.join(row))) for row in rows) > len(rows)
    return None if layout and typed and "title" not in layout.columns else layout


def _layout(
    delimiter: str, rows: Cells, start: int, width: int, catalog: Catalog, has_header: bool = True
) -> _Layout | None:
    header = _fitted(rows[start - 1], width, delimiter) if has_header else []
    sample = [_fitted(row, width, delimiter) for row in rows[start:]]
    columns = find_columns(header, sample, catalog)
    if not columns:
        return None
    return _Layout(delimiter, rows[:start], width, columns, FeatureColumns.find(header, sample))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """The rows that are not empty."""
    header = text[: text.find("\n")].lower()
    # Apple quotes nothing, so the quotes in a title such as "45" are part of it.
    literal = delimiter == "\t" and "\tcomposer\t" in header and '""' not in text
    lines = io.StringIO(text).readlines()
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, quotechar=None if literal else '"', strict=True)
        try:
            for row in reader:
                done = start + reader.line_num
                if "".join(row).strip():
                    yield row
            return
        except csv.Error:
            # A stray quote would swallow the rows below it, so its line is read alone.
            yield _stray_quoted(lines[done].rstrip("\n"), delimiter)
            done += 1


def _stray_quoted(line: str, delimiter: str) -> list[str]:
    try:
        return (
            line.split(delimiter)
            if delimiter == "\t" or line.count('"') % 2
            else next(csv.reader([line], delimiter=delimiter))
        )
    except csv.Error:
        raise SegueError("unreadable_file", "This table has a cell of over 100,000 characters.") from None


def _fitted(row: list[str], width: int, delimiter: str) -> list[str]:
    """`row` at the table's width. In a row that is too long, a comma before a space was meant as text."""
    if len(row) == width:
        return row
    cells: list[str] = []
    spare = len(row) - width
    for cell in row:
        if spare > 0 and cells and cell.startswith(" "):
            cells[-1] += delimiter + cell
            spare -= 1
        else:
            cells.append(cell)
    return (cells + [""] * width)[:width]


def _unguarded(cell: str) -> str:
    cell = cell.strip()
    guarded = _GUARDED.fullmatch(cell) if cell.startswith(("'", "=")) else None
    return (guarded[1] or guarded[2]) if guarded else cell


def _title(rows: Cells) -> str:
    cells = (cell.strip() for row in rows for cell in row)
    return next((cell for cell in cells if cell and not cell.lower().startswith(("sep=", "#"))), "")
