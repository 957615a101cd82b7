"""What was read and what it matched, as `segue read` prints it."""

from typing import Any

from app.intake.matching import Matched, RowMatch
from app.intake.rows import AUDIOBOOK, EPISODE, Music


def report_json(music: Music, matched: Matched) -> dict[str, Any]:
    """`skipped` counts podcast episodes and audiobooks. `music.skipped` lists everything that was left out."""
    spoken = sum(skipped.count for skipped in music.skipped if skipped.reason in (EPISODE, AUDIOBOOK))
    return {"tracks": [_track(row) for row in matched.rows], "skipped": spoken}


def _track(matched: RowMatch) -> dict[str, Any]:
    row, named = matched.row, matched.named
    match = named and {"by": matched.by, "artist": named.artist, "title": named.title or None, "uri": named.uri}
    return {"artist": row.artist, "title": row.title, "spotify_id": row.spotify_id, "plays": row.plays, "match": match}
