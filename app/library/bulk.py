"""Inserting many rows by each database's fastest route."""

import io
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Table

_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r", "\0": ""})


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row holds a value for every column, in the table's order."""
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.c))})", list(rows))
    else:
        lines = io.StringIO("".join("\t".join(map(_copy_cell, row)) + "\n" for row in rows))
        connection.connection.cursor().copy_expert(f"COPY {table.name} FROM STDIN", lines)


def _copy_cell(value: object) -> str:
    if value is None:
        return "\\N"
    if isinstance(value, str):
        return value.translate(_COPY_ESCAPES)
    return f"\\\\x{value.hex()}" if isinstance(value, bytes) else str(value)
