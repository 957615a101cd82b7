"""Train the models on the library and switch the site over to them. A running server follows by itself."""

from argparse import ArgumentParser, Namespace

from app.settings import load_settings
from app.training.train import train, training_turn
from models.base import Training
from scripts.console import add_models_argument, shown_progress, tell, whole_number
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    add_models_argument(parser, "train these, and keep the others (default: all that the library supports)")
    parser.add_argument(
        "--clusters",
        metavar="K",
        type=whole_number(2, 60),
        default=Training.clusters,
        help="k for KMeans (default: 17)",
    )


def run(options: Namespace) -> None:
    settings = load_settings()
    with shown_progress() as progress, training_turn(settings, progress):
        notices = train(settings, options.models, Training(options.clusters, progress=progress))
    tell(notices)


if __name__ == "__main__":
    run_as_module("train")
