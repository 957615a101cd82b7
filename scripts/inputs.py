"""A listener's music as commands take it, and the options that go with it."""

import atexit
import gc
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.errors import SegueError
from app.intake.limits import MAX_UPLOAD_BYTES
from app.intake.reading import read_file, read_text, with_looked_up
from app.intake.rows import Music
from app.library.catalog import Catalog
from app.recommending.editing import chosen_part
from app.recommending.results import MAX_COUNT
from app.settings import Settings
from models.picking import MAX_PER_ARTIST
from scripts.console import whole_number

INPUT_HELP = "a file, a link, a line such as 'Artist - Title', or - for standard input"
_FILE_NAME = re.compile(r"(?:\.{0,2}/|~).*|[^:]*\.(?:csv|tsv|txt|json|jspf|xspf|xml|m3u8?|pls|zip)", re.IGNORECASE)


# These commands take about a second, of which collecting numba's objects on the way out would be a fifth.
atexit.register(gc.freeze)


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--playlist", metavar="NAME", help="choose one playlist from a file of several")
    parser.add_argument("--look-up", action="store_true", help="send track ids that the library lacks to ReccoBeats")


def add_list_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--count", type=whole_number(1, MAX_COUNT), default=5, help="how many picks (default: 5)")
    parser.add_argument(
        "--max-per-artist",
        metavar="N",
        type=lambda text: whole_number(0, MAX_COUNT)(text) or None,
        default=MAX_PER_ARTIST,
        help="0 lifts the cap (default: %(default)s)",
    )
    parser.add_argument("--format", choices=["text", "json", "csv"], default="text")


def read_input(given: str, options: Namespace, catalog: Catalog, settings: Settings) -> Music:
    if given == "-":
        music = read_file(sys.stdin.buffer.read(MAX_UPLOAD_BYTES + 1), "standard input", catalog, settings)
    elif os.path.exists(given):  # noqa: PTH110 (Path.exists raises for text that is too long to be a name)
        with Path(given).open("rb") as file:
            music = read_file(file.read(MAX_UPLOAD_BYTES + 1), Path(given).name, catalog, settings)
    elif _FILE_NAME.fullmatch(given):
        raise SegueError("no_such_file", f"There is no file called {given}.")
    else:
        music = read_text(given, catalog, settings)
    music = chosen_part(music, options.playlist or None)
    return with_looked_up(music, catalog, settings) if options.look_up else music
