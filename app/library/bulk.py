"""Inserting many rows by each database's fastest route."""

import io
from collections.abc import Iterable
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.exc import OperationalError

_ROWS_AT_ONCE = 2_000
_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r", "\0": ""})


def insert_rows(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row holds a value for every column, in the table's order."""
    remaining = iter(rows)
    while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
        if connection.dialect.name == "sqlite":
            _insert(connection, table, chunk)
        else:
            _copy(connection, table, chunk)


def _insert(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    # The driver takes far longer over a None than over a value, so columns of nothing else are left out.
    columns = zip(table.c.keys(), zip(*rows, strict=True), strict=True)
    filled = {name: cells for name, cells in columns if cells.count(None) < len(cells)}
    statement = f"INSERT INTO {table.name} ({', '.join(filled)}) VALUES ({', '.join('?' * len(filled))})"
    connection.exec_driver_sql(statement, list(zip(*filled.values(), strict=True)))


def _copy(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    lines = io.StringIO("".join("\t".join(map(_copy_cell, row)) + "\n" for row in rows))
    statement = f"COPY {table.name} FROM STDIN"
    try:
        connection.connection.cursor().copy_expert(statement, lines)
    except connection.dialect.loaded_dbapi.Error as error:  # the driver's own cursor bypasses SQLAlchemy's errors
        raise OperationalError(statement, None, error) from error


def _copy_cell(value: object) -> str:
    if value is None:
        return "\\N"
    if isinstance(value, str):
        return value.translate(_COPY_ESCAPES)
    return f"\\\\x{value.hex()}" if isinstance(value, bytes) else str(value)
