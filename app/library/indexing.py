"""Turning a snapshot of the library into the arrays that models and requests read."""

import numpy as np
import pandas as pd

from app.library.catalog import Catalog
from app.library.listeners import TOP_ARTISTS, Listeners
from app.library.records import AUDIO
from app.library.snapshot import Snapshot, album_keys
from models.arrays import Floats, Ints, Lookup, Ragged, Texts, starts_of
from models.audio import COLUMN, FEATURES
from models.dataset import Dataset, Origin
from models.text import words

CURATED_FOLLOWERS = 10
LONGEST_PLAYLIST = 500
LISTENER_TRACKS = 250  # a listener counts as one playlist of their most played tracks
_ROWS_AT_ONCE = 20_000


def build_catalog(snapshot: Snapshot) -> Catalog:
    tracks = snapshot.tracks
    albums = pd.factorize(album_keys(tracks))[0].astype(np.int32)
    rows, owners = _in_pieces(Ragged.stacked(_without_repeats(snapshot.entries, len(tracks))))
    playlists = snapshot.playlists.iloc[owners]
    data = _dataset(snapshot, playlists, rows, albums)
    by_listings = np.argsort(-data.listings, kind="stable").astype(np.int32)
    song_tracks, artist_tracks = (
        by_listings[np.unique(labels[by_listings], return_index=True)[1]]
        for labels in (data.track_song, data.track_artist)
    )

    def lookup(column: str, positions: Ints | None = None) -> Lookup:
        order = by_listings[(tracks[column].notna().to_numpy() & data.named)[by_listings]]
        return Lookup.of(tracks[column].to_numpy()[order], order if positions is None else positions[order])

    return Catalog(
        data=data,
        artists=Texts.of(tracks.artist.fillna("")),
        titles=Texts.of(tracks.title.fillna("")),
        title_keys=Texts.of(tracks.title_key),
        spotify_ids=Texts.of(tracks.spotify_id.fillna("")),
        listings=data.listings,
        durations_ms=tracks.duration_ms.fillna(0).clip(lower=0).to_numpy(np.int32),
        years=tracks.year.fillna(0).to_numpy(np.int16),
        explicit=tracks.explicit.fillna(-1).to_numpy(np.int8),
        song_tracks=song_tracks,
        artist_tracks=artist_tracks,
        artist_keys=Texts.of(tracks.artist_key.to_numpy()[artist_tracks]),
        artist_listings=np.bincount(data.track_artist, data.listings).astype(np.int32),
        track_by_id=lookup("spotify_id"),
        track_by_isrc=lookup("isrc"),
        track_by_song=lookup("song_key"),
        artist_by_key=lookup("artist_key", data.track_artist),
        artist_by_id=lookup("artist_id", data.track_artist),
        album_by_id=lookup("album_id", albums),
        playlist_by_key=Lookup.of(playlists.key),
        playlist_keys=Texts.of(playlists.key),
    )


def build_listeners(snapshot: Snapshot, data: Dataset) -> Listeners:
    plays = snapshot.plays
    listeners = np.repeat(np.arange(len(plays.tracks), dtype=np.int32), plays.tracks.lengths)
    heard = pd.DataFrame(
        {"listener": listeners, "artist": data.track_artist[plays.tracks.values], "plays": plays.counts}
    )
    totals = heard[data.named[plays.tracks.values]].groupby(["listener", "artist"], as_index=False).plays.sum()
    top = totals.sort_values("plays", ascending=False, kind="stable").groupby("listener").head(TOP_ARTISTS)
    top_artists = np.full((len(plays.tracks), TOP_ARTISTS), -1, np.int32)
    top_artists[top.listener, top.groupby("listener").cumcount()] = top.artist
    return Listeners(Texts.of(snapshot.listener_keys), plays, top_artists)


def _dataset(snapshot: Snapshot, playlists: pd.DataFrame, rows: Ragged, albums: Ints) -> Dataset:
    tracks = snapshot.tracks
    listeners = len(snapshot.listener_keys)
    parts = [
        rows,
        snapshot.plays.tracks.take(np.arange(listeners), LISTENER_TRACKS),
    ]
    origins = np.where(playlists.followers >= CURATED_FOLLOWERS, Origin.CURATED, Origin.PERSONAL)
    artists = tracks[tracks.named].drop_duplicates("artist_number")
    return Dataset(
        playlists=Ragged.stacked(parts),
        origins=np.concatenate([origins, np.full(listeners, Origin.LISTENER)]).astype(np.int8),
        titles=Texts.of([*playlists.title, *[""] * listeners]),
        track_song=tracks.song_number.to_numpy(copy=True),
        track_artist=tracks.artist_number.to_numpy(copy=True),
        track_album=albums,
        named=tracks.named.to_numpy(bool, copy=True),
        audio=_audio(tracks),
        artist_by_words=Lookup.of((" ".join(words(name)) for name in artists.artist), artists.artist_number),
    )


def _without_repeats(entries: Ragged, track_count: int) -> list[Ragged]:
    parts = [Ragged.of([])]
    for start in range(0, len(entries), _ROWS_AT_ONCE):
        part = entries.take(np.arange(start, min(start + _ROWS_AT_ONCE, len(entries))))
        rows = np.repeat(np.arange(len(part)), part.lengths)
        first = ~pd.Series(rows * track_count + part.values).duplicated().to_numpy()
        parts.append(Ragged(starts_of(np.bincount(rows[first], minlength=len(part))), part.values[first]))
    return parts


def _in_pieces(playlists: Ragged) -> tuple[Ragged, Ints]:
    """Cut very long playlists, which would slow down every query near them. Also gives each piece's playlist."""
    pieces = -(-playlists.lengths // LONGEST_PLAYLIST)
    owners = np.repeat(np.arange(len(playlists)), pieces)
    offsets = (np.arange(len(owners)) - starts_of(pieces)[owners]) * LONGEST_PLAYLIST
    return Ragged(np.append(playlists.starts[owners] + offsets, len(playlists.values)), playlists.values), owners


def _audio(tracks: pd.DataFrame) -> Floats:
    unknown = AUDIO.pack(*[np.nan] * len(FEATURES))
    packed = b"".join(row if isinstance(row, bytes) else unknown for row in tracks.audio)
    audio = np.frombuffer(packed, "<f4").reshape(-1, len(FEATURES)).astype(np.float32)
    duration = audio[:, COLUMN["duration_ms"]]
    np.copyto(duration, tracks.duration_ms.to_numpy(np.float32), where=np.isnan(duration) & ~np.isnan(audio[:, 0]))
    return audio
