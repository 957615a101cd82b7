"""Near misses: which small differences between two names are slips, and which make another name."""

import re
import weakref
from bisect import bisect_left

from rapidfuzz import process
from rapidfuzz.distance import OSA

from app.library.names import plain_title, title_key
from models.arrays import Texts
from models.text import words

_SHORTEST = 4  # one letter changes a shorter name into another
_TWO_SLIPS_FROM = 16
_NUMBERS = re.compile(r"\d+")
_NUMERAL = re.compile(r"[ivx]+|[b-z]")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]|\s[-–—]\s.*")
_OTHER_TAKE = re.compile(
    r"\d|\b(?:live|vivo|\w*mix\w*|rmx|edit|version|acoustic\w*|unplugged|instrumental|demo|karaoke|cover|reprise|dub|"
    r"session\w*|part|pt|interlude|intro|outro|skit|extended|vip|bootleg|flip|rework|remake|recorded|stripped|slowed|"
    r"sped|a ?capp?ella|commentary|take|[ivx]+)\b"
)


def near_titles(key: str, keys: list[str]) -> list[int]:
    """The places in `keys` that are within a slip or two of `key`, nearest first."""
    if len(key) < _SHORTEST or not _is_alphabetic(key):
        return []
    slips = 1 + (len(key) >= _TWO_SLIPS_FROM)
    return [place for _, _, place in process.extract(key, keys, scorer=OSA.distance, score_cutoff=slips, limit=5)]


def same_numbering(title: str, other: str) -> bool:
    """False for "Part I" and "Part II", or "No. 4" and "No. 5", however alike they look."""
    mine, theirs = (words(plain_title(text)) for text in (title, other))
    if _NUMBERS.findall("".join(mine)) != _NUMBERS.findall("".join(theirs)):
        return False
    differing = set(mine) ^ set(theirs)
    return not differing or not all(map(_NUMERAL.fullmatch, differing))


def short_key(title: str) -> str | None:
    """The key of "Sweet Dreams (Are Made of This)" without its subtitle. None if it has none, or names another take."""
    plain = plain_title(title)
    asides = " ".join(words(" ".join(_ASIDE.findall(plain))))
    short = _ASIDE.sub("", plain).strip()
    return title_key(short) if asides and short and not _OTHER_TAKE.search(asides) else None


def near_artists(key: str, artist_keys: Texts) -> list[str]:
    """The keys that are one slip from `key`."""
    if len(key) < _SHORTEST or not _is_alphabetic(key):
        return []
    # One slip, even a swap of neighbours, leaves intact either what is before the middle letter or what is after it.
    middle = len(key) // 2
    forwards, backwards = _sorted_keys(artist_keys)
    near = _near(key, middle, forwards) + [k[::-1] for k in _near(key[::-1], len(key) - middle - 1, backwards)]
    return [other for other in dict.fromkeys(near) if _NUMBERS.findall(other) == _NUMBERS.findall(key)]


def _near(key: str, intact: int, keys: list[str]) -> list[str]:
    alike = keys[bisect_left(keys, key[:intact]) : bisect_left(keys, key[:intact] + "\U0010ffff")]
    return [other for other, _, _ in process.extract(key, alike, scorer=OSA.distance, score_cutoff=1, limit=20)]


def _is_alphabetic(key: str) -> bool:
    """False for Chinese, Japanese and Korean, where one character is a syllable or a word."""
    return max(key) < "\u2e80"


_SORTED_KEYS: dict[int, tuple[list[str], list[str]]] = {}


def _sorted_keys(artist_keys: Texts) -> tuple[list[str], list[str]]:
    """The keys, and the keys spelt backwards. Sorted on first use and kept for as long as their catalog is."""
    if id(artist_keys) not in _SORTED_KEYS:
        keys = [key for key in artist_keys if not key.startswith("\t")]
        _SORTED_KEYS[id(artist_keys)] = sorted(keys), sorted(key[::-1] for key in keys)
        weakref.finalize(artist_keys, _SORTED_KEYS.pop, id(artist_keys), None)
    return _SORTED_KEYS[id(artist_keys)]
