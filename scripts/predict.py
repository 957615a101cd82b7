"""Answer a challenge set with each playlist's top 500 tracks, as a submission to the RecSys Challenge 2018."""

import csv
import gzip
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from app.recommending.challenge import read_challenge, submission_row
from app.settings import load_settings
from app.training.first_run import ready_engine
from scripts.console import shown_progress
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("challenge_set", metavar="CHALLENGE_SET", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="SUBMISSION", type=Path, required=True, help="gzipped if it ends in .gz"
    )
    parser.add_argument("--model")
    parser.add_argument("--team", default="Segue", help="for the submission's first line")
    parser.add_argument("--email", default="segue@example.org", help="likewise")


def run(options: Namespace) -> None:
    playlists = read_challenge(options.challenge_set)
    with shown_progress() as progress:
        engine = ready_engine(load_settings(), progress)
        rows = [["team_info", options.team, options.email]]
        with threadpool_limits(1):
            for done, playlist in enumerate(playlists):
                progress("Answering", done / len(playlists))
                rows.append(submission_row(playlist, engine, options.model or engine.models[0]))
    opener = partial(gzip.open, compresslevel=1) if options.output.suffix == ".gz" else open
    with opener(options.output, "wt", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    run_as_module("predict")
