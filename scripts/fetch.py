"""Download an open data set, verify it, import it and retrain. Running it again fetches only what is new."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from app.engine import check_model_names
from app.errors import SegueError
from app.fetching.fetch import fetch
from app.fetching.publishers import PUBLISHERS
from app.settings import Settings, load_settings
from app.training.first_run import library_fingerprint
from app.training.train import train, training_turn
from models.bundle import Bundle, UnusableBundle, current_folder
from scripts.console import shown_progress, tell, whole_number
from scripts.main import run_as_module
from scripts.training_options import add_training_arguments, training_from

DEFAULT_DAYS = 7


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", choices=PUBLISHERS, help=", ".join(PUBLISHERS))
    parser.add_argument(
        "--days",
        metavar="N",
        type=whole_number(1, 1000),
        help=f"how many of ListenBrainz's newest days to have, at about 220 MB each (default: {DEFAULT_DAYS})",
    )
    parser.add_argument("--from", dest="mirror", metavar="URL", type=_web_address, help="the folder of a mirror")
    parser.add_argument("--no-train", action="store_true", help="leave the training for later")
    add_training_arguments(parser, "as for `segue train`")


def run(options: Namespace) -> None:
    if options.days and options.source != "listenbrainz":
        raise SegueError("bad_option", f"--days is only for listenbrainz: {options.source} comes whole.")
    check_model_names(options.models or [])
    settings = load_settings()
    with shown_progress() as progress, training_from(options, settings, progress) as training:
        fetch(settings, options.source, options.days or DEFAULT_DAYS, options.mirror, progress, tell)
        if options.no_train:
            return
        with training_turn(settings, progress):
            current = _trained(settings, options.models or [])
            tell(["The models are up to date."] if current else train(settings, options.models, training))


def _trained(settings: Settings, models: list[str]) -> bool:
    """Whether the bundle is of the library as it is now. A run that was cut short may have imported and not trained."""
    if (folder := current_folder(settings.bundles)) is None:
        return False
    try:
        manifest = Bundle(folder).manifest
    except UnusableBundle:
        return False
    return manifest.library == library_fingerprint(settings) and set(models) <= set(manifest.models)


def _web_address(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise ArgumentTypeError("must start with http:// or https://. For files on disk, use `segue import`")
    return text


if __name__ == "__main__":
    run_as_module("fetch")
