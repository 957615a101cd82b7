"""What became of each of the listener's rows, and correcting one by search."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.intake.matching import match
from app.intake.rows import Music
from app.recommending.editing import chosen_part, corrected
from app.site.results import Continuation, Saved
from app.web.context import engine, site
from app.web.forms import given_track
from app.web.results import own_continuation, start_result
from app.web.songs import find_songs

blueprint = Blueprint("report", __name__, url_prefix="/r/<key:key>/report")

PAGE_ROWS = 200
OUTCOMES = {"": "All", "matched": "Matched", "artist": "Artist only", "missing": "Not found"}


@blueprint.get("")
def show(key: str) -> ResponseReturnValue:
    saved, body, music = _own(key)
    music = chosen_part(music, body.wishes.playlist)
    rows = [
        (place, found, "matched" if found.track >= 0 else "artist" if found.by else "missing")
        for place, found in enumerate(match(music, engine().catalog).rows)
    ]
    by_outcome = {outcome: [row for row in rows if outcome in ("", row[2])] for outcome in OUTCOMES}
    shown = request.args.get("show", "") if request.args.get("show") in OUTCOMES else ""
    pages = max(-(-len(by_outcome[shown]) // PAGE_ROWS), 1)
    page = min(max(request.args.get("page", 1, int), 1), pages)
    return render_template(
        "results/report.html",
        saved=saved,
        skipped=music.skipped,
        tabs={outcome: (label, len(by_outcome[outcome])) for outcome, label in OUTCOMES.items()},
        shown=shown,
        rows=by_outcome[shown][(page - 1) * PAGE_ROWS : page * PAGE_ROWS],
        page=page,
        pages=pages,
    )


@blueprint.route("/<int:place>", methods=["GET", "POST"])
def correct(key: str, place: int) -> ResponseReturnValue:
    saved, body, music = _own(key)
    rows = chosen_part(music, body.wishes.playlist).rows
    row = rows[place] if place < len(rows) else abort(404)
    if request.method == "POST":
        track = given_track()
        return start_result(corrected(music, row, track), body.wishes, saved, f"That row is now “{track.title}”.")
    query = request.args.get("q", " ".join(filter(None, [row.artist, row.title])))
    return render_template("results/correct.html", saved=saved, row=row, query=query, found=find_songs(query))


def _own(key: str) -> tuple[Saved, Continuation, Music]:
    saved, body = own_continuation(key)
    return saved, body, site().results.music(saved)
