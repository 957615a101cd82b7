"""Rows become seeds: by id, then ISRC, then artist and title, then artist alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
from msgspec.structs import replace

from app.intake import credits
from app.intake.finding import VIDEO_NOTE, Finder
from app.intake.lines import Reading, Style, guesses, pieces, readings
from app.intake.rows import Music, Row
from app.library.catalog import Catalog, Named
from app.library.names import artist_key, song_key
from models.arrays import Floats, Ints, pick
from models.audio import FEATURES
from models.dataset import Query

By = Literal["id", "isrc", "name", "artist"]

_SHORTEST_MISSPELT_ARTIST = 6  # with no title to confirm it
_WELL_KNOWN = 20  # listings
_ROWS_JUDGED = 50


@dataclass(frozen=True)
class RowMatch:
    row: Row  # with only its lead artist, and with artist and title the right way round
    by: By | None = None
    named: Named | None = None  # what it matched; for "artist", the title is empty
    track: int = -1
    artist: int = -1
    album: int = -1


@dataclass(frozen=True)
class Matched:
    rows: tuple[RowMatch, ...]  # one for each row of the music, in order
    query: Query
    seed_rows: Ints  # (seeds,) each seed's place in `rows`
    own_songs: Ints  # every song that a row names, by id or by name

    @property
    def recognised(self) -> int:
        return sum(row.track >= 0 for row in self.rows)

    @property
    def artist_only(self) -> int:
        return sum(row.by == "artist" for row in self.rows)

    @property
    def not_found(self) -> int:
        return sum(row.by is None for row in self.rows)


def match(music: Music, catalog: Catalog) -> Matched:
    rows = music.rows
    by_id = catalog.track_by_id.find(row.spotify_id or "" for row in rows)
    by_isrc = catalog.track_by_isrc.find(row.isrc or "" for row in rows)
    by_name = catalog.track_by_song.find(song_key(r.artist, r.title) if r.artist and r.title else "" for r in rows)
    matcher = _Matcher(catalog)
    certain = [
        matcher.certain(*each) for each in zip(rows, by_id.tolist(), by_isrc.tolist(), by_name.tolist(), strict=True)
    ]
    says_more = matcher.says_more(row for row, found in zip(rows, certain, strict=True) if not found)
    matches = tuple(found or matcher.likely(row, says_more) for row, found in zip(rows, certain, strict=True))

    tracks, artists, albums = np.array([(m.track, m.artist, m.album) for m in matches], np.int32).reshape(-1, 3).T
    audio = _audio(rows, tracks, catalog)
    weights = 1 + np.log(np.array([max(row.plays, 1) for row in rows], np.float32))
    seed_rows = np.flatnonzero((artists >= 0) | ~np.isnan(audio[:, 0])).astype(np.int32)
    query = Query(tracks, artists, albums, weights, audio, music.title, music.ordered).take(seed_rows)
    own = np.concatenate([tracks, by_isrc, by_name])
    return Matched(matches, query, seed_rows, np.unique(catalog.data.track_song[own[own >= 0]]))


class _Matcher:
    """Matches one input's rows. The certain ones go first, and show which way round its lines are written."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._finder = Finder(catalog)
        self._styles: Counter[Style] = Counter()

    def certain(self, row: Row, by_id: int, by_isrc: int, by_name: int) -> RowMatch | None:
        if by_id >= 0 or by_isrc >= 0:
            track = by_id if by_id >= 0 else by_isrc
            return self._track(self._led_by(row, self._catalog.artists[track]), "id" if by_id >= 0 else "isrc", track)
        for number, reading in enumerate(_readings(row)):
            if number == 0 and by_name >= 0:
                track, lead = by_name, credits.without_guests(reading.artist)
            elif found := self._finder.song(reading.artist, reading.title):
                track, lead = found.position, credits.without_guests(found.lead)
            else:
                continue
            self._styles[reading.style] += 1
            return self._track(replace(row, artist=lead, title=reading.title), "name", track)
        return None

    def likely(self, row: Row, says_more: bool) -> RowMatch:
        if not row.artist:
            return RowMatch(row)
        if not row.title:
            return self._lone_name(row, row.artist)
        options = sorted(_readings(row), key=lambda reading: -self._styles[reading.style])
        # Many titles are also some band's name, so only the list's own way round can be trusted for an artist alone.
        trusted = [option for option in options if self._styles[option.style] == self._styles[options[0].style]]
        known = [(found, option) for option in trusted if (found := self._finder.artist(option.artist, row.joined))]
        if not self._styles:  # nothing shows the order, so the usual one yields only to a well-known name
            listings = self._catalog.artist_listings
            known = [(f, o) for f, o in known if o.style != Style.TITLE_FIRST or listings[f.position] >= _WELL_KNOWN]
        for reading in trusted if known else options:
            if found := self._finder.near_song(reading.artist, reading.title, row.joined):
                return self._track(replace(row, artist=found.lead, title=reading.title), "name", found.position)
        if says_more and (among := self._finder.song_among(_pieces(row))):
            found, title = among
            row = replace(row, artist=credits.without_guests(found.lead), title=title)
            return self._track(row, "name", found.position)
        if known:
            found, reading = max(known, key=lambda pair: self._catalog.artist_listings[pair[0].position])
            lead = credits.without_guests(found.lead)
            return self._artist(replace(row, artist=lead, title=reading.title), found.position)
        lead = credits.likely_lead(options[0].artist, row.joined)
        return RowMatch(replace(row, artist=lead, title=options[0].title))

    def says_more(self, rows: Iterable[Row]) -> bool:
        """Whether these rows name songs beside albums or remarks. Where few seem to, that is chance."""
        judged = list(islice((parts for parts in map(_pieces, rows) if parts), _ROWS_JUDGED))
        return sum(self._finder.song_among(parts) is not None for parts in judged) > len(judged) / 5

    def _lone_name(self, row: Row, name: str) -> RowMatch:
        artist = self._finder.artist(name, row.joined)
        if row.line and not (artist and artist.lead == name):
            for guess in guesses(row.line):
                if song := self._finder.song(guess.artist, guess.title):
                    return self._track(replace(row, artist=song.lead, title=guess.title), "name", song.position)
        if not artist and row.line and len(name) >= _SHORTEST_MISSPELT_ARTIST:
            artist = self._finder.near_artist(name)
        return self._artist(replace(row, artist=artist.lead), artist.position) if artist else RowMatch(row)

    def _led_by(self, row: Row, artist: str) -> Row:
        """`row` with its credit cut down to the track's own artist, in the listener's spelling."""
        if not row.artist or row.artist == artist:
            return row
        key = artist_key(artist)
        for credit, title, _ in _readings(row):
            for lead in (credit, *(lead for lead, _ in credits.splits(credit))):
                if artist_key(lead) == key:
                    return replace(row, artist=credits.without_guests(lead), title=title)
        found = self._finder.artist(row.artist, row.joined)
        return replace(row, artist=found.lead if found else credits.likely_lead(row.artist, row.joined))

    def _track(self, row: Row, by: By, track: int) -> RowMatch:
        data = self._catalog.data
        return RowMatch(
            row, by, self._catalog.named(track), track, int(data.track_artist[track]), int(data.track_album[track])
        )

    def _artist(self, row: Row, artist: int) -> RowMatch:
        return RowMatch(row, "artist", Named(self._catalog.artist_name(artist), ""), artist=artist)


