"""Connecting a Spotify account, and starting from its music."""

import re
import secrets
from urllib.parse import urljoin, urlsplit

from flask import Blueprint, abort, flash, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from app.errors import SegueError
from app.intake.reading import from_remote
from app.intake.rows import tidy
from app.recommending.results import Wishes
from app.services.spotify import Spotify
from app.services.spotify_login import authorize_url, exchange
from app.web.context import browser, site
from app.web.errors import page, shown_on_the_page
from app.web.results import start_result
from app.web.taking_out import listeners_spotify

blueprint = Blueprint("spotify", __name__, url_prefix="/spotify")


@blueprint.get("")
def index() -> ResponseReturnValue:
    playlists = []
    if site().logins.account(browser()):
        with shown_on_the_page():
            playlists = listeners_spotify().own_playlists()
    return page("spotify/index.html", account=site().logins.account(browser()), playlists=playlists)


@blueprint.post("/connect")
def connect() -> ResponseReturnValue:
    browser()
    state, back = secrets.token_urlsafe(16), request.form.get("back", "")
    session["spotify"] = {"state": state, "back": back if re.fullmatch(r"/[rp]/[\w-]+", back) else None}
    return redirect(authorize_url(site().settings, _redirect_uri(), state), 303)


@blueprint.get("/callback")
def callback() -> ResponseReturnValue:
    begun = session.get("spotify")
    if not begun or not secrets.compare_digest(begun["state"].encode(), request.args.get("state", "").encode()):
        raise SegueError("spotify_login_failed", "This login was not started in this browser. Connect again.")
    del session["spotify"]
    if "error" in request.args:
        flash("Spotify was not connected.", "error")
    else:
        token = exchange(site().settings, _redirect_uri(), request.args.get("code", ""))
        site().logins.connect(browser(), tidy(Spotify(site().settings, token.access_token).account_name()), token)
        flash("Spotify is connected.")
    return redirect(begun["back"] or url_for(".index"), 303)


@blueprint.post("/continue")
def continue_from() -> ResponseReturnValue:
    spotify, source = listeners_spotify(), request.form.get("source", "")
    if source in ("liked", "top"):
        music = from_remote(spotify.liked_songs() if source == "liked" else spotify.top_tracks())
        return start_result(replace(music, ordered=False), Wishes())
    return start_result(from_remote(spotify.playlist(source)), Wishes()) if source.isalnum() else abort(400)


@blueprint.post("/disconnect")
def disconnect() -> ResponseReturnValue:
    site().logins.disconnect(browser())
    flash("Spotify is disconnected, and its tokens are deleted.")
    return redirect(url_for(".index"), 303)


def _redirect_uri() -> str:
    """Spotify accepts only HTTPS or 127.0.0.1, and the browser must come back to the host that has its cookie."""
    uri = site().settings.spotify_redirect_uri or url_for(".callback", _external=True)
    if urlsplit(uri).netloc != request.host:
        raise SegueError("spotify_wrong_address", f"To connect Spotify, open Segue at {urljoin(uri, '/')} first.")
    if not uri.startswith(("https:", "http://127.0.0.1")):
        advice = "Open Segue at 127.0.0.1 on the machine that runs it, or put it behind HTTPS."
        raise SegueError("spotify_wrong_address", f"Spotify does not allow logins from this address. {advice}")
    return uri
