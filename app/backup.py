"""Backups: a zip of both stores as SQLite files, whichever database they came from, and the secret keys.

Restoring opens those files like any other store, so the migrations bring an old backup up to date.
"""

import zipfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, MetaData, delete, exists, func, insert, select

from app.database import Store
from app.errors import SegueError
from app.library import tables as library_tables
from app.library.importers import listenbrainz
from app.library.sources import STARTER, list_sources
from app.settings import Settings
from app.site import tables as site_tables
from models.progress import Progress

STORES = {"site": site_tables.metadata, "library": library_tables.metadata}
_ROWS_AT_ONCE = 5000


def back_up(settings: Settings, path: Path, progress: Progress) -> None:
    """Safe while the site runs. Only the file's owner can read it, since it holds tokens and secret links."""
    if path.exists():
        raise SegueError("file_exists", f"{path} exists already. Choose another name, or remove it first.")
    with TemporaryDirectory(dir=path.parent) as folder:
        scratch, pending = _in_folder(settings, folder), Path(folder) / "backup.zip"
        pending.touch(mode=0o600)
        with zipfile.ZipFile(pending, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, metadata in STORES.items():
                copy = Store(scratch, name)
                with Store(settings, name).reading() as source, copy.writing() as target:
                    _copy(metadata, source, target, progress)
                copy.engine.dispose()  # closing moves the write-ahead log into the file
                archive.write(scratch.home / f"{name}.sqlite", f"{name}.sqlite")
            for key in _keys(settings):
                if key.exists():
                    archive.write(key, key.name)
        pending.replace(path)


def restore(settings: Settings, path: Path, replace: bool, progress: Progress) -> None:
    """Without `replace`, only into a site that holds nothing but the starter library."""
    stores = {name: Store(settings, name) for name in STORES}
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with TemporaryDirectory(dir=settings.home) as folder:
        scratch = _in_folder(settings, folder)
        _unpack(path, scratch)
        with ExitStack() as stack:
            targets = {name: stack.enter_context(store.writing()) for name, store in stores.items()}
            if not replace and _holds_anything(targets):
                raise SegueError(
                    "not_empty", "This site holds data, which restoring would delete. Add --replace to go on."
                )
            for name, metadata in STORES.items():
                with Store(scratch, name).reading() as source:
                    _copy(metadata, source, targets[name], progress)
        for key in _keys(scratch):
            if key.exists():
                key.chmod(0o600)
                key.replace(settings.home / key.name)


def _keys(settings: Settings) -> list[Path]:
    return [settings.secret_file, settings.home / listenbrainz.SECRET_FILE]


def _in_folder(settings: Settings, folder: str) -> Settings:
    return settings.model_copy(update={"home": Path(folder), "database_url": None})


def _unpack(path: Path, scratch: Settings) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            keys = [key.name for key in _keys(scratch) if key.name in archive.namelist()]
            archive.extractall(scratch.home, [*(f"{name}.sqlite" for name in STORES), *keys])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise SegueError("bad_backup", f"{path} is damaged, or is not a Segue backup. Nothing was changed.") from error


def _holds_anything(stores: dict[str, Connection]) -> bool:
    visited = any(stores["site"].scalar(select(exists().select_from(table))) for table in STORES["site"].sorted_tables)
    return visited or any(source.kind != STARTER.name for source in list_sources(stores["library"]))


def _copy(metadata: MetaData, source: Connection, target: Connection, progress: Progress) -> None:
    for table in reversed(metadata.sorted_tables):
        target.execute(delete(table))
    for table in metadata.sorted_tables:
        progress(f"Copying {table.name}", 0)
        for rows in source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])
        counter = table.autoincrement_column
        if counter is not None and target.dialect.name == "postgresql":
            target.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, counter.name), func.max(counter)))
            )
