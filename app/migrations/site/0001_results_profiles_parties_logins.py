"""Create the site's state."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "results",
        _key("id"),
        *_texts("family", "owner", "title", "body"),
        sa.Column("music_id", sa.Text),
        _time("created_at"),
    )
    op.create_table("musics", _key("id"), *_texts("family", "body"))
    op.create_table("profiles", _key("user_id"), *_texts("key", "owner", "music"), sa.UniqueConstraint("key"))
    op.create_table(
        "parties",
        _key("id"),
        *_texts("host_key", "state"),
        sa.Column("version", sa.Integer, nullable=False),
        _time("created_at"),
        sa.UniqueConstraint("host_key"),
    )
    op.create_table("party_hosts", _party(), _key("browser"))
    op.create_table(
        "party_guests",
        _party(),
        _key("browser"),
        *_texts("id", "name", "music"),
        sa.Column("present", sa.Boolean, nullable=False),
        _time("joined_at"),
    )
    op.create_table("spotify_logins", _key("browser"), *_texts("account", "token"))
    op.create_table("spotify_saves", _key("browser"), _key("digest"), *_texts("progress"), _time("busy_until"))
    for table, column in (
        ("results", "family"),
        ("results", "owner"),
        ("musics", "family"),
        ("profiles", "owner"),
        ("party_hosts", "browser"),
        ("party_guests", "browser"),
    ):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _key(name: str) -> sa.Column:
    return sa.Column(name, sa.Text, primary_key=True)


def _party() -> sa.Column:
    return sa.Column("party_id", sa.Text, sa.ForeignKey("parties.id", ondelete="CASCADE"), primary_key=True)


def _texts(*names: str) -> list[sa.Column]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _time(name: str) -> sa.Column:
    return sa.Column(name, sa.DateTime, nullable=False)
