"""Playlists in the form of the RecSys Challenge 2018. Each is answered alone, from its title and tracks only."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from app.engine import Engine
from app.errors import SegueError
from app.intake.matching import match
from app.intake.rows import Music, Row
from app.library.files import discover
from app.library.importers.mpd import Entry, SlicePlaylist, decode
from models.base import CannotAnswer
from models.evaluation.metrics import LIST_LENGTH
from models.parallel import Spread
from models.picking import raw_ranking
from models.progress import Progress

PLAYLISTS_AT_ONCE = 100
_engine_at = lru_cache(maxsize=1)(Engine)  # a worker keeps it from one piece to the next


class PlacedEntry(Entry, frozen=True, gc=False):
    pos: int | None = None


def read_challenge(path: Path) -> list[SlicePlaylist[PlacedEntry]]:
    files = [file for file in discover(path) if file.opening_lines[:1] and "{" in file.opening_lines[0]]
    if not files:
        raise SegueError("unknown_data_set", f"{path} is not a challenge set: it holds no JSON.")
    return [playlist for file in files for playlist in decode(file, PlacedEntry)]


def submission_lines(
    playlists: list[SlicePlaylist[PlacedEntry]], engine: Engine, model: str, spread: Spread, progress: Progress
) -> list[str]:
    """For each playlist, its pid and its top 500 track URIs, joined by commas."""
    engine.model(model)  # to refuse a wrong name before any worker starts
    pieces = [playlists[start : start + PLAYLISTS_AT_ONCE] for start in range(0, len(playlists), PLAYLISTS_AT_ONCE)]
    lines: list[str] = []
    progress("Answering", 0)
    for answered in spread(partial(_answer, engine.bundle.folder.absolute(), model), pieces):
        lines += answered
        progress("Answering", len(lines) / len(playlists))
    return lines


def _answer(bundle: Path, model: str, playlists: list[SlicePlaylist[PlacedEntry]]) -> list[str]:
    engine = _engine_at(bundle)
    with threadpool_limits(1):
        return [",".join(_submission_row(playlist, engine, model)) for playlist in playlists]


def _submission_row(playlist: SlicePlaylist[PlacedEntry], engine: Engine, model: str) -> list[str]:
    catalog, tracks = engine.catalog, [entry.track() for entry in playlist.tracks]
    opening_run = all(entry.pos in (place, None) for place, entry in enumerate(playlist.tracks))
    rows = tuple(Row(track.artist, track.title, track.spotify_id) for track in tracks)
    matched = match(Music(rows, title=playlist.name or "", ordered=opening_run), catalog)
    albums = catalog.album_by_id.find(tracks[row].album_id or "" for row in matched.seed_rows.tolist())
    query = replace(matched.query, albums=np.where(albums >= 0, albums, matched.query.albums))
    scores = popular = engine.model("popular").score(query)
    with suppress(CannotAnswer):  # a better fallback would be counted as this model's work
        scores = engine.model(model).score(query)
    has_id = catalog.spotify_ids.starts[1:] > catalog.spotify_ids.starts[:-1]
    ranked = raw_ranking(scores, popular, LIST_LENGTH, has_id)
    if len(ranked) < LIST_LENGTH:
        raise SegueError("too_few_tracks", f"A submission needs a library with over {LIST_LENGTH} listed Spotify ids.")
    return [str(playlist.pid), *(f"spotify:track:{catalog.spotify_ids[track]}" for track in ranked.tolist())]
