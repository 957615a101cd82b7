"""Saving one's music under a user ID."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.intake.rows import Music
from app.web.context import browser, engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import line_field
from app.web.own_music import OwnMusicForm, own_music_view, what_is_missing

blueprint = Blueprint("profiles", __name__, url_prefix="/profile")


class NewProfileForm(OwnMusicForm):
    user_id = line_field("Your user ID", 40, required=True)


@blueprint.route("", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    form, listeners = NewProfileForm(), engine().listeners
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            music = form.applied_to(Music())
            return _saved(site().profiles.create(form.user_id.data, music, browser(), listeners), music)
    return page("profiles/create.html", form=form)


@blueprint.route("/<key:key>", methods=["GET", "POST"])
def edit(key: str) -> ResponseReturnValue:
    profile, form = site().profiles.get(key), OwnMusicForm()
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            music = form.applied_to(profile.music)
            site().profiles.set_music(key, music)
            return _saved(key, music)
    return page("profiles/edit.html", form=form, profile=profile, own=own_music_view(profile.music))


@blueprint.post("/<key:key>/delete")
def delete(key: str) -> ResponseReturnValue:
    site().profiles.delete(key)
    flash("The profile is deleted.")
    return redirect(url_for("home.mine"), 303)


def _saved(key: str, music: Music) -> ResponseReturnValue:
    flash(f"Your music is saved.{what_is_missing(music)}")
    return redirect(url_for(".edit", key=key), 303)
