"""Cookies, headers and limits."""

import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from filelock import FileLock
from flask import Flask, Response, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_wtf import CSRFProtect
from limits import parse_many
from werkzeug.middleware.proxy_fix import ProxyFix

from app.errors import SegueError
from app.intake.limits import MAX_UPLOAD_BYTES
from app.settings import Settings

MAX_TEXT_BYTES = 20 * 2**20  # of a form's fields, or of a JSON body
_UNLIMITED = ("static", "api.health", "parties.live")  # a room full of phones polls from one address
_SPOTIFY = "https://open.spotify.com"


def protect(app: Flask, settings: Settings) -> None:
    app.config.update(
        SECRET_KEY=settings.secret_key or _stored_secret(settings),
        SESSION_COOKIE_NAME="segue",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(settings.public_url or "").startswith("https:"),
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES + MAX_TEXT_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_TEXT_BYTES,
    )
    if settings.public_url:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_host=1)  # type: ignore[method-assign]
    if settings.rate_limit.lower() != "off":
        _limit_rate(app, settings.rate_limit)
    CSRFProtect(app).exempt(app.blueprints["api"])  # the API reads no cookie

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _content_policy(settings)
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["X-Robots-Tag"] = "noindex"
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response


def _limit_rate(app: Flask, rate: str) -> None:
    try:
        parse_many(rate)
    except ValueError as error:
        raise SegueError("settings", "SEGUE_RATE_LIMIT must be like “3000 per minute”, or “off”.") from error
    limiter = Limiter(
        get_remote_address, app=app, application_limits=[rate], storage_uri="memory://", headers_enabled=True
    )
    limiter.request_filter(lambda: request.endpoint in _UNLIMITED)


def _content_policy(settings: Settings) -> str:
    # Only the now-playing screen runs Spotify's script, which drives their player.
    player = f" {_SPOTIFY} https://*.spotifycdn.com 'unsafe-eval'" if request.endpoint == "hosting.screen" else ""
    return (
        f"default-src 'self'; script-src 'self'{player}; frame-src {_SPOTIFY}; "
        f"media-src https: {_origin(settings.deezer_url)}; "
        f"form-action 'self' {_origin(settings.spotify_accounts_url)}; "
        "object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
    )


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _stored_secret(settings: Settings) -> str:
    path = settings.secret_file
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(path.with_suffix(".lock")):  # workers start together
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_hex(32))
        return path.read_text()
