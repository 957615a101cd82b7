"""Gathering what readers find into one `Music`, in which each track appears once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from app.intake.limits import MAX_ROWS, too_large
from app.intake.rows import Listing, Music, Row, Skipped, tidy
from models.text import words

Entry = Row | Skipped

HISTORY = "Listening history"
LIBRARY = "Library"

_Key = str | tuple[str, str]


@dataclass(frozen=True)
class Part:
    """One playlist, history or library in an input. Parts of one name count as one."""

    entries: list[Entry]
    name: str = ""
    ordered: bool = True
    totals: bool = False  # `plays` is the track's own play count, which listing it twice does not double


@dataclass
class _Tally:
    row: Row
    plays: int = 0
    listings: dict[str, list[int]] = field(default_factory=dict)  # by playlist: position and plays


def collect(parts: Iterable[Part]) -> Music:
    """Tracks in order of first appearance, with repeats added up in `plays`."""
    tallies: dict[_Key, _Tally] = {}
    skipped: Counter[tuple[str, str, str]] = Counter()
    ordered: dict[str, bool] = {}  # by name, for the parts that hold music
    position = 0
    fold = cache(_folded)
    for part in parts:
        name = tidy(part.name)
        combine = max if part.totals else int.__add__
        for entry in part.entries:
            if isinstance(entry, Skipped):
                skipped[entry.text, entry.reason, name] += entry.count
                continue
            ordered.setdefault(name, part.ordered)
            key = entry.spotify_id or (fold(entry.artist), fold(entry.title or entry.isrc))
            tally = tallies.get(key) or tallies.setdefault(key, _Tally(entry))
            if entry.title and not tally.row.title:
                tally.row = entry
            listing = tally.listings.setdefault(name, [position, 0])
            tally.plays, listing[1] = combine(tally.plays, entry.plays), combine(listing[1], entry.plays)
            position += 1
        if len(tallies) + len(skipped) > MAX_ROWS:
            raise too_large(f"This holds more than {MAX_ROWS:,} different tracks")
    return _music(tallies.values(), skipped, ordered)


def _folded(name: str | None) -> str:
    return " ".join(words(name)) or name if name else ""


def _music(tallies: Iterable[_Tally], skipped: Counter[tuple[str, str, str]], ordered: dict[str, bool]) -> Music:
    names = [name for name in ordered if name]
    numbers = {name: number for number, name in enumerate(names)} if len(names) > 1 else {}
    rows = (
        replace(
            tally.row,
            plays=tally.plays,
            listings=tuple(Listing(numbers[name], *own) for name, own in tally.listings.items() if name in numbers),
        )
        for tally in tallies
    )
    in_order = len(names) <= 1 and all(ordered.values())
    return Music(
        tuple(rows),
        tuple(Skipped(text, reason, count, numbers.get(name)) for (text, reason, name), count in skipped.items()),
        title=names[0] if names and in_order else "",
        ordered=in_order,
        playlists=tuple(numbers),
        loose=tuple(number for name, number in numbers.items() if not ordered[name]),
    )
