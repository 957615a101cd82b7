"""Write the library and everything that visitors saved to one file. The site can keep running."""

from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from app.backup import back_up
from app.settings import load_settings
from scripts.console import check_folder_of, shown_progress
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help="default: segue-DATE-TIME.zip")


def run(options: Namespace) -> None:
    path = options.file or Path(f"segue-{datetime.now():%Y%m%d-%H%M%S}.zip")
    check_folder_of(path)
    with shown_progress() as progress:
        back_up(load_settings(), path, progress)
    print(path)


if __name__ == "__main__":
    run_as_module("backup")
