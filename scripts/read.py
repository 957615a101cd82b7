"""Show how an input is read, and what each of its tracks matches in the library."""

from argparse import ArgumentParser, Namespace

from app.engine import Engines
from app.intake.matching import match
from app.intake.report import report_json
from app.library.catalog import Catalog
from app.settings import Settings, load_settings
from app.training.first_run import needs_training
from scripts.console import print_json, shown_progress, tell
from scripts.inputs import INPUT_HELP, add_reading_arguments, read_input
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=INPUT_HELP)
    parser.add_argument("--format", choices=["text", "json"], default="text")
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    settings = load_settings()
    catalog = _catalog(settings)
    music = read_input(options.input, options, catalog, settings)
    matched = match(music, catalog)
    if music.playlists:
        tell([f"This holds several playlists. Choose one with --playlist: {', '.join(music.playlists)}"])
    if options.format == "json":
        print_json(report_json(music, matched))
        return
    for found in matched.rows:
        given = " - ".join(filter(None, [found.row.artist, found.row.title])) or found.row.spotify_id
        matches = " - ".join(filter(None, [found.named.artist, found.named.title])) if found.named else ""
        print(f"{given}: " + (f"by {found.by}, {matches}" if found.by else "not found"))
    for skipped in music.skipped:
        print(f"{skipped.text}: skipped, {skipped.reason}")


def _catalog(settings: Settings) -> Catalog:
    if not needs_training(settings):
        return Engines(settings).current().catalog
    from app.training.material import read_material  # slow to import, but far quicker than training

    with shown_progress() as progress:
        return read_material(settings, progress).catalog


if __name__ == "__main__":
    run_as_module("read")
