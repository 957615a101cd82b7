"""A party as its host runs it."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import asdict
from wtforms import IntegerField, IntegerRangeField, SelectField
from wtforms.validators import NumberRange, ValidationError

from app.parties.queueing import start_next_song
from app.parties.requesting import without_refused_requests
from app.parties.state import MAX_MINUTES, MAX_SONGS, Plan
from app.web.context import browser, engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import FilterFields, PageForm, filter_values, given_track, line_field, strategy_field
from app.web.parties import party_view, require_host

blueprint = Blueprint("hosting", __name__)


class NameForm(PageForm):
    name = line_field("Party name", 80, required=True)


class PlanForm(NameForm, FilterFields):
    strategy = strategy_field()
    length = IntegerField("Length", [NumberRange(1, MAX_MINUTES)])
    unit = SelectField("Measured in", choices=["songs", "minutes"])
    familiar = IntegerRangeField("Discoveries or favourites", [NumberRange(0, 100)])

    def validate_length(self, field: IntegerField) -> None:
        if self.unit.data == "songs" and (field.data or 0) > MAX_SONGS:
            raise ValidationError(f"A party can have at most {MAX_SONGS} songs.")

    def plan(self) -> Plan:
        familiar = self.familiar.data / 100
        return Plan(self.name.data, self.strategy.data, self.length.data, self.unit.data, familiar, self.filters())


@blueprint.before_request
def only_for_the_host() -> None:
    if party_id := (request.view_args or {}).get("party_id"):
        require_host(site().parties.get(party_id))


@blueprint.route("/party", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    form = NameForm()
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            return _back(site().parties.create(Plan(form.name.data), browser()))
    return page("parties/create.html", form=form, parties=site().parties.listed(browser()), browser=browser())


@blueprint.get("/host/<key:host_key>")
def admit(host_key: str) -> ResponseReturnValue:
    """The secret link leads straight on, so that it never stays in the address bar of a screen that guests can see."""
    return _back(site().parties.admit_host(host_key, browser()))


@blueprint.route("/p/<key:party_id>/host", methods=["GET", "POST"])
def show(party_id: str) -> ResponseReturnValue:
    party = site().parties.get(party_id)
    plan = party.state.plan
    form = PlanForm(data=asdict(plan) | {"familiar": round(100 * plan.familiar)} | filter_values(plan.filters))
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            chosen, catalog = form.plan(), engine().catalog
            site().parties.change(party_id, lambda state: without_refused_requests(state.planned(chosen), catalog))
            return _back(party_id)
    coverage = engine().statistics.coverage
    return page("parties/host.html", form=form, coverage=coverage, **party_view(party_id, "host"))


@blueprint.get("/p/<key:party_id>/screen")
def screen(party_id: str) -> ResponseReturnValue:
    return render_template("parties/screen.html", **party_view(party_id, "screen"))


@blueprint.post("/p/<key:party_id>/advance")
def advance(party_id: str) -> ResponseReturnValue:
    start_next_song(party_id, request.form.get("played", -1, int), site().parties, engine())
    return redirect(url_for(".screen", party_id=party_id), 303)


@blueprint.post("/p/<key:party_id>/lengthen")
def lengthen(party_id: str) -> ResponseReturnValue:
    site().parties.change(party_id, lambda state: state.planned(state.plan.longer()))
    return redirect(url_for(".screen", party_id=party_id), 303)


@blueprint.post("/p/<key:party_id>/guests")
def guests(party_id: str) -> ResponseReturnValue:
    if "remove" in request.form:
        site().parties.remove_guest(party_id, request.form["remove"])
    else:
        site().parties.mark_present(party_id, request.form.getlist("asked"), request.form.getlist("present"))
    return _back(party_id)


@blueprint.post("/p/<key:party_id>/host/veto")
def veto(party_id: str) -> ResponseReturnValue:
    track = given_track()
    site().parties.change(party_id, lambda state: state.without(track, None))
    flash(f"“{track.title}” is out.")
    return _back(party_id)


@blueprint.post("/p/<key:party_id>/host/restore")
def restore(party_id: str) -> ResponseReturnValue:
    track = given_track()
    site().parties.change(party_id, lambda state: state.restored(track, None))
    return _back(party_id)


@blueprint.post("/p/<key:party_id>/lock")
def lock(party_id: str) -> ResponseReturnValue:
    site().parties.change(party_id, lambda state: state.with_lock("locked" in request.form))
    return _back(party_id)


@blueprint.post("/p/<key:party_id>/delete")
def delete(party_id: str) -> ResponseReturnValue:
    site().parties.delete(party_id)
    flash("The party and its guests' music are deleted.")
    return redirect(url_for(".create"), 303)


def _back(party_id: str) -> ResponseReturnValue:
    return redirect(url_for("hosting.show", party_id=party_id), 303)
