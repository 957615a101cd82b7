"""A library with planted tastes, so that tests know what the right answers are.

Each genre has its own artists, title and sound. A playlist keeps to one genre, and leans on a few of its artists.
"""

import csv
import json
from dataclasses import dataclass

import numpy as np

from models.audio import FEATURES

GENRES = ("jazz", "metal", "country", "techno", "workout", "rainy")
ARTISTS_PER_GENRE, SONGS_PER_ARTIST = 14, 10
_WORDS = ("Amber", "Bridge", "Copper", "Dawn", "Ember", "Forest", "Glass", "Harbour", "Island", "Jungle", "Kite")
_WORDS += ("Lantern", "Meadow", "North")


@dataclass(frozen=True)
class Planted:
    genre: str
    artist_number: int
    number: int

    @property
    def artist(self):
        return f"{_WORDS[self.artist_number]} {self.genre.title()} Band"

    @property
    def title(self):
        return f"{_WORDS[self.number]} {_WORDS[self.artist_number]} {self.genre.title()} Song"

    @property
    def id(self):
        return f"{self.genre}{self.artist_number:02}{self.number:02}".ljust(22, "X")

    @property
    def uri(self):
        return f"spotify:track:{self.id}"

    @property
    def line(self):
        return f"{self.artist} - {self.title}"

    @property
    def echo_nest_id(self):
        return f"SO{self.id[:16].upper()}"


def songs_of(genre):
    """Artist by artist, each one's best-known song first."""
    return [Planted(genre, a, n) for a in range(ARTISTS_PER_GENRE) for n in range(SONGS_PER_ARTIST)]


SONGS = [song for genre in GENRES for song in songs_of(genre)]


def hits_of(genre, count):
    return sorted(songs_of(genre), key=lambda song: song.number)[:count]


def lines(songs):
    return "\n".join(song.line for song in songs)


def genre_of(artist):
    return artist.split()[1].lower()


def draw(genre, rng, shortest=12, longest=50):
    songs = songs_of(genre)
    weights = np.outer(rng.lognormal(0, 1.3, ARTISTS_PER_GENRE), 1 / (np.arange(SONGS_PER_ARTIST) + 2)).ravel()
    chosen = rng.choice(len(songs), rng.integers(shortest, longest), replace=False, p=weights / weights.sum())
    return [songs[place] for place in chosen]


def playlists(count=270, titles=True, albums=True, seed=0):
    """In the form of the Million Playlist Dataset. Playlist `pid` has the genre `GENRES[pid % 6]`."""
    rng = np.random.default_rng(seed)

    def entry(position, song):
        album_id = Planted(song.genre, song.artist_number, song.number % 2).id
        album = {"album_uri": f"spotify:album:{album_id}", "album_name": "Album"}
        names = {"track_name": song.title, "artist_name": song.artist, "duration_ms": 180_000}
        return {"pos": position, "track_uri": song.uri, **names, **(album if albums else {})}

    return [
        {"pid": pid, "tracks": [entry(*each) for each in enumerate(draw(genre, rng))]}
        | ({"name": genre} if titles else {})
        for pid in range(count)
        for genre in [GENRES[pid % len(GENRES)]]
    ]


def write_slice(path, content):
    path.write_text(json.dumps({"info": {"slice": "0-999"}, "playlists": content}))
    return path


def write_features(path):
    """Genres differ in sound, energy rising from jazz's 0.1. Odd songs are from 1995, and every third is explicit."""
    rng = np.random.default_rng(1)
    centres = dict(zip(GENRES, rng.uniform(0.15, 0.85, (len(GENRES), 7)), strict=True))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["id", "name", "artist", "year", "explicit", *FEATURES])
        writer.writeheader()
        for song in SONGS:
            shares = ("danceability", "speechiness", "acousticness", "instrumentalness", "liveness", "valence", "tempo")
            row = dict(zip(shares, (centres[song.genre] + rng.normal(0, 0.03, 7)).clip(0, 1), strict=True))
            row |= {
                "tempo": 60 + 120 * row["tempo"],
                "energy": 0.1 + 0.15 * GENRES.index(song.genre) + 0.005 * song.number,
            }
            row |= {"loudness": -20 + 15 * row["energy"], "duration_ms": 180_000, "key": rng.integers(12), "mode": 1}
            row |= {"year": 1995 if song.number % 2 else 2015, "explicit": song.number % 3 == 0, "time_signature": 4}
            writer.writerow(row | {"id": song.id, "name": song.title, "artist": song.artist})
    return path


def write_plays(folder, listeners=60):
    """Taste Profile files. The listener `fan-GENRE-N` plays that genre, and a song that has no name."""
    rng = np.random.default_rng(2)
    rows = []
    for number in range(listeners):
        genre, keenness = GENRES[number % len(GENRES)], rng.uniform(1, 10)
        heard = [song.echo_nest_id for song in draw(genre, rng, 22, 40)] + [f"SOUNNAMED{genre.upper():X<9}"]
        rows += [f"fan-{genre}-{number // len(GENRES)}\t{song}\t{1 + rng.poisson(keenness)}\n" for song in heard]
    (folder / "triplets.txt").write_text("".join(rows))
    names = "".join(f"{song.echo_nest_id},{song.title},{song.artist}\n" for song in SONGS)
    (folder / "songs.csv").write_text(f"song_id,title,artist_name\n{names}")
    return [folder / "triplets.txt", folder / "songs.csv"]
