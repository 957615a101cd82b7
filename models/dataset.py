"""What models learn from, and what they are asked. Everything is named by its position in an array."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from models.arrays import Bools, Floats, Ints, Lookup, Ragged, Texts, pick, starts_of


class Origin(IntEnum):
    """Where a row of `Dataset.playlists` came from."""

    PERSONAL = 0  # a playlist that someone made for their own use
    CURATED = 1  # a playlist with an audience, which is put together differently
    LISTENER = 2  # everything that one listener played, most played first


@dataclass(frozen=True, eq=False)
class Dataset:
    """Tracks are sorted by artist, then song, so an artist's songs and a song's tracks are each one run."""

    playlists: Ragged  # distinct tracks, in the playlist's order
    origins: Ints  # (playlists,)
    titles: Texts  # (playlists,)
    track_song: Ints  # (tracks,)
    track_artist: Ints  # (tracks,)
    track_album: Ints  # (tracks,) or -1
    named: Bools  # (tracks,) a track without a name informs models but is never picked
    audio: Floats  # (tracks, FEATURES)
    artist_by_words: Lookup  # an artist's name as `text.words`, joined by spaces

    @property
    def track_count(self) -> int:
        return len(self.track_song)

    @property
    def song_count(self) -> int:
        return int(self.track_song[-1]) + 1

    @property
    def artist_count(self) -> int:
        return int(self.track_artist[-1]) + 1

    @cached_property
    def listings(self) -> Ints:
        """How many playlists hold each track. One pass over all entries, so for training only."""
        return np.bincount(self.playlists.values, minlength=self.track_count).astype(np.int32)

    @cached_property
    def has_audio(self) -> Bools:
        return ~np.isnan(self.audio[:, 0])

    @cached_property
    def song_starts(self) -> Ints:
        """Song `i` is the tracks from `song_starts[i]` up to `song_starts[i + 1]`."""
        return starts_of(np.bincount(self.track_song))

    @cached_property
    def releases(self) -> Ragged:
        """Each song's tracks."""
        return Ragged(self.song_starts, np.arange(self.track_count, dtype=np.int32))

    @cached_property
    def artist_starts(self) -> Ints:
        """Artist `i` made the tracks from `artist_starts[i]` up to `artist_starts[i + 1]`."""
        return starts_of(np.bincount(self.track_artist))

    def relabelled(self, labels: Ints) -> Ragged:
        """The playlists with each track replaced by its label, such as its song."""
        return Ragged(self.playlists.starts, labels[self.playlists.values])

    def hardly_changed_by(self, playlists: int) -> bool:
        """Whether so many playlists, more or less, are too few to be worth a slow model's fitting again."""
        return playlists <= len(self.playlists) / 200

    def without(self, held_out: Ints) -> Self:
        """The same tracks, less some playlists."""
        kept = np.setdiff1d(np.arange(len(self.playlists)), held_out)
        titles = list(self.titles)
        return replace(
            self,
            playlists=self.playlists.take(kept),
            origins=self.origins[kept],
            titles=Texts.of(titles[row] for row in kept.tolist()),
        )

    def query(self, tracks: ArrayLike, title: str = "", ordered: bool = True) -> "Query":
        """A query whose seeds are all known tracks, equally weighted."""
        seeds = np.asarray(tracks, np.int32)
        weights = np.ones(len(seeds), np.float32)
        return Query(
            seeds, self.track_artist[seeds], self.track_album[seeds], weights, self.audio[seeds], title, ordered
        )


@dataclass(frozen=True)
class Query:
    """One listener's music. The arrays have one entry per seed, in order, with -1 or NaN for what is unknown."""

    tracks: Ints
    artists: Ints
    albums: Ints
    weights: Floats
    audio: Floats  # (seeds, FEATURES)
    title: str = ""
    ordered: bool = True  # the seeds are a playlist so far, not a loose collection

    def __len__(self) -> int:
        return len(self.tracks)

    @property
    def known_tracks(self) -> Ints:
        return self.tracks[self.tracks >= 0]

    def songs(self, data: Dataset) -> Ints:
        return pick(data.track_song, self.tracks, -1)

    def take(self, seeds: Ints | Bools) -> Self:
        columns = ("tracks", "artists", "albums", "weights", "audio")
        return replace(self, **{name: getattr(self, name)[seeds] for name in columns})

    def by_artist_only(self, hidden: Bools) -> Self:
        """The query as it would be if the library knew only the artists of the `hidden` seeds."""
        return replace(
            self,
            tracks=np.where(hidden, -1, self.tracks).astype(np.int32),
            albums=np.where(hidden, -1, self.albums).astype(np.int32),
            audio=np.where(hidden[:, None], np.nan, self.audio).astype(np.float32),
        )
