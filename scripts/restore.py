"""Put a backup into this site's database, which may be SQLite or PostgreSQL whatever the backup came from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.backup import restore
from app.settings import load_settings
from scripts.console import shown_progress, tell
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--replace", action="store_true", help="delete what the site holds now")


def run(options: Namespace) -> None:
    with shown_progress() as progress:
        restore(load_settings(), options.file, options.replace, progress)
    tell(["Restored. Run `segue train` if `segue status` says that it is due, and restart the server."])


if __name__ == "__main__":
    run_as_module("restore")
