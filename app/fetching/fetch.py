"""Fetching a data set: saying what will happen, then downloading and importing what the library lacks."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout
from rich.filesize import decimal

from app.database import Store
from app.errors import SegueError
from app.fetching.download import download, place_of
from app.fetching.from_disk import import_from_disk
from app.fetching.publishers import PUBLISHERS, Parcel
from app.fetching.remote import RemoteFile
from app.library.importing import REPLACES_STARTER
from app.library.sources import STARTER, list_sources
from app.services.transport import join
from app.settings import Settings
from models.progress import Progress


def fetch(
    settings: Settings, name: str, days: int, mirror: str | None, progress: Progress, tell: Callable[[list[str]], None]
) -> None:
    """Each day is imported by itself, so a failure keeps those before it."""
    folder = settings.home / "downloads" / name
    library, publisher = Store(settings, "library"), PUBLISHERS[name]
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        turn = FileLock(folder.with_suffix(".lock")).acquire(blocking=False)
    except Timeout as error:
        raise SegueError("busy", f"Another `segue fetch {name}` is running. Let it finish.", 503) from error
    with turn:
        with library.reading() as connection:
            sources = list_sources(connection)
        parcels = publisher.find(join(mirror or publisher.address), days, {source.name for source in sources})
        files = [file for parcel in parcels for file in parcel]
        for stale in set(folder.iterdir()) - {place_of(file, folder).parent for file in files}:
            shutil.rmtree(stale)
        kind = publisher.kind
        if not files:
            tell([f"{kind.name}: nothing new."])
            return
        tell([f"{kind.name}: {_amount(files)} to download.", f"Licence: {kind.licence}. Credit: {kind.credit}."])
        tell([f"No checksum is published for {file.name}." for file in files if not file.checksum])
        tell([REPLACES_STARTER for source in sources if source.kind == STARTER.name])
        for parcel in parcels:
            tell(_bring(settings, library, parcel, folder, progress))


def _amount(files: list[RemoteFile]) -> str:
    count = f"{len(files)} file{'s' * (len(files) > 1)}"
    sizes = [file.size for file in files if file.size is not None]
    return f"{decimal(sum(sizes))} in {count}" if len(sizes) == len(files) else f"{count} of a size not stated"


def _bring(settings: Settings, library: Store, parcel: Parcel, folder: Path, progress: Progress) -> list[str]:
    """Downloads are deleted once imported, because they are large and ListenBrainz's hold user names."""
    paths = [download(file, folder, progress) for file in parcel]
    try:
        notices = import_from_disk(settings, library, paths, progress)
    except SegueError as error:
        if error.status < 500:  # the files are at fault, so the next run must not find them here
            _delete(paths)
        raise
    _delete(paths)
    return notices


def _delete(paths: list[Path]) -> None:
    for path in paths:
        shutil.rmtree(path.parent)
