"""Saving one's music under a user ID."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.intake.matching import match
from app.intake.rows import Music
from app.web.context import browser, engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import OwnMusicForm, line_field

blueprint = Blueprint("profiles", __name__, url_prefix="/profile")


class NewProfileForm(OwnMusicForm):
    user_id = line_field("Your user ID", 40, required=True)


@blueprint.route("", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    form, listeners = NewProfileForm(), engine().listeners
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            key = site().profiles.create(form.user_id.data, form.applied_to(Music()), browser(), listeners)
            return redirect(url_for(".edit", key=key), 303)
    return page("profiles/create.html", form=form)


@blueprint.route("/<key:key>", methods=["GET", "POST"])
def edit(key: str) -> ResponseReturnValue:
    profile, form = site().profiles.get(key), OwnMusicForm()
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            site().profiles.set_music(key, form.applied_to(profile.music))
            flash("Your music is saved.")
            return redirect(url_for(".edit", key=key), 303)
    return page("profiles/edit.html", form=form, profile=profile, matched=match(profile.music, engine().catalog))


@blueprint.post("/<key:key>/delete")
def delete(key: str) -> ResponseReturnValue:
    site().profiles.delete(key)
    flash("The profile is deleted.")
    return redirect(url_for("home.mine"), 303)
