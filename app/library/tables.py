"""The library's tables.

Each source keeps its own rows, exactly as it gave them, numbered from 0. Sources are joined only when they are read
(`merge.py`), so the order of imports does not matter and removing one leaves no trace.
"""

from sqlalchemy import Column, DateTime, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

PACKED = "<i4"  # the type of the numbers in a packed column


def _owned_by_source(name: str, *columns: Column) -> Table:
    key = (Column(part, Integer, primary_key=True, autoincrement=False) for part in ("source_id", "number"))
    return Table(name, metadata, *key, *columns)


sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("fingerprint", Text, nullable=False, unique=True),
    Column("credit", Text, nullable=False),
    Column("licence", Text, nullable=False),
    Column("imported_at", DateTime, nullable=False),  # UTC
)

# The columns are those of `records.Track`, in its order.
tracks = _owned_by_source(
    "tracks",
    *(Column(name, Text) for name in ("artist", "title", "album", "spotify_id", "artist_id", "album_id")),
    *(Column(name, Text) for name in ("isrc", "foreign_id")),
    *(Column(name, Integer) for name in ("duration_ms", "year", "explicit")),
    Column("audio", LargeBinary),
)

playlists = _owned_by_source(
    "playlists",
    Column("key", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("followers", Integer, nullable=False),
    Column("tracks", LargeBinary, nullable=False),  # packed track numbers
)

listeners = _owned_by_source(
    "listeners",
    Column("key", Text, nullable=False),
    Column("tracks", LargeBinary, nullable=False),  # packed track numbers
    Column("plays", LargeBinary, nullable=False),  # packed counts, one per track
)
