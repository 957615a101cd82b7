"""Make one playlist for several people."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from app.database import Store
from app.recommending.grouping import FAMILIAR_SHARE, GroupWishes, recommend_for_group
from app.recommending.members import Person, check_group_size, people_by_id
from app.settings import load_settings
from app.site.profiles import Profiles
from app.training.first_run import ready_engine
from models.groups.strategies import DEFAULT_STRATEGY, STRATEGIES
from scripts.console import print_result, shown_progress, tell
from scripts.inputs import INPUT_HELP, add_list_arguments, add_reading_arguments, read_input
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(members=[])  # one list, so that ranks come in the order given
    add_member = partial(parser.add_argument, dest="members", action="append")
    add_member("--user", metavar="ID", type=lambda text: ("user", text), help="a library listener or a saved profile")
    add_member("--member", metavar="INPUT", type=lambda text: ("member", text), help=INPUT_HELP)
    parser.add_argument("--strategy", choices=list(STRATEGIES), default=DEFAULT_STRATEGY)
    parser.add_argument("--new-only", action="store_true", help="leave out every song that a member named")
    parser.add_argument(
        "--ranking",
        choices=["catalogue", "ratings"],
        default="catalogue",
        help="the whole catalogue (default), or predicted ratings of the 250 top songs",
    )
    add_list_arguments(parser)
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    check_group_size(len(options.members))
    settings = load_settings()
    with shown_progress() as progress:
        engine = ready_engine(settings, progress)
    user_ids = [text for flag, text in options.members if flag == "user"]
    by_id = iter(people_by_id(user_ids, engine, Profiles(Store(settings, "site")).music_of))
    people = [
        next(by_id)
        if flag == "user"
        else Person.reading(_name(text, number), partial(read_input, text, options, engine.catalog, settings), engine)
        for number, (flag, text) in enumerate(options.members, 1)
    ]
    familiar = 0 if options.new_only else FAMILIAR_SHARE
    wishes = GroupWishes(options.strategy, options.count, familiar, options.max_per_artist, options.ranking)
    result = recommend_for_group(people, wishes, engine)
    served = zip(result.members, result.playlists[result.strategy].served, strict=True)
    tell(["Served: " + ", ".join(f"{name} {share:.0%}" for name, share in served)])
    print_result(result, options.format)


def _name(given: str, number: int) -> str:
    return Path(given).name if os.path.isfile(given) else f"Member {number}"  # noqa: PTH113


if __name__ == "__main__":
    run_as_module("group")
