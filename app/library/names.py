"""The one normaliser that decides when two names mean the same artist or song."""

import re

from models.text import words

_GUESTS = r"(?:feat\b\.?|ft\b\.?|featuring\b)"
_FEATURING = re.compile(rf"\s+{_GUESTS}\s.*?(?=\s[-–—]\s|\s*[(\[]|$)", re.IGNORECASE)
_ARTIST_GUESTS = re.compile(rf"\s[(\[]?{_GUESTS}\s.*", re.IGNORECASE)
_SUFFIX = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]|\s[-‐‑–—−]\s((?:(?!\s[-‐‑–—−]\s)[^()\[\]])*)")
# Most titles have neither, and these quick looks spare them the patterns above.
_SUFFIX_MARK = re.compile(r"[(\[\-‐‑–—−]")
_GUEST_MARK = re.compile(r"[fF](?:[tT]|[eE][aA][tT])")
# A suffix made only of these words names another release of the same recording.
_SAME_RECORDING = re.compile(
    r"(?:(?:\d{4}|re ?master\w*|digital(?:ly)?|version|edition|edit|edited|radio|single|album|lp|original|main|mix|"
    r"mono|stereo|explicit|clean|dirty|bonus|track|deluxe|anniversary|\d+th|\d+ ?bit)(?: |$))+"
    r"|(?:feat|ft|featuring|from|prod|produced by) .*"
)
_WITH_GUEST = re.compile(r"with (?!(?:you|me|my|your|love|a|an|the|or|us|it|him|her)\b).*")


def artist_key(artist: str) -> str:
    """The same for every spelling of one artist, and never empty unless the name is."""
    parts = words(_ARTIST_GUESTS.sub("", artist).replace("$", "s").replace(" + ", " and "))
    if len(parts) > 1 and parts[0] == "the":
        parts = parts[1:]
    return "".join(parts) or artist.strip().casefold()


def title_key(title: str) -> str:
    """The same for every release of one recording. Live takes and remixes keep their suffix."""
    return "".join(words(plain_title(title))) or title.strip().casefold()


def plain_title(title: str) -> str:
    """`title` without guests, and without suffixes such as "Remastered 2011"."""
    plain = _SUFFIX.sub(_unless_same_recording, title) if _SUFFIX_MARK.search(title) else title
    return (_FEATURING.sub("", plain) if _GUEST_MARK.search(plain) else plain).strip() or title


def song_key(artist: str, title: str) -> str:
    return f"{artist_key(artist)}\t{title_key(title)}"


def _unless_same_recording(suffix: re.Match[str]) -> str:
    said = " ".join(words(suffix[1] or suffix[2] or ""))
    same = _SAME_RECORDING.fullmatch(said) or _WITH_GUEST.fullmatch(said)
    return "" if same and suffix.start() else suffix[0]
