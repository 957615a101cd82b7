"""Near misses: which small differences between two names are slips, and which make another name."""

import re
import weakref
from bisect import bisect_left

from rapidfuzz import process
from rapidfuzz.distance import OSA

from app.library.names import artist_key, plain_title, title_key
from models.arrays import Texts
from models.text import words

_SHORTEST_TITLE = 5  # one letter turns "Hope" into "Home"
_SHORTEST_ARTIST = 4  # shorter, because the title has to confirm it
_NUMBERS = re.compile(r"\d+")
_NUMERAL = re.compile(r"[ivx]+|[b-z]")
_BRACKETED = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_OTHER_TAKE = re.compile(
    r"\b(?:live|vivo|directo|\w*mix\w*|rmx|edit|vers\w*|ac\w?usti\w*|unplugged|instrumental|demo|karaoke|cover|"
    r"reprise|dub|session\w*|part\w?|pt|interlude|intro|outro|skit|extended|vip|bootleg|flip|rework|remake|recorded|"
    r"stripped|slowed|sped|arr|a ?capp?ella|commentary|take|[ivx]{2,})\b"
)


def near_titles(key: str, keys: list[str]) -> list[str]:
    """Those of `keys` that are one slip from `key`."""
    return _within_a_slip(key, keys) if len(key) >= _SHORTEST_TITLE and _is_alphabetic(key) else []


def same_but_for_a_slip(title: str, other: str) -> bool:
    """Compares whole titles, and so finds a slip in a suffix, such as "Remastred", that keys would have dropped."""
    return OSA.distance("".join(words(title)), "".join(words(other)), score_cutoff=1) <= 1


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
    subtitle = " ".join(_BRACKETED.findall(plain))
    is_name = words(subtitle) and not (_NUMBERS.search(subtitle) or names_another_take(subtitle))
    return title_key(_BRACKETED.sub("", plain)) if is_name else None


def names_another_take(note: str) -> bool:
    return bool(_OTHER_TAKE.search(" ".join(words(note))))


def near_artists(name: str, artist_keys: Texts) -> list[str]:
    """The keys of the artists whose names may be one slip from `name`."""
    key = artist_key(name)
    if len(key) < _SHORTEST_ARTIST or not _is_alphabetic(key):
        return []
    # One slip, even a swap of neighbours, leaves intact either what is before the middle letter or what is after it.
    middle = len(key) // 2
    forwards, backwards = _sorted_keys(artist_keys)
    near = _near(key, middle, forwards) + [k[::-1] for k in _near(key[::-1], len(key) - middle - 1, backwards)]
    first, _, rest = name.partition(" ")
    if rest and OSA.distance(first.lower(), "the") == 1:  # keys leave out "The", but not "Teh"
        near.append(artist_key(rest))
    return [other for other in dict.fromkeys(near) if other != key and _NUMBERS.findall(other) == _NUMBERS.findall(key)]


def _near(key: str, intact: int, keys: list[str]) -> list[str]:
    return _within_a_slip(key, keys[bisect_left(keys, key[:intact]) : bisect_left(keys, key[:intact] + "\U0010ffff")])


def _within_a_slip(key: str, keys: list[str]) -> list[str]:
    return [other for other, _, _ in process.extract(key, keys, scorer=OSA.distance, score_cutoff=1, limit=20)]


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
