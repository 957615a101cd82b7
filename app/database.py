"""Opening a store, on SQLite or PostgreSQL, with its schema brought up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from app.errors import SegueError
from app.settings import Settings

MIGRATIONS = Path(__file__).parent / "migrations"
LOCK_WAIT_SECONDS = 30


class Store:
    """One group of tables. `name` is its file on SQLite and its folder of migrations."""

    def __init__(self, settings: Settings, name: str) -> None:
        self.name = name
        if settings.database_url:
            self.engine = create_engine(_postgres_url(settings.database_url), pool_pre_ping=True, hide_parameters=True)
        else:
            settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            path = settings.home / f"{name}.sqlite"
            path.touch(mode=0o600)  # it may hold tokens and secret links
            url = make_url("sqlite://").set(database=str(path))
            options = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
            self.engine = create_engine(url, connect_args=options, hide_parameters=True)
            event.listen(self.engine, "connect", self._set_up_sqlite)
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees one unchanging state, whatever is being written meanwhile."""
        with self._connection() as connection:
            sqlite = connection.dialect.name == "sqlite"
            connection.exec_driver_sql("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is kept whole or not at all. Writers take turns, so read-then-write is safe."""
        with self._connection() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(select(func.pg_advisory_xact_lock(crc32(f"segue {self.name}".encode()))))
            yield connection
            connection.commit()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DatabaseError as error:
            if type(error) not in (OperationalError, DatabaseError):  # the others are faults of the program
                raise
            cause = str(error.orig).strip().splitlines()[0].rstrip(".")
            raise SegueError("database", f"The {self.name} database could not be used: {cause}.", 503) from error

    def _set_up_sqlite(self, connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        connection.execute("PRAGMA foreign_keys = ON")
        # What visitors delete is overwritten. A removed source is not, since that could mean writing gigabytes.
        connection.execute(f"PRAGMA secure_delete = {'ON' if self.name == 'site' else 'FAST'}")

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(MIGRATIONS / self.name).replace("%", "%%"))
        options = {"version_table": f"{self.name}_version"}
        with self.reading() as connection:
            current = MigrationContext.configure(connection, opts=options).get_current_revision()
        if current == ScriptDirectory.from_config(config).get_current_head():
            return  # without taking the write lock, which an import may hold for minutes
        with self.writing() as connection:
            config.attributes.update(connection=connection, **options)
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                message = f"The {self.name} database was written by a newer Segue. Upgrade Segue to open it."
                raise SegueError("database", message, 503) from error


def _postgres_url(text: str) -> Any:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise SegueError("settings", "SEGUE_DATABASE_URL must look like postgresql://user:password@host/database.")
    return url.set(drivername="postgresql+psycopg2")
