"""Create the library."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False, unique=True),
        sa.Column("credit", sa.Text, nullable=False),
        sa.Column("licence", sa.Text, nullable=False),
        sa.Column("imported_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "tracks",
        *_numbered_within_source(),
        *(sa.Column(name, sa.Text) for name in ("artist", "title", "album", "spotify_id", "artist_id", "album_id")),
        *(sa.Column(name, sa.Text) for name in ("isrc", "foreign_id")),
        *(sa.Column(name, sa.Integer) for name in ("duration_ms", "year", "explicit")),
        sa.Column("audio", sa.LargeBinary),
    )
    op.create_table(
        "playlists",
        *_numbered_within_source(),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("followers", sa.Integer, nullable=False),
        sa.Column("tracks", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "listeners",
        *_numbered_within_source(),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("tracks", sa.LargeBinary, nullable=False),
        sa.Column("plays", sa.LargeBinary, nullable=False),
    )


def _numbered_within_source() -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, primary_key=True, autoincrement=False) for name in ("source_id", "number")]
