"""Songs copied from a player's web page, where the title, the artist and the rest each land on a line of their own."""

from itertools import groupby
from statistics import mode

from app.intake.lines import DASH, LENGTH
from app.intake.links import links_in
from app.library.catalog import Catalog
from app.library.names import plain_title, song_key

_BADGES = {"E", "Explicit", "🅴"}
_SONGS_JUDGED = 50
_MOST_LINES = 12  # for one song


def stacked_songs(lines: list[str], catalog: Catalog) -> list[tuple[str, str]]:
    """Each song's artist and title, or nothing if `lines` are not of this kind."""
    songs = _between_lengths(lines) or _in_pairs(lines, catalog)
    judged = songs[:_SONGS_JUDGED]
    whole = sum(bool(DASH.search(plain_title(title)) or links_in(title)) for _, title in judged)
    return songs if 2 * whole < len(judged) else []  # lines that name a song in full are read one by one


def _between_lengths(lines: list[str]) -> list[tuple[str, str]]:
    """For pages that give each song's number perhaps, then its title and artist, and end with its length."""
    groups = groupby((line for line in lines if line not in _BADGES), lambda line: bool(LENGTH.fullmatch(line)))
    records = [list(group) for is_length, group in groups if not is_length]
    if len(records) < 2:
        return []
    usual = mode(map(len, records[1:]))
    # The page's headings come before the first song, and its footer may follow the last.
    first = records[0]
    records[0] = first[first.index("1") :] if "1" in first else first[-usual:]
    if len(records[-1]) > usual and not LENGTH.fullmatch(lines[-1]):
        records.pop()
    numbered = 2 * sum(record[0].isdecimal() for record in records) > len(records)
    records = [record[1:] if numbered and record[0].isdecimal() else record for record in records]
    songs = [(record[1], record[0]) for record in records if len(record) > 1]
    return songs if usual <= _MOST_LINES and len(songs) > max(1, len(records) / 2) else []


def _in_pairs(lines: list[str], catalog: Catalog) -> list[tuple[str, str]]:
    """For titles and artists by turns. One known song proves nothing: Taylor Swift has one called "Tim McGraw"."""
    if len(lines) % 2:
        return []
    for artists, titles in ((lines[1::2], lines[::2]), (lines[::2], lines[1::2])):
        tracks = catalog.track_by_song.find(map(song_key, artists[:_SONGS_JUDGED], titles))
        if (tracks >= 0).sum() >= max(2, len(tracks) / 3):
            return list(zip(artists, titles, strict=True))
    return []
