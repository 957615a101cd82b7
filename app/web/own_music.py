"""Music that a guest or a profile keeps, and can change later."""

from flask import request
from wtforms import BooleanField

from app.errors import SegueError
from app.intake.matching import Matched
from app.intake.reading import unknown_ids, with_looked_up
from app.intake.rows import Music
from app.parties.queueing import stored_match
from app.recommending.editing import combined, row_key, settled, without_rows
from app.recommending.guessing import with_guesses
from app.site.tables import to_json
from app.web.context import engine, site
from app.web.forms import MusicFields, PageForm, given_playlist

_LISTED = 300  # of the rows, for removing
_NAMED = 3  # of the rows that were not found


class OwnMusicForm(PageForm, MusicFields):
    start_over = BooleanField("Remove all of my earlier music")

    def applied_to(self, before: Music) -> Music:
        if "playlist" in request.form:
            return settled(before, given_playlist())
        if "look_up" in request.form:
            return with_looked_up(before, engine().catalog, site().settings)
        kept = Music() if self.start_over.data else without_rows(before, set(request.form.getlist("remove")))
        music = combined(kept, with_guesses(self.music(), engine()))
        if not music.rows:
            raise SegueError("no_music", "Add at least one song or artist.")
        return music


def own_music_view(music: Music) -> dict[str, object]:
    """What the macros `own_music` and `open_questions` show."""
    unknown = len(unknown_ids(music, engine().catalog))
    keys = [row_key(row) for row in music.rows[:_LISTED]]
    return {"matched": _matched(music), "row_keys": keys, "playlists": music.playlists, "unknown": unknown}


def what_is_missing(music: Music) -> str:
    """A sentence that names the rows which were not found, or nothing."""
    rows = [found.row for found in _matched(music).rows if found.row.artist and not found.by]
    names = ", ".join(f"“{(row.title or row.artist or '')[:40]}”" for row in rows[:_NAMED])
    more = f" and {len(rows) - _NAMED:,} more" if rows[_NAMED:] else ""
    return f" Not in the library: {names}{more}." if rows else ""


def _matched(music: Music) -> Matched:
    return stored_match(to_json(music), engine())
