"""The options that `train` and `evaluate` share."""

import tomllib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.errors import SegueError
from app.settings import Settings
from models.base import BadSettings, Training
from models.progress import Progress
from models.registry import MODELS
from scripts.console import whole_number


def add_training_arguments(parser: ArgumentParser, models_help: str) -> None:
    parser.add_argument("--models", metavar="A,B", type=lambda text: text.replace(",", " ").split(), help=models_help)
    parser.add_argument(
        "--clusters",
        metavar="K",
        type=whole_number(2, 60),
        default=Training.clusters,
        help="k for KMeans (default: 17)",
    )
    parser.add_argument(
        "--settings", metavar="TOML", type=Path, help="settings for the neural models, a table for each"
    )


@contextmanager
def training_from(options: Namespace, settings: Settings, progress: Progress) -> Iterator[Training]:
    try:
        tables = tomllib.loads(options.settings.read_text(encoding="utf-8-sig")) if options.settings else {}
        for name, table in tables.items():
            if not (name in MODELS and MODELS[name].neural and isinstance(table, dict)):
                raise BadSettings(f"“{name}” is not the table of a neural model, such as [mmcf]")
        yield Training(options.clusters, settings=tables, checkpoints=settings.home / "checkpoints", progress=progress)
    except (BadSettings, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SegueError("bad_settings", f"{options.settings}: {error}") from error
