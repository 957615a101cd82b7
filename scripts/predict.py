"""Answer a challenge set with each playlist's top 500 tracks, as a submission to the RecSys Challenge 2018."""

import csv
import gzip
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from app.recommending.challenge import read_challenge, submission_lines
from app.settings import load_settings
from app.training.first_run import ready_engine
from models.parallel import CLUSTER_HELP, workers_at
from scripts.console import check_folder_of, shown_progress
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("challenge_set", metavar="CHALLENGE_SET", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="SUBMISSION", type=Path, required=True, help="gzipped if it ends in .gz"
    )
    parser.add_argument("--model")
    parser.add_argument("--team", default="Segue", help="for the submission's first line")
    parser.add_argument("--email", default="segue@example.org", help="likewise")
    parser.add_argument("--cluster", metavar="ADDRESS", help=CLUSTER_HELP)


def run(options: Namespace) -> None:
    check_folder_of(options.output)
    playlists = read_challenge(options.challenge_set)
    with workers_at(options.cluster) as spread, shown_progress() as progress:
        engine = ready_engine(load_settings(), progress)
        lines = submission_lines(playlists, engine, options.model or engine.models[0], spread, progress)
    opener: Callable[..., Any] = partial(gzip.open, compresslevel=1) if options.output.suffix == ".gz" else open
    with opener(options.output, "wt", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(["team_info", options.team, options.email])
        file.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    run_as_module("predict")
