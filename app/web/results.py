"""A saved result: showing it, steering it, taking it out and deleting it."""

from collections.abc import Sequence

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import asdict, replace
from wtforms import BooleanField, IntegerRangeField
from wtforms.validators import NumberRange

from app.errors import SegueError
from app.intake.reading import with_looked_up
from app.intake.rows import Music
from app.library.catalog import Named
from app.recommending.continuing import as_meant, continue_playlist
from app.recommending.filters import LAPSED_NOTICE
from app.recommending.guessing import guesses, with_guesses
from app.recommending.results import MAX_COUNT, Pick, Wishes
from app.recommending.steering import VERDICTS, remarks, still_standing, with_verdict, without_remark
from app.site.results import Continuation, Group, Saved
from app.web.context import browser, engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import FilterFields, PageForm, count_field, filter_values, given_playlist, model_field
from app.web.taking_out import download, save_to_spotify, ways_out

blueprint = Blueprint("results", __name__, url_prefix="/r/<key:key>")

MORE = 5


class SteeringForm(PageForm, FilterFields):
    count = count_field()
    model = model_field()
    deep_cuts = IntegerRangeField("Hits or deep cuts", [NumberRange(-2, 2)], default=0)
    new_artists = BooleanField("New artists only")


def start_result(
    music: Music,
    wishes: Wishes,
    after: Saved | None = None,
    change: str = "",
    kept: Sequence[Pick] = (),
    new_music: bool = True,
) -> ResponseReturnValue:
    """Make and save a result, and go to it."""
    if wishes.model not in engine().models:  # it was chosen under another bundle
        wishes = replace(wishes, model=None)
    if (filters := wishes.filters.within(engine().statistics.coverage)) != wishes.filters:
        wishes, change = replace(wishes, filters=filters), f"{change} {LAPSED_NOTICE}".lstrip()
    result = continue_playlist(music, wishes, engine(), kept, portrait=True)
    guessed = tuple(track for _, track in guesses(music, engine()))
    body = Continuation(wishes, result, after.id if after else None, change, music.playlists, guessed)
    key = site().results.add(
        browser(), _title(as_meant(music, wishes, engine()), wishes, body), body, music if new_music else None, after
    )
    return redirect(url_for("results.show", key=key), 303)


def continuation(key: str) -> tuple[Saved, Continuation]:
    saved = site().results.get(key)
    return (saved, saved.body) if isinstance(saved.body, Continuation) else abort(404)


def own_continuation(key: str) -> tuple[Saved, Continuation]:
    saved, body = continuation(key)
    require_founder(saved)
    return saved, body


def require_founder(saved: Saved) -> None:
    if browser() != saved.founder:
        raise SegueError("not_yours", "Only the browser that brought this music can see it or change it.", 403)


@blueprint.route("", methods=["GET", "POST"])
def show(key: str) -> ResponseReturnValue:
    saved = site().results.get(key)
    body = saved.body
    shared = {
        "saved": saved,
        "browser": browser(),
        "out": ways_out(_tracks(saved), request.path),
        "coverage": engine().statistics.coverage,
    }
    if isinstance(body, Group):
        return render_template(
            "groups/result.html", result=body.result, body=body, strategy=shown_strategy(body), **shared
        )
    form = SteeringForm(
        data=asdict(body.wishes)
        | {"model": body.wishes.model or body.result.model}
        | filter_values(body.wishes.filters)
    )
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            chosen = {name: form[name].data for name in ("count", "model", "deep_cuts", "new_artists")}
            return _steer(saved, replace(body.wishes, **chosen, filters=form.filters()), "Your settings are applied.")
    return page("results/show.html", body=body, result=body.result, form=form, remarks=remarks(body.wishes), **shared)


@blueprint.post("/more")
def more(key: str) -> ResponseReturnValue:
    saved, body = continuation(key)
    return _steer(saved, replace(body.wishes, count=min(body.wishes.count + MORE, MAX_COUNT)), "", body.result.picks)


@blueprint.post("/picks/<int:place>")
def judge(key: str, place: int) -> ResponseReturnValue:
    saved, body = continuation(key)
    verdict, picks = request.form.get("verdict", ""), body.result.picks
    if verdict not in VERDICTS or place >= len(picks):
        abort(400)
    wishes, change = with_verdict(body.wishes, verdict, picks[place].track)
    return _steer(saved, wishes, change, still_standing(picks, wishes, verdict))


@blueprint.post("/forget")
def forget(key: str) -> ResponseReturnValue:
    saved, body = continuation(key)
    remark = request.form.get("remark", "")
    words = remarks(body.wishes).get(remark) or abort(400)
    return _steer(saved, without_remark(body.wishes, remark), f"Taken back: {words}.")


@blueprint.post("/playlist")
def choose_playlist(key: str) -> ResponseReturnValue:
    saved, body = own_continuation(key)
    return _steer(saved, replace(body.wishes, playlist=given_playlist()), "")


@blueprint.post("/look-up")
def look_up(key: str) -> ResponseReturnValue:
    saved, body = own_continuation(key)
    before = site().results.music(saved)
    music = with_looked_up(before, engine().catalog, site().settings)
    named = sum(old != new for old, new in zip(before.rows, music.rows, strict=True))
    return start_result(music, body.wishes, saved, f"ReccoBeats named {named} of your tracks.")


@blueprint.post("/guesses")
def accept_guesses(key: str) -> ResponseReturnValue:
    saved, body = own_continuation(key)
    return start_result(
        with_guesses(site().results.music(saved), engine()), body.wishes, saved, "Your songs are named."
    )


@blueprint.get("/export/<format_name>")
def export(key: str, format_name: str) -> ResponseReturnValue:
    saved = site().results.get(key)
    return download(saved.title, _tracks(saved), format_name)


@blueprint.post("/spotify")
def save(key: str) -> ResponseReturnValue:
    saved = site().results.get(key)
    save_to_spotify(f"Segue: {saved.title}", _tracks(saved))
    return redirect(url_for(".show", key=key, strategy=request.args.get("strategy")), 303)


@blueprint.post("/delete")
def delete(key: str) -> ResponseReturnValue:
    site().results.delete(site().results.get(key), browser())
    flash("The list is deleted.")
    return redirect(url_for("home.mine"), 303)


def _steer(saved: Saved, wishes: Wishes, change: str, kept: Sequence[Pick] = ()) -> ResponseReturnValue:
    return start_result(site().results.music(saved), wishes, saved, change, kept, new_music=False)


def shown_strategy(body: Group) -> str:
    asked = request.args.get("strategy", "")
    return asked if asked in body.result.playlists else body.result.strategy


def _tracks(saved: Saved) -> list[Named]:
    body = saved.body
    picks = body.result.playlists[shown_strategy(body)].picks if isinstance(body, Group) else body.result.picks
    return [pick.track for pick in picks]


def _title(music: Music, wishes: Wishes, body: Continuation) -> str:
    artists = body.result.artists
    return wishes.title or music.title or (f"After {' and '.join(artists)}" if artists else "Your playlist")
