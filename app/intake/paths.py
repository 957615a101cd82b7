"""What the path of an audio file says about its song. Only names are kept, never the path."""

import re
from functools import lru_cache
from urllib.parse import unquote

from app.intake.lines import DASH, row_from_line
from app.intake.rows import Row, tidy

AUDIO = r"\.(?:mp3|m4[abp]|mp4|flac|og[ga]|opus|wav|aiff?|aac|wma|alac|ape|wv|webm)"
EXTENSION = re.compile(rf"{AUDIO}$", re.IGNORECASE)

_VIDEO_ID = re.compile(r" \[[\w-]{11}\]$")  # which yt-dlp adds
# "03 ", "1-03 ", "103 " or "3. ", but not the number in "50 Cent - ...".
_TRACK_NUMBER = re.compile(r"(?:\d\d?-\d\d|0\d|\d{1,3}(?=\.| - )|(?:[1-4][01]\d|\d\d)(?!.* - ))(?:\. ?| - |[ _])(?=.)")
_ALBUM_AND_NUMBER = re.compile(r"(?<= - ).+ - (?:\d\d - |0\d )|(?<= - )0\d - ")  # after the artist
_WITHOUT_SPACES = re.compile(r"\d{2,3}-(\w+)-(\w[^ ]*)")  # "03-daft_punk-digital_love"
_REMASTER = re.compile(r" - (?:\d{4} )?(?:Digital )?[Rr]emaster.*")
_DISC = re.compile(r"(?:cd|dis[ck]) ?\d+", re.IGNORECASE)
_NOT_ARTISTS = {"", ".", "..", "music", "downloads", "compilations", "various artists", "unknown artist"}
_HOMES = {"users", "home"}


def row_from_path(location: str) -> Row | None:
    """Reads "Artist - Title.mp3", and "Artist/Album/03 Title.mp3" as music libraries file it."""
    extension = EXTENSION.search(location)
    if not extension:
        return None
    path = location[: extension.start()]
    path = unquote(path) if "://" in path or "%20" in path else path
    folder, _, name = _VIDEO_ID.sub("", path).replace("\\", "/").rpartition("/")
    if joined := _WITHOUT_SPACES.fullmatch(name):
        name = f"{joined[1]} - {joined[2]}".replace("_", " ")
    name = tidy(name if " " in name else name.replace("_", " "))
    # The dash in "Title - Remastered 2011" does not follow an artist.
    remaster = _REMASTER.search(name)
    name, suffix = (name[: remaster.start()], remaster[0]) if remaster else (name, "")
    number = _TRACK_NUMBER.match(name)
    name = name[number.end() :] if number else name
    if DASH.search(name):
        return row_from_line(_ALBUM_AND_NUMBER.sub("", name, count=1) + suffix)
    return Row(_artist_in(folder, bool(number)), name + suffix) if name else None


@lru_cache(maxsize=256)  # an album's tracks share a folder
def _artist_in(path: str, numbered: bool) -> str | None:
    """Only a track number, or "Music" above an artist and an album, shows that the folders are not someone's own."""
    folders = [folder for folder in path.split("/") if not _DISC.fullmatch(folder)]
    lowered = [folder.lower() for folder in folders]
    if not numbered and lowered[-3:-2] != ["music"]:
        return None
    for place in range(max(len(folders) - 2, 0), len(folders)):
        is_private = not _HOMES.isdisjoint(lowered[max(place - 1, 0) : place + 1])
        if not (is_private or lowered[place] in _NOT_ARTISTS or ":" in folders[place]):
            return tidy(folders[place].partition(" - ")[0]) or None  # the folder may be "Artist - Album"
    return None
