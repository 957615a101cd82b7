"""Finding one song, hearing it, and songs like it."""

from flask import Blueprint, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, SelectChoice, SelectField

from app.intake.rows import Music
from app.library.catalog import Named
from app.recommending.continuing import continue_playlist, rows_of
from app.recommending.portrait import side_by_side, sound_of
from app.recommending.results import Wishes
from app.services import deezer
from app.web.context import engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import PageForm, count_field, given_track, model_choices
from models.arrays import largest

blueprint = Blueprint("songs", __name__)

FOUND = 12


def _measures() -> list[SelectChoice]:
    names = dict.fromkeys(name for name in (engine().models[0], "cosine", "euclidean") if name in engine().models)
    return model_choices(names)


class LikeForm(PageForm):
    count = count_field()
    model = SelectField("Measure", choices=_measures, default=lambda: engine().models[0])
    own_artists = BooleanField("Stay with this artist")


def find_songs(text: str, limit: int = FOUND) -> list[Named]:
    return [engine().catalog.named(track) for track in engine().search.find(text, limit)]


def _most_listed() -> list[Named]:
    search = engine().search
    return [
        engine().catalog.named(track) for track in search.tracks[largest(engine().catalog.listings[search.tracks], 6)]
    ]


@blueprint.get("/songs")
def search() -> ResponseReturnValue:
    query = request.args.get("q", "")
    return render_template(
        "songs/search.html", query=query, found=find_songs(query) if query.strip() else _most_listed()
    )


@blueprint.get("/songs/like")
def like() -> ResponseReturnValue:
    track, form, result = given_track(), LikeForm(request.args, meta={"csrf": False}), None
    with shown_on_the_page():
        form.check()
        wishes = Wishes(count=form.count.data, model=form.model.data, own_artists=form.own_artists.data)
        result = continue_playlist(Music(rows_of([track])), wishes, engine())
    catalog = engine().catalog
    picks = [pick.track for pick in result.picks] if result else []
    compared = {pick: side_by_side(sound_of([track], catalog), sound_of([pick], catalog)) for pick in picks}
    return page("songs/like.html", track=track, form=form, result=result, compared=compared)


@blueprint.get("/api/preview")
def preview() -> ResponseReturnValue:
    """For the page's own player, when play is pressed on a track with no Spotify id."""
    track = given_track()
    return jsonify(deezer.preview(site().settings, track.artist, track.title))
