"""Finding one artist or song in the library by name. The artist must agree: no match is better than a wrong one."""

import re
from functools import cache
from typing import NamedTuple

from app.intake import credits, spelling
from app.library.catalog import Catalog
from app.library.names import artist_key, title_key

_VIDEO_NOTE = re.compile(
    r"\s*[(\[](?:(?:official|music|lyrics?|video|audio|visuali[sz]er|hd|hq|4k|mv|with|oficial|clip|officiel)"
    r"[ /]?)+[)\]]"
    r"|\s(?:[-|]\s)?official (?:music |lyric )?(?:video|audio)$",
    re.IGNORECASE,
)


class Found(NamedTuple):
    position: int  # of a track or an artist
    lead: str  # the first artist credited, as the listener spelt it


class Finder:
    """Remembers what it has worked out, so make one for each input."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._artist = cache(lambda name: catalog.artist_by_key.get(artist_key(name)))
        self._songs = cache(lambda artist: _songs(catalog, artist))
        self._near_artists = cache(lambda name: _near_artists(catalog, name))

    def song(self, credit: str, title: str) -> Found | None:
        """The song of that very title by anyone in the credit."""
        credit = credits.whole(credit)
        leads = [credit, *(lead for lead, _ in credits.splits(credit))]
        for name in leads:
            if (track := self._exact(self._artist(name), title)) is not None:
                return Found(track, name)
        if len(leads) > 1 and (self._artist(credit) is None or credits.without_guests(credit) != credit):
            first, *guests = credits.members(credit)
            for name in guests:  # sources disagree about who leads a duet
                if (track := self._exact(self._artist(name.rstrip(")]")), title)) is not None:
                    return Found(track, first)
        return None

    def near_song(self, credit: str, title: str, joined: bool) -> Found | None:
        """The song, allowing a slip in either the title or the artist, but not in both."""
        lead = self.artist(credit, joined)
        if lead and (track := self._near(lead.position, _VIDEO_NOTE.sub("", title) or title)) is not None:
            return Found(track, lead.lead)
        name = credits.likely_lead(credits.whole(credit), joined)
        tracks = (self._exact(artist, title) for artist in self._near_artists(name))
        return next((Found(track, name) for track in tracks if track is not None), None)

    def artist(self, credit: str, joined: bool) -> Found | None:
        """The lead artist. "Simon & Garfunkel" is not cut down to some other Simon unless Garfunkel is known too."""
        credit = credits.whole(credit)
        if (artist := self._artist(credit)) is not None:
            return Found(artist, credit)
        likely = credits.likely_lead(credit, joined)
        for lead, rest in credits.splits(credit):
            artist = self._artist(lead)
            if artist is not None and (lead == likely or self._starts_with_artist(rest)):
                return Found(artist, lead)
        return None

    def near_artist(self, name: str) -> Found | None:
        """The only artist within one slip of `name`."""
        near = self._near_artists(name)
        return Found(near[0], name) if len(near) == 1 else None

    def _starts_with_artist(self, credit: str) -> bool:
        names = [credit, *(lead for lead, _ in credits.splits(credit))]
        return any(self._artist(name) is not None for name in names)

    def _exact(self, artist: int | None, title: str) -> int | None:
        if artist is None:
            return None
        return self._most_listed(self._songs(artist).get(title_key(_VIDEO_NOTE.sub("", title) or title)))

    def _near(self, artist: int, title: str) -> int | None:
        songs, titles = self._songs(artist), self._catalog.titles
        key, keys = title_key(title), list(songs)
        for place in spelling.near_titles(key, keys):
            if spelling.same_numbering(title, titles[songs[keys[place]]]):
                return self._most_listed(songs[keys[place]])
        longer = (songs[other] for other in keys if other.startswith(key) or other.endswith(key))
        subtitled = [track for track in longer if spelling.short_key(titles[track]) == key]
        if len(subtitled) == 1:
            return self._most_listed(subtitled[0])
        return self._most_listed(songs.get(spelling.short_key(title) or ""))

    def _most_listed(self, track: int | None) -> int | None:
        """The best known release of the same song."""
        return None if track is None else int(self._catalog.song_tracks[self._catalog.data.track_song[track]])


def _songs(catalog: Catalog, artist: int) -> dict[str, int]:
    """A track for each of the artist's title keys."""
    start, stop = catalog.data.artist_starts[artist : artist + 2].tolist()
    return {key: track for track, key in enumerate(catalog.title_keys.between(start, stop), start) if key}


def _near_artists(catalog: Catalog, name: str) -> list[int]:
    """Most listed first."""
    key = artist_key(name)
    keys = [other for other in spelling.near_artists(key, catalog.artist_keys) if other != key]
    artists = [artist for artist in catalog.artist_by_key.find(keys).tolist() if artist >= 0] if keys else []
    return sorted(artists, key=lambda artist: -catalog.artist_listings[artist])
