"""How well and how fast typed names find their songs: python -m benchmarks.matching HOME

Songs are drawn from a trained home, changed as listeners and exporters change them, and given as lines. An absent
song is one that is hidden from the catalog while its artist's other songs stay: the likeliest wrong matches.
"""

import argparse
import random
import re
import string
import time
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.engine import Engines
from app.intake.lines import row_from_line
from app.intake.matching import match
from app.intake.rows import Music, one_line
from app.library.catalog import Catalog, Named
from app.settings import Settings
from models.arrays import Lookup, Texts

Change = Callable[[str, str, random.Random], str | None]  # a line, or None if the change does not apply to the song

GUESTS = ("Rihanna", "Tyler, The Creator", "Sia", "Ty Dolla $ign")
REMASTERS = (" - Remastered 2011", " - 2009 Remaster", " (Remastered)", " [2015 Remastered Version]")
LOOK_ALIKES = str.maketrans({"'": "’", "’": "'", "-": "–", "–": "-", '"': "”"})


def respelt(change: Callable[[str], str]) -> Change:
    def apply(artist: str, title: str, rng: random.Random) -> str | None:
        names = change(artist), change(title)
        return " - ".join(names) if names != (artist, title) else None

    return apply


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def with_typo(text: str, rng: random.Random) -> str | None:
    """One letter dropped, added, replaced or swapped, anywhere in a name of at least five letters."""
    letters = [place for place, letter in enumerate(text) if letter in string.ascii_letters]
    if len(letters) < 5:
        return None
    at, letter = rng.choice(letters[:-1]), rng.choice(string.ascii_lowercase)
    swapped = text[at + 1] + text[at] if text[at + 1].isalpha() else text[at + 1]
    return (
        text[:at]
        + rng.choice([text[at + 1], letter + text[at : at + 2], letter + text[at + 1], swapped])
        + text[at + 2 :]
    )


def without_suffix(text: str) -> str:
    return re.sub(r" \(feat\.[^()]*\)| - (?:\d{4} )?Remaster(?:ed)?(?: \d{4})?$", "", text)


CHANGES: dict[str, Change] = {
    "unchanged": lambda artist, title, rng: f"{artist} - {title}",
    "letter case": lambda artist, title, rng: rng.choice([str.lower, str.upper])(f"{artist} - {title}"),
    "remaster suffix added": lambda artist, title, rng: f"{artist} - {title}{rng.choice(REMASTERS)}",
    "suffix dropped": respelt(without_suffix),
    "feat. in the title": lambda artist, title, rng: f"{artist} - {title} (feat. {rng.choice(GUESTS)})",
    "feat. in the artist": lambda artist, title, rng: f"{artist} ft. {rng.choice(GUESTS)} - {title}",
    "second artist": lambda artist, title, rng: (
        f"{artist}{rng.choice([', ', ' & ', ';'])}{rng.choice(GUESTS)} - {title}"
    ),
    "accents dropped": respelt(without_accents),
    "look-alike dashes and quotes": respelt(lambda text: text.translate(LOOK_ALIKES)),
    "& and and": respelt(lambda text: re.sub(r"(?i) (&|and) ", lambda m: " and " if m[1] == "&" else " & ", text)),
    "Title - Artist": lambda artist, title, rng: f"{title} - {artist}",
    "Title by Artist": lambda artist, title, rng: f"{title} by {artist}",
    "typo in the title": lambda artist, title, rng: (typo := with_typo(title, rng)) and f"{artist} - {typo}",
    "typo in the artist": lambda artist, title, rng: (typo := with_typo(artist, rng)) and f"{typo} - {title}",
    "comma in the artist": lambda artist, title, rng: f"{artist} - {title}" if "," in artist else None,
    "other scripts": lambda artist, title, rng: (
        f"{artist} - {title}" if re.search("[\u0370-\u1dff\u2e80-\ud7ff]", title) else None
    ),
}


def changed(songs: list[tuple[int, Named]], change: Change, count: int, rng: random.Random) -> dict[str, int]:
    """Up to `count` lines, each with the song that it means."""
    lines: dict[str, int] = {}
    for song, named in songs:
        if line := change(named.artist, named.title, rng):
            lines[line] = song
            if len(lines) == count:
                break
    return lines


def hiding(catalog: Catalog, songs: list[int], title_keys: list[str]) -> Catalog:
    hidden = np.isin(catalog.data.track_song, songs)
    kept = ~hidden[catalog.track_by_song.positions]
    return replace(
        catalog,
        title_keys=Texts.of("" if gone else key for key, gone in zip(title_keys, hidden.tolist(), strict=True)),
        track_by_song=Lookup(catalog.track_by_song.digests[kept], catalog.track_by_song.positions[kept]),
    )


def songs_found(lines: list[str], catalog: Catalog) -> list[int]:
    """The song matched to each line, or -1."""
    rows = tuple(row_from_line(one_line(line)) for line in lines)
    return [catalog.data.track_song[row.track] if row.track >= 0 else -1 for row in match(Music(rows), catalog).rows]


def seconds_to_match(lines: list[str], catalog: Catalog) -> float:
    started = time.process_time()
    songs_found(lines, catalog)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--songs", type=int, default=1000, help="for each change")
    arguments = parser.parse_args()
    settings = Settings(home=arguments.home)
    catalog, rng = Engines(settings).current().catalog, random.Random(0)
    tracks = catalog.song_tracks.tolist()
    songs = [(song, catalog.named(track)) for song, track in enumerate(tracks) if catalog.data.named[track]]
    title_keys = list(catalog.title_keys)

    print("| Change | Songs | Known songs found | Absent songs matched |\n|---|--:|--:|--:|")
    totals = np.zeros(3, int)
    everything: list[tuple[str, int]] = []
    for name, change in CHANGES.items():
        rng.shuffle(songs)
        lines = changed(songs, change, arguments.songs, rng)
        found = np.equal(songs_found(list(lines), catalog), list(lines.values())).sum()
        wrong = np.greater_equal(songs_found(list(lines), hiding(catalog, list(lines.values()), title_keys)), 0).sum()
        totals += len(lines), found, wrong
        everything += lines.items()
        if lines:
            print(f"| {name} | {len(lines):,} | {found / len(lines):.1%} | {wrong / len(lines):.1%} |")
    print(f"| **all** | {totals[0]:,} | {totals[1] / totals[0]:.2%} | {totals[2] / totals[0]:.2%} |\n")

    mixed = dict(rng.sample(everything, min(1000, len(everything))))
    fresh = Engines(settings).current().catalog
    absent = hiding(fresh, list(mixed.values()), title_keys)
    strangers = [f"{song.title} - {song.artist[::-1]}" for _, song in songs[: len(mixed)]]
    for label, names, library in (
        ("known songs, first call on a bundle", list(mixed), fresh),
        ("known songs", list(mixed), fresh),
        ("absent songs", list(mixed), absent),
        ("unknown artists", strangers, fresh),
    ):
        print(f"{len(names):,} {label}: {seconds_to_match(names, library):.2f} s of CPU")


if __name__ == "__main__":
    main()
