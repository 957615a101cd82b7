"""The site's tables. `owner` and `browser` hold the random id from a browser's signed cookie. Times are UTC."""

import secrets
from datetime import UTC, datetime

import msgspec
from sqlalchemy import Boolean, Column, DateTime, ForeignKey, Integer, MetaData, Table, Text

metadata = MetaData()


def new_key() -> str:
    """128 random bits, for an address that nobody can guess."""
    return secrets.token_urlsafe(16)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _text(name: str, index: bool = False) -> Column[str]:
    return Column(name, Text, nullable=False, index=index)


def _party() -> Column[str]:
    return Column("party_id", Text, ForeignKey("parties.id", ondelete="CASCADE"), primary_key=True)


# A result never changes. Steering it makes another in the same family, which is the id of the first.
results = Table(
    "results",
    metadata,
    Column("id", Text, primary_key=True),
    _text("family", index=True),
    _text("owner", index=True),
    _text("title"),
    _text("body"),  # JSON
    Column("music_id", Text),
    Column("created_at", DateTime, nullable=False),
)

musics = Table("musics", metadata, Column("id", Text, primary_key=True), _text("family", index=True), _text("body"))

profiles = Table(
    "profiles",
    metadata,
    Column("user_id", Text, primary_key=True),  # in lower case
    Column("key", Text, nullable=False, unique=True),
    _text("owner", index=True),
    _text("music"),
)

parties = Table(
    "parties",
    metadata,
    Column("id", Text, primary_key=True),
    Column("host_key", Text, nullable=False, unique=True),
    _text("state"),  # JSON
    Column("version", Integer, nullable=False),
    Column("created_at", DateTime, nullable=False),
)

party_hosts = Table("party_hosts", metadata, _party(), Column("browser", Text, primary_key=True, index=True))

party_guests = Table(
    "party_guests",
    metadata,
    _party(),
    Column("browser", Text, primary_key=True, index=True),
    _text("id"),
    _text("name"),
    Column("present", Boolean, nullable=False),
    _text("music"),
    Column("joined_at", DateTime, nullable=False),
)

spotify_logins = Table(
    "spotify_logins", metadata, Column("browser", Text, primary_key=True), _text("account"), _text("token")
)

spotify_saves = Table(
    "spotify_saves",
    metadata,
    Column("browser", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    _text("progress"),  # JSON
    Column("busy_until", DateTime, nullable=False),
)
