"""Train the models on the library and switch the site over to them. A running server follows by itself."""

from argparse import ArgumentParser, Namespace

from app.settings import load_settings
from app.training.train import train, training_turn
from scripts.console import shown_progress, tell
from scripts.main import run_as_module
from scripts.training_options import add_training_arguments, training_from


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser, "train these, and keep the others (default: all that the library supports)")


def run(options: Namespace) -> None:
    settings = load_settings()
    with (
        shown_progress() as progress,
        training_turn(settings, progress),
        training_from(options, settings, progress) as training,
    ):
        notices = train(settings, options.models, training)
    tell(notices)


if __name__ == "__main__":
    run_as_module("train")
