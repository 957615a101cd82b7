"""The first page: paste music, get picks."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField

from app.recommending.results import MAX_TITLE, Wishes
from app.web.context import browser, engine, site
from app.web.errors import page, shown_on_the_page
from app.web.forms import MusicFields, PageForm, count_field, line_field, model_field
from app.web.results import start_result

blueprint = Blueprint("home", __name__)


class PlaylistForm(PageForm, MusicFields):
    title = line_field("Playlist title", MAX_TITLE)
    count = count_field()
    model = model_field()
    wild_card = BooleanField("Add a wild card")


@blueprint.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = PlaylistForm()
    if request.method == "POST":
        with shown_on_the_page():
            form.check()
            wishes = Wishes(form.title.data, form.count.data, form.model.data, wild_card=form.wild_card.data)
            return start_result(form.music(), wishes)
    return page(
        "home/index.html", form=form, examples=engine().statistics.examples, account=site().logins.account(browser())
    )


@blueprint.get("/mine")
def mine() -> ResponseReturnValue:
    return render_template(
        "home/mine.html",
        results=site().results.of_browser(browser()),
        parties=site().parties.listed(browser()),
        profiles=site().profiles.of_browser(browser()),
        browser=browser(),
    )
