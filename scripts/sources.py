"""List the library's sources with their terms, or remove some."""

from argparse import ArgumentParser, Namespace

from app.database import Store
from app.errors import SegueError
from app.library.importing import can_train
from app.library.sources import STARTER, list_sources, remove_source, row_counts
from app.settings import load_settings
from scripts.console import tell
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", metavar="ID", type=int, nargs="+", action="extend", help="as listed")


def run(options: Namespace) -> None:
    library = Store(load_settings(), "library")
    if options.remove:
        _remove(library, set(options.remove))
    else:
        _list(library)


def _list(library: Store) -> None:
    with library.reading() as connection:
        sources = list_sources(connection)
        for source in sources:
            playlists, listeners, tracks = row_counts(connection, source)
            print(f"{source.id:<4}{source.name} ({source.kind}), imported {source.imported_at:%F}")
            print(f"    {playlists:,} playlists, {listeners:,} listeners, {tracks:,} tracks")
            print(f"    Licence: {source.licence}. Credit: {source.credit}.")
    if not sources:
        tell(["The library is empty. Fill it with `segue fetch listenbrainz` or `segue import`."])


def _remove(library: Store, ids: set[int]) -> None:
    with library.writing() as connection:
        sources = list_sources(connection)
        if unknown := ids - {source.id for source in sources}:
            raise SegueError("unknown_source", f"There is no source {min(unknown)}. `segue sources` lists them.")
        going, staying = ([source for source in sources if (source.id in ids) is gone] for gone in (True, False))
        if not can_train(connection, staying) and all(source.kind != STARTER.name for source in staying):
            tell(["This leaves no playlists and no named play counts. With neither, Segue uses its starter library."])
        for source in going:
            remove_source(connection, source)
    tell([f"Removed {source.name} ({source.kind})." for source in going])
    tell(["The site goes on with the old library until you run `segue train`."])


if __name__ == "__main__":
    run_as_module("sources")
