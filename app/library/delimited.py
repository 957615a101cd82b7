"""Streaming a data set's CSV file, with its columns found by name."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

from app.library.files import DataFile

CHUNK_ROWS = 500


@dataclass(frozen=True)
class Chunk:
    """Some of a table's rows, column by column."""

    lines: Sequence[int]  # where each row ends in the file
    cells: Mapping[str, Sequence[str]]
    done: float  # the share of the file read so far

    def text(self, name: str) -> list[str]:
        """A column without the spaces around its cells. One that the table lacks is all empty."""
        return list(map(str.strip, self.cells[name])) if name in self.cells else [""] * len(self.lines)


@dataclass(frozen=True)
class Delimited:
    file: DataFile
    delimiter: str
    header_line: int
    width: int
    columns: dict[str, int]

    @classmethod
    def find(cls, file: DataFile, aliases: Mapping[str, tuple[str, ...]], required: set[str]) -> Self | None:
        """The table in `file` that has the `required` columns, under any of their aliases."""
        for number, line in enumerate(file.opening_lines, 1):
            for delimiter in ",;\t|":
                header = [re.sub(r"[\s-]+", "_", cell.strip(' \t"').lower()) for cell in line.split(delimiter)]
                columns = {
                    name: header.index(alias)
                    for name, names in aliases.items()
                    for alias in reversed(names)
                    if alias in header
                }
                if required <= columns.keys():
                    return cls(file, delimiter, number, max(columns.values()) + 1, columns)
        return None

    def chunks(self) -> Iterator[Chunk]:
        with self.file.open() as stream:
            text = io.TextIOWrapper(stream, self.file.encoding, newline="")
            rows = self._rows(text)
            while chunk := list(islice(rows, CHUNK_ROWS)):
                lines, cells = zip(*chunk, strict=True)
                columns = list(zip(*cells, strict=False))
                named = {name: columns[place] for name, place in self.columns.items()}
                yield Chunk(lines, named, stream.tell() / self.file.size)

    def _rows(self, text: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(islice(text, self.header_line, None), delimiter=self.delimiter, skipinitialspace=True)
        line = self.header_line
        try:
            for row in reader:
                line = self.header_line + reader.line_num
                if not any(map(str.strip, row)):
                    continue
                if len(row) < self.width:
                    raise self.file.broken(f"line {line}", f"it has {len(row)} cells and needs {self.width}")
                yield line, row
        except UnicodeDecodeError as error:
            raise self.file.broken(f"after line {line}", "the text is not UTF-8") from error
        except csv.Error as error:
            raise self.file.broken(f"line {line + 1}", str(error)) from error
