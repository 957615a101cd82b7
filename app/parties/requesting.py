"""Turning what a guest typed into the song that they are asking for."""

from msgspec.structs import replace

from app.engine import Engine
from app.errors import SegueError
from app.intake.matching import RowMatch, match
from app.intake.reading import read_text
from app.intake.rows import Row, tidy
from app.library.catalog import Catalog, Named
from app.parties.state import State
from app.recommending.filters import Filters
from app.settings import Settings


def requested_track(text: str, filters: Filters, engine: Engine, settings: Settings) -> Named:
    """A song that the library lacks can be asked for as "Artist - Title". Only the lyrics filter binds a request."""
    catalog, text = engine.catalog, tidy(text)
    rows = match(read_text(text, catalog, settings), catalog).rows
    found = rows[0] if len(rows) == 1 else RowMatch(Row())
    track = found.track
    if track < 0 and not found.row.title:
        track = next(iter(engine.search.find(text, 1).tolist()), -1)
    if track >= 0:
        if filters.clean and catalog.explicit[track] == 1:
            raise SegueError("request_refused", "The host has ruled out explicit lyrics.", 409)
        return catalog.named(track)
    if found.row.artist and found.row.title:
        return Named(found.row.artist, found.row.title, found.row.spotify_id)
    raise SegueError("no_such_song", "That song was not found. Type it as “Artist - Title”.", 404)


def without_refused_requests(state: State, catalog: Catalog) -> State:
    """The host may rule out explicit lyrics after a song that has them was requested."""
    if not state.plan.filters.clean:
        return state
    kept = (request for request in state.requests if 1 not in catalog.explicit[catalog.known([request.track])])
    return replace(state, requests=tuple(kept), queue=None)
