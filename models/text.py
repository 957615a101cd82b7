"""Folding text for comparison, and hashing it so that it can live in arrays."""

import re
import unicodedata
from hashlib import blake2b

# Accents are dropped from Latin, Greek and Cyrillic only: in other scripts a mark makes another letter.
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_VARIATION_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))
_APOSTROPHES = dict.fromkeys(map(ord, "'’‘`´ʼ"))
_SPELLINGS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"})
_TABLE = _ACCENTS | _VARIATION_SELECTORS | _SPELLINGS
_ASCII_WORD = re.compile(r"[a-z0-9]+")


def words(text: str) -> list[str]:
    """The words of `text` in any script, without case, accents or punctuation."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower().replace("'", "").replace("`", "").replace("&", " and "))
    plain = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold().translate(_TABLE)
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in plain.replace("&", " and "))
    return unicodedata.normalize("NFC", "".join(kept)).split()


def digest(text: str) -> int:
    """A signed 64-bit hash that is the same in every process."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
