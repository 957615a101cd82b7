"""Cutting delimited text into rows of cells, forgiving the slips of tables made by hand."""

import csv
import io
import re
from collections.abc import Iterator

from app.intake.limits import MAX_LINE_CHARS, too_large

Cells = list[list[str]]

_LINES_IN_A_ROW = 50
# Spreadsheets are kept from computing a cell by an apostrophe before it, or by writing it as ="text".
_GUARDED = re.compile(r"'('*[=+\-@＝＋－＠].*)|=\"(.*)\"", re.DOTALL)


def split_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """The rows that are not empty."""
    lines = io.StringIO(text).readlines()
    if max(map(len, lines)) > MAX_LINE_CHARS + 1:
        raise too_large(f"This table has a line of more than {MAX_LINE_CHARS:,} characters")
    # Apple quotes nothing, so the quotes in a title such as "45" are part of it.
    literal = delimiter == "\t" and "\tcomposer\t" in text[:2_000].lower() and '""' not in text
    spaced = f'{delimiter} "' in text and f'{delimiter}"' not in text
    done = 0

    def rest() -> Iterator[str]:
        number = done
        while number < min(len(lines), done + _LINES_IN_A_ROW):
            yield lines[number]
            number += 1

    while done < len(lines):
        start = done
        reader = csv.reader(
            rest(), delimiter=delimiter, quotechar=None if literal else '"', skipinitialspace=spaced, strict=True
        )
        try:
            for row in reader:
                done = start + reader.line_num
                if "".join(row).strip(" \t\n-:"):
                    yield _unwrapped(row, delimiter)
        except csv.Error:
            # A stray quote would swallow the rows below it, so its line is read alone.
            line = lines[done].rstrip("\n")
            paired = delimiter != "\t" and line.count('"') % 2 == 0
            yield next(csv.reader([line], delimiter=delimiter)) if paired else line.split(delimiter)
            done += 1


def _unwrapped(row: list[str], delimiter: str) -> list[str]:
    """A spreadsheet that expects another separator puts each whole row in one cell, and saves it so."""
    wrapped = len(row) == 1 and f'{delimiter}"' in row[0] and "\n" not in row[0]
    return next(csv.reader(row, delimiter=delimiter)) if wrapped else row


def fitted(row: list[str], width: int, delimiter: str) -> list[str]:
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


def unguarded(cell: str) -> str:
    cell = cell.strip()
    guarded = _GUARDED.fullmatch(cell) if cell.startswith(("'", "=")) else None
    return (guarded[1] or guarded[2] or "") if guarded else cell
