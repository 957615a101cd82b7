"""A party as its guests see it."""

import io

import msgspec
import segno
from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from app.errors import SegueError
from app.intake.rows import Music
from app.library.catalog import Named
from app.parties.queueing import with_queue
from app.parties.requesting import requested_track
from app.parties.state import Guest, Party
from app.recommending.members import MAX_NAME
from app.web.addresses import address_for_guests
from app.web.context import browser, engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import given_track, line_field
from app.web.own_music import OwnMusicForm, own_music_view, what_is_missing
from app.web.taking_out import download, save_to_spotify, ways_out

blueprint = Blueprint("parties", __name__, url_prefix="/p/<key:party_id>")

VIEWS = ("guest", "host", "screen")


class GuestForm(OwnMusicForm):
    name = line_field("Your name", MAX_NAME, required=True)


def party_view(party_id: str, view: str) -> dict[str, object]:
    """What the templates of a party need."""
    party, queue = with_queue(party_id, site().parties, engine())
    if view != "guest":
        require_host(party)
    path = url_for("parties.show", party_id=party_id)
    link, reachable = address_for_guests(path)
    return {
        "party": party,
        "queue": queue,
        "view": view,
        "me": party.guest_with(browser()),
        "hosting": browser() in party.hosts,
        "names": {guest.id: guest.name for guest in party.guests},
        "link": link,
        "reachable": reachable,
        "out": ways_out([entry.track for entry in party.state.played + queue.entries], path),
    }


def require_host(party: Party) -> None:
    if browser() not in party.hosts:
        raise SegueError("not_the_host", "Only the host can do this. Open the host's link in this browser first.", 403)


@blueprint.route("", methods=["GET", "POST"])
def show(party_id: str) -> ResponseReturnValue:
    me = site().parties.get(party_id).guest_with(browser())
    music = msgspec.json.decode(site().parties.music(party_id).get(me.id, "{}"), type=Music) if me else Music()
    form = GuestForm(name=me.name if me else "")
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            changed = form.applied_to(music)
            site().parties.join(party_id, browser(), form.name.data, changed)
            flash(("Your music is saved." if me else f"You're in, {form.name.data}.") + what_is_missing(changed))
            return _back(party_id)
    return page("parties/guest.html", form=form, own=own_music_view(music), **party_view(party_id, "guest"))


@blueprint.get("/live")
def live(party_id: str) -> ResponseReturnValue:
    """The parts of a page that change, or nothing if the page's version is still current."""
    if site().parties.version(party_id) == request.args.get("version", 0, int):
        return "", 204
    view = request.args.get("view", "guest")
    return render_template("parties/live.html", **party_view(party_id, view if view in VIEWS else abort(400)))


@blueprint.post("/veto")
def veto(party_id: str) -> ResponseReturnValue:
    me, track = _guest(party_id), given_track()
    site().parties.change(party_id, lambda state: state.unlocked().without(track, me.id))
    flash(f"“{track.title}” is out.")
    return _back(party_id)


@blueprint.post("/restore")
def restore(party_id: str) -> ResponseReturnValue:
    me, track = _guest(party_id), given_track()
    site().parties.change(party_id, lambda state: state.unlocked().restored(track, me.id))
    return _back(party_id)


@blueprint.post("/request")
def request_song(party_id: str) -> ResponseReturnValue:
    me = _guest(party_id)
    try:
        track = requested_track(
            request.form.get("song", ""), site().parties.get(party_id).state.plan.filters, engine(), site().settings
        )
        site().parties.change(party_id, lambda state: state.unlocked().requesting(track, me.id))
        when = "" if me.present else ", once the host has marked you as present"
        flash(f"“{track.title}” by {track.artist} will take your next turn{when}.")
    except SegueError as error:
        flash(error.message, "error")
    return _back(party_id)


@blueprint.post("/leave")
def leave(party_id: str) -> ResponseReturnValue:
    site().parties.remove_guest(party_id, _guest(party_id).id)
    flash("You have left, and your music is deleted.")
    return _back(party_id)


@blueprint.get("/qr.svg")
def qr_code(party_id: str) -> ResponseReturnValue:
    image = io.BytesIO()
    link, _ = address_for_guests(url_for(".show", party_id=party_id))
    segno.make_qr(link, error="m").save(image, kind="svg", border=3, light="white", omitsize=True)
    return send_file(io.BytesIO(image.getvalue()), "image/svg+xml")


@blueprint.get("/export/<format_name>")
def export(party_id: str, format_name: str) -> ResponseReturnValue:
    return download(*_whole_list(party_id), format_name)


@blueprint.post("/spotify")
def save(party_id: str) -> ResponseReturnValue:
    save_to_spotify(*_whole_list(party_id))
    return _back(party_id)


def _guest(party_id: str) -> Guest:
    guest = site().parties.get(party_id).guest_with(browser())
    if guest is None:
        raise SegueError("not_a_guest", "Join the party first.", 403)
    return guest


def _whole_list(party_id: str) -> tuple[str, list[Named]]:
    party, queue = with_queue(party_id, site().parties, engine())
    return party.state.plan.name, [entry.track for entry in party.state.played + queue.entries]


def _back(party_id: str) -> ResponseReturnValue:
    return redirect(url_for("parties.show", party_id=party_id), 303)
