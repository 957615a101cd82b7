"""What commands print: results on standard output, and everything else on standard error."""

import json
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.errors import SegueError
from models.progress import Progress

if TYPE_CHECKING:
    from app.recommending.grouping import GroupResult
    from app.recommending.results import Result


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line for each step and each quarter of it."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich import progress as bars  # slow to import
    from rich.console import Console

    columns = (bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.BarColumn())
    with bars.Progress(*columns, bars.TimeElapsedColumn(), console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda step, done: bar.update(task, description=step, completed=min(done, 0.999), visible=True)


def _logged_progress() -> Progress:
    latest = ("", 0)

    def progress(step: str, done: float) -> None:
        nonlocal latest
        if (reached := (step, int(done * 4))) != latest and (step != latest[0] or reached[1] > latest[1]):
            tell([f"{step}: {done:.0%}" if reached[1] else step])
            latest = reached

    return progress


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return parse


def check_folder_of(output: Path) -> None:
    """Before the work, which may take minutes."""
    if not output.parent.is_dir():
        raise SegueError("no_such_folder", f"There is no folder called {output.parent}.")


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_result(result: "Result | GroupResult", output_format: str) -> None:
    if output_format == "json":
        print_json(result.as_json())
        return
    tell(result.notices)
    if output_format == "csv":
        from app.exports import FORMATS

        sys.stdout.buffer.write(FORMATS["csv"].write("", [pick.track for pick in result.picks]))
        return
    for number, pick in enumerate(result.picks, 1):
        print(f"{number}. {pick.track.artist} - {pick.track.title}\n   {pick.because}")
        if pick.ranks:
            print(f"   Each member's rank: {', '.join(map(str, pick.ranks))}")
        if pick.track.uri:
            print(f"   {pick.track.uri}")
