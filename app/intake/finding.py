"""Finding one artist or song in the library by name. The artist must agree: no match is better than a wrong one."""

import re
from functools import cache
from html import unescape
from itertools import permutations
from typing import NamedTuple

from app.intake import credits, spelling
from app.library.catalog import Catalog
from app.library.names import artist_key, title_key

VIDEO_NOTE = re.compile(
    r"\s*[(\[](?:(?:official|music|lyrics?|video|audio|visuali[sz]er|hd|hq|4k|mv|with|oficial|clip|officiel|"
    r"(?<=video )remastered)[ /]?)+[)\]]"
    r"|\s(?:[-|]\s)?official (?:music |lyric )?(?:video|audio)$",
    re.IGNORECASE,
)
_HIT_LISTINGS = 3
_HIT_SHARE = 0.02  # of the artist's listings


class Found(NamedTuple):
    position: int  # of a track or an artist
    lead: str  # the first artist credited, as the listener spelt it


class Finder:
    """Remembers what it has worked out, so make one for each input."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._artist = cache(lambda name: catalog.artist_by_key.get(artist_key(name)))
        self._title_key = cache(lambda title: title_key(VIDEO_NOTE.sub("", unescape(title)) or title))
        self._songs = cache(lambda artist: _songs(catalog, artist))
        self._near_artists = cache(lambda name: _near_artists(catalog, name))

    def song(self, credit: str, title: str) -> Found | None:
        """The song of that very title by anyone in the credit."""
        credit = credits.whole(credit)
        whole = self._artist(credit)
        if (track := self._exact(whole, title)) is not None:
            return Found(track, credit)
        leads = [(lead, lead) for lead, _ in credits.splits(credit)]
        first, *guests = credits.members(credit)  # sources disagree about who leads a duet
        for name, lead in leads + [(guest, first) for guest in guests]:
            track = self._exact(self._artist(name), title)
            # A band that the library knows is not its singer, though their hits do get credited to either.
            if track is not None and (whole is None or self._is_hit(track)):
                return Found(track, lead)
        return None

    def near_song(self, credit: str, title: str, joined: bool) -> Found | None:
        """The song, allowing a missing subtitle or one slip, in the title or in the artist."""
        if lead := self.artist(credit, joined):
            tracks = (search(lead.position, title) for search in (self._misspelt, self._shortened))
            return next((Found(track, lead.lead) for track in tracks if track is not None), None)
        name = credits.likely_lead(credits.whole(credit), joined)
        tracks = (self._exact(artist, title) for artist in self._near_artists(name))
        return next((Found(track, name) for track in tracks if track is not None), None)

    def song_among(self, pieces: list[str]) -> tuple[Found, str] | None:
        """The only song that two of `pieces` name, and its title, unless the rest makes it a cover or another take."""
        songs: dict[int, tuple[Found, str]] = {}
        for credit, title in permutations(pieces, 2):
            if found := self.song(credit, title):
                others = [piece for piece in pieces if piece not in (credit, title)]
                is_cover = pieces[0] in others and self._artist(pieces[0]) is not None
                if is_cover or spelling.names_another_take(" ".join(others)):
                    return None
                songs[found.position] = found, title
        return songs.popitem()[1] if len(songs) == 1 else None

    def artist(self, credit: str, joined: bool) -> Found | None:
        """The lead artist. "Simon & Garfunkel" is not cut down to some other Simon unless Garfunkel is known too."""
        credit = credits.whole(credit)
        if (artist := self._artist(credit)) is not None:
            return Found(artist, credit)
        likely = credits.likely_lead(credit, joined)
        for lead, rest in credits.splits(credit):
            artist = self._artist(lead)
            if artist is not None and (lead.startswith(likely) or self._starts_with_artist(rest)):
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
        return self._most_listed(self._songs(artist).get(self._title_key(title)))

    def _misspelt(self, artist: int, title: str) -> int | None:
        songs, titles, key = self._songs(artist), self._catalog.titles, self._title_key(title)
        for other in spelling.near_titles(key, list(songs)):
            if spelling.same_numbering(title, titles[songs[other]]):
                return self._most_listed(songs[other])
        shorter = (songs[other] for other in songs if len(key) > len(other) + 3 and key.startswith(other))
        return self._most_listed(next((t for t in shorter if spelling.same_but_for_a_slip(title, titles[t])), None))

    def _shortened(self, artist: int, title: str) -> int | None:
        """People leave the subtitle off a hit. Among an artist's other songs, brackets mostly mark another take."""
        songs, key = self._songs(artist), self._title_key(title)
        for other in songs:
            track = self._most_listed(songs[other]) if other.startswith(key) or other.endswith(key) else None
            if track is not None and self._is_hit(track) and spelling.short_key(self._catalog.titles[track]) == key:
                return track
        return None

    def _is_hit(self, track: int) -> bool:
        catalog = self._catalog
        artist_listings = catalog.artist_listings[catalog.data.track_artist[track]]
        return bool(catalog.listings[track] >= max(_HIT_LISTINGS, _HIT_SHARE * artist_listings))

    def _most_listed(self, track: int | None) -> int | None:
        """The best known release of the same song."""
        return None if track is None else int(self._catalog.song_tracks[self._catalog.data.track_song[track]])


def _songs(catalog: Catalog, artist: int) -> dict[str, int]:
    """A track for each of the artist's title keys."""
    start, stop = catalog.data.artist_starts[artist : artist + 2].tolist()
    return {key: track for track, key in enumerate(catalog.title_keys.between(start, stop), start) if key}


def _near_artists(catalog: Catalog, name: str) -> list[int]:
    """Most listed first."""
    keys = spelling.near_artists(name, catalog.artist_keys)
    artists = [artist for artist in catalog.artist_by_key.find(keys).tolist() if artist >= 0] if keys else []
    return sorted(artists, key=lambda artist: -catalog.artist_listings[artist])
