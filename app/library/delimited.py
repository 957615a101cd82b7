"""Streaming a data set's CSV file, with its columns found by name."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from app.library.files import DataFile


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

    def rows(self) -> Iterator[tuple[int, float, dict[str, str]]]:
        """Each row's line number, the share of the file read so far, and its cells by column name."""
        with self.file.open() as stream:
            text = io.TextIOWrapper(stream, self.file.encoding, newline="")
            reader = csv.reader(text, delimiter=self.delimiter, skipinitialspace=True)
            done = 0.0
            try:
                for row in reader:
                    line = reader.line_num
                    if line <= self.header_line or not any(row) or not "".join(row).strip():
                        continue
                    if len(row) < self.width:
                        raise self.file.broken(f"line {line}", f"it has {len(row)} cells and needs {self.width}")
                    if line % 4096 == 0:
                        done = stream.tell() / self.file.size
                    yield line, done, {name: row[place].strip() for name, place in self.columns.items()}
            except UnicodeDecodeError as error:
                raise self.file.broken(f"after line {reader.line_num}", "the text is not UTF-8") from error
            except csv.Error as error:
                raise self.file.broken(f"line {reader.line_num}", str(error)) from error
