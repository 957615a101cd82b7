"""The `segue` command. Only the chosen subcommand is imported, so that `--help` answers at once."""

import argparse
import sys
from importlib import import_module

from app.errors import SegueError

COMMANDS = {
    "serve": "run the site",
    "import": "add data sets to the library",
    "fetch": "download an open data set, import it and retrain",
    "sources": "list or remove the library's sources",
    "train": "train the models on the library",
    "recommend": "continue a playlist",
    "group": "make one playlist for several people",
    "read": "show how an input is read and matched",
    "evaluate": "score the models on held-out playlists",
    "predict": "answer a challenge set",
    "parties": "list parties with their host links",
    "status": "show the library, the bundle and the set-up",
    "backup": "write the library and the site's state to one file",
    "restore": "read a backup back in",
}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(prog="segue", description="A self-hosted music recommender.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if arguments[:1] == [name]:
            module = import_module(f"scripts.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except BrokenPipeError:
        sys.stdout = None  # or Python would complain again when it flushes
        return 1
    except (SegueError, OSError) as error:
        print(f"segue: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def run_as_module(name: str) -> None:
    """For `python -m scripts.NAME`."""
    sys.exit(main([name, *sys.argv[1:]]))
