"""Add data sets to the library: the Million Playlist Dataset, audio features, or Taste Profile play counts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.database import Store
from app.library.importing import import_paths
from app.library.snapshot import read_snapshot
from app.library.sources import STARTER, has_listening, list_sources
from app.settings import load_settings
from scripts.console import shown_progress, tell
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file, a folder or a zip")


def run(options: Namespace) -> None:
    library = Store(load_settings(), "library")
    with shown_progress() as progress:
        notices = import_paths(library, options.paths, progress)
        progress("Counting", 0)
        with library.reading() as connection:
            real = [source for source in list_sources(connection) if source.kind != STARTER.name]
            counts, trainable = read_snapshot(connection, real).counts(), has_listening(connection, real)
    tell(notices)
    for name, count in counts.items():
        print(f"{name:<24}{count:>12,}")
    tell(["Run `segue train` to use it."] * trainable)


if __name__ == "__main__":
    run_as_module("import")
