"""How long jobs report what they are doing."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the name of the current step, and the share of that step that is done."""


def silent(step: str, done: float) -> None:
    """Report nothing."""
