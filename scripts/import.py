"""Add data sets to the library: the Million Playlist Dataset, audio features, Taste Profile play counts,
ListenBrainz dumps, Zenodo's playlists, or a folder of your own exported playlists."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.database import Store
from app.fetching.from_disk import import_from_disk
from app.library.importing import can_train, library_counts
from app.library.sources import list_sources
from app.settings import load_settings
from models.parallel import CLUSTER_HELP, workers_at
from scripts.console import shown_progress, tell
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file, a folder or a zip")
    parser.add_argument("--cluster", metavar="ADDRESS", help=CLUSTER_HELP)


def run(options: Namespace) -> None:
    settings = load_settings()
    library = Store(settings, "library")
    with workers_at(options.cluster) as spread, shown_progress() as progress:
        tell(import_from_disk(settings, library, options.paths, progress, lambda warning: tell([warning]), spread))
        progress("Counting", 0)
        counts = library_counts(library)
    for name, count in counts.items():
        print(f"{name:<24}{count:>12,}")
    with library.reading() as connection:
        if can_train(connection, list_sources(connection)):
            tell(["Run `segue train` to use it."])


if __name__ == "__main__":
    run_as_module("import")
