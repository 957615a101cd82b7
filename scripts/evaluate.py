"""Hold playlists and listeners out, retrain without them, and score every model. /statistics shows the result."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import msgspec
from rich import box
from rich.console import Console
from rich.table import Table

from app.engine import check_model_names
from app.errors import SegueError
from app.settings import load_settings
from app.statistics.tables import score_tables
from app.training.assessment import THOROUGH, Helpers, assess, suited
from app.training.material import read_material
from app.training.scores import save_evaluation
from app.training.train import choose_models, trained_models
from models.parallel import CLUSTER_HELP, workers_at
from scripts.console import print_json, shown_progress, whole_number
from scripts.main import run_as_module
from scripts.training_options import add_training_arguments, training_from


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(
        parser, "score only these (default: all that are not neural, and any neural ones that are trained)"
    )
    parser.add_argument(
        "--playlists",
        metavar="N",
        type=whole_number(1, 100_000),
        default=THOROUGH.playlists,
        help="how many to hold out, up to a fifth of the library (default: %(default)s)",
    )
    parser.add_argument(
        "--moods",
        metavar="A,B",
        type=lambda text: text.split(","),
        default=[],
        help="also run the mood test, on playlists with these words in their titles",
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--cluster", metavar="ADDRESS", help=CLUSTER_HELP)


def run(options: Namespace) -> None:
    check_model_names(options.models or [])
    settings = load_settings()
    with (
        workers_at(options.cluster) as spread,
        shown_progress() as progress,
        training_from(options, settings, progress) as training,
    ):
        material = read_material(settings, progress)
        trained = [] if options.models else trained_models(settings)
        names, _ = choose_models(material.catalog.data, options.models, trained)
        effort = replace(THOROUGH, playlists=options.playlists, moods=options.moods)
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        evaluation, _ = assess(material, names, effort, suited(training, material), Helpers(spread, settings.home))
    if not evaluation.models:
        raise SegueError("too_few_playlists", "Evaluation needs at least five playlists of five or more tracks.")
    if not options.models:
        save_evaluation(settings, evaluation)
    if options.format == "json":
        print_json(msgspec.to_builtins(evaluation))
        return
    console = Console(width=170, markup=False, highlight=False)
    console.print(f"{evaluation.playlists} held-out playlists, {evaluation.queries} queries. ± is a 95% interval.")
    for shown in score_tables(evaluation).values():
        table = Table(*shown.header, title=shown.title, title_justify="left", box=box.SIMPLE_HEAD)
        for row in shown.rows:
            table.add_row(*row)
        console.print(table)


if __name__ == "__main__":
    run_as_module("evaluate")
