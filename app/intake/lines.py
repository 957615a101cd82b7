"""The ways in which one line of free text can name an artist and a title."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from app.intake.rows import Row


class Style(Enum):
    ARTIST_FIRST = auto()
    TITLE_FIRST = auto()
    BY = auto()


class Reading(NamedTuple):
    artist: str
    title: str
    style: Style


DASHES = "-‐‑‒–—―−－|•·~"
DASH = re.compile(rf" (?:[{DASHES}]|--) | ?[—―] ?| –|– ")
LENGTH = re.compile(r"\d{1,2}(?::\d\d){1,2}")
_BULLET = r"(?:[-–—*+>] (?:\[[ xX]?\] )?|[•·▪●◦‣☐☑✓✔✅♪♫🎵🎶🎧]\ufe0f? ?)"
# A number needs its punctuation, so that "21 Savage" keeps its own.
_NUMBER = r"[#(\[]?\d{1,5}(?:[-.)\]:] |[.)](?=[^\W\d])|(?:、|\ufe0f?\u20e3) ?)|#\d+ |[A-D]\d\. |w/ "
# A bullet, a number, a place on a record or in a mix, or a time stamp.
MARKER = re.compile(rf"(?:{_BULLET}|{_NUMBER}|\[?\d+(?::\d\d)+(?: [AP]M)?\]? )(?:[-–—] )?")

_BY = re.compile(r",? by(?= (?!(?:me|you|(?:my|your) ?(?:self|side))$))", re.IGNORECASE)
_QUOTED_TITLE = re.compile(r"(.+?),? [\"“„«](.+)[\"”“»]|(.+?) ?[「『](.+)[」』]")
_GAP = re.compile(r"[\s,;:/_–－-]+")
_BREAK = re.compile(rf"{DASH.pattern}|: | by | \[|\] ?| \(\d{{4}}\)| \(?{LENGTH.pattern}\)?(?!\S)", re.IGNORECASE)
_QUOTED = re.compile(r"[\"“„«]([^\"“”„«»]+)[\"”“»]|‘(.+)’")
_MOST_SPLITS = 12
_MOST_PIECES = 6


def row_from_line(line: str) -> Row:
    """The likeliest reading, as far as it can be told without the library. With no separator, an artist."""
    first = next(iter(readings(line)), None)
    return Row(first.artist, first.title, line=line) if first else Row(line, line=line)


@lru_cache(maxsize=1024)  # reading and matching each ask several times about one line
def readings(line: str) -> tuple[Reading, ...]:
    """The readings that the line's own separators suggest, likeliest first."""
    dashes = _splits(DASH, line)
    found = [Reading(left, _unquoted(right), Style.ARTIST_FIRST) for left, right in dashes]
    found += [Reading(right, _unquoted(left), Style.TITLE_FIRST) for left, right in reversed(dashes)]
    if " by " in line.lower():
        found += [Reading(right, _unquoted(left), Style.BY) for left, right in reversed(_splits(_BY, line))]
    if not dashes and (quoted := _QUOTED_TITLE.fullmatch(line)):
        found.append(Reading(quoted[1] or quoted[3], quoted[2] or quoted[4], Style.ARTIST_FIRST))
    return tuple(found)


def guesses(line: str) -> Iterator[Reading]:
    """A reading for every gap between words. Only finding the very song makes one of these believable."""
    for left, right in _splits(_GAP, line):
        yield Reading(left, right, Style.ARTIST_FIRST)
        yield Reading(right, left, Style.TITLE_FIRST)


def pieces(line: str) -> list[str]:
    """The parts of a line that may hold more than an artist and a title: an album, a year, a label or a remark."""
    found = [piece.strip() for piece in _BREAK.split(without_marker(line))]
    return list(filter(None, found)) if len(found) <= _MOST_PIECES else []


def without_marker(line: str) -> str:
    marker = MARKER.match(line)
    return line[marker.end() :] or line if marker else line


def _splits(separator: re.Pattern[str], line: str) -> list[tuple[str, str]]:
    sides = [(line[: found.start()].strip(), line[found.end() :].strip()) for found in separator.finditer(line)]
    return [(left, right) for left, right in sides if left and right][:_MOST_SPLITS]


def _unquoted(title: str) -> str:
    quoted = _QUOTED.fullmatch(title)
    return (quoted[1] or quoted[2]).strip() or title if quoted else title
