"""The Flask application. A view parses, calls and renders."""

from pathlib import Path

from flask import Flask
from werkzeug.routing import BaseConverter

from app.settings import Settings
from app.web import (
    api,
    errors,
    group_results,
    groups,
    home,
    hosting,
    parties,
    profiles,
    report,
    request_log,
    results,
    security,
    songs,
    spotify,
    statistics,
    templating,
)
from app.web.context import Site

ROOT = Path(__file__).parents[2]  # templates and static files lie beside the packages, in a checkout and in a wheel


class _Key(BaseConverter):
    regex = r"[\w-]{1,40}"


def create_app(settings: Settings) -> Flask:
    app = Flask("segue", root_path=str(ROOT))
    app.extensions["segue"] = Site(settings)
    app.url_map.converters["key"] = _Key
    for_one, for_many = (home, results, report, songs, spotify), (groups, group_results, profiles, parties, hosting)
    for feature in (*for_one, *for_many, statistics, api):
        app.register_blueprint(feature.blueprint)
    request_log.log_requests(app)
    security.protect(app, settings)
    errors.handle_errors(app)
    templating.add_helpers(app)
    return app
