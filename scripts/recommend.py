"""Continue a playlist, given some of its songs, its title, or both."""

from argparse import ArgumentParser, Namespace

from app.intake.rows import Music
from app.recommending.continuing import continue_playlist
from app.recommending.results import Wishes
from app.settings import load_settings
from app.training.first_run import ready_engine
from models.registry import MODELS
from scripts.console import print_result, shown_progress, tell
from scripts.inputs import INPUT_HELP, add_list_arguments, add_reading_arguments, read_input
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", nargs="?", help=INPUT_HELP)
    parser.add_argument("--title", default="", help="the playlist's title, which is enough on its own")
    parser.add_argument("--model", help=f"one of {', '.join(MODELS)} (default: the first of these that is trained)")
    parser.add_argument("--same-artist", action="store_true", help="stay with the input's own artists, with no cap")
    parser.add_argument("--wild-card", action="store_true", help="add one track drawn at random")
    add_list_arguments(parser)
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    settings = load_settings()
    with shown_progress() as progress:
        engine = ready_engine(settings, progress)
    music = read_input(options.input, options, engine.catalog, settings) if options.input else Music()
    wishes = Wishes(
        options.title,
        options.count,
        options.model,
        options.max_per_artist,
        own_artists=options.same_artist,
        wild_card=options.wild_card,
    )
    result = continue_playlist(music, wishes, engine)
    seen = result.recognition
    if seen.rows:
        artists = f", and only the artist of {seen.artists_only}" if seen.artists_only else ""
        tell([f"Recognised {seen.tracks} of {seen.rows} track{'s' * (seen.rows > 1)}{artists}."])
    if seen.unknown_ids and not options.look_up:
        tell([f"{seen.unknown_ids} track ids are unknown here. With --look-up, they are sent to ReccoBeats for names."])
    print_result(result, options.format)


if __name__ == "__main__":
    run_as_module("recommend")