def _readings(row: Row) -> list[Reading]:
    """The row's own artist and title, then any other way to read its line."""
    if not (row.artist and row.title):
        return []
    others = list(readings(row.line)) if row.line else []
    own = [reading for reading in others if reading[:2] == (row.artist, row.title)]
    # A row that its line does not account for has been corrected.
    return list(dict.fromkeys(own + others)) if own else [Reading(row.artist, row.title, Style.ARTIST_FIRST)]


def _pieces(row: Row) -> list[str]:
    """Those of a line that says more than a song's name, or of a title that names the artist, as a video's does."""
    if not (row.artist and row.title):
        return []
    if row.line and row.title in row.line:
        parts = pieces(row.line)
        return parts if len(parts) > 1 and parts != [row.artist, row.title] else []
    parts = pieces(row.title)
    is_video = len(parts) > 1 and (
        VIDEO_NOTE.search(row.title) or artist_key(parts[0]) == artist_key(credits.whole(row.artist))
    )
    return parts if is_video else []


def _audio(rows: tuple[Row, ...], tracks: Ints, catalog: Catalog) -> Floats:
    audio = pick(catalog.data.audio, tracks, np.nan)
    for place in np.flatnonzero(np.isnan(audio[:, 0])).tolist():
        own = rows[place].audio
        if own and FEATURES[0] in own:
            audio[place] = [own.get(feature, np.nan) for feature in FEATURES]
    return audio
