"""Errors as JSON for the API, and as a page for everyone else."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, g, jsonify, make_response, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from app.errors import SegueError
from app.intake.limits import MAX_UPLOAD_BYTES
from app.web.security import MAX_TEXT_BYTES

_MESSAGES = {
    404: "There is nothing at this address.",
    413: f"That is too large. A file can have {MAX_UPLOAD_BYTES >> 20} MB, and text {MAX_TEXT_BYTES >> 20} MB.",
    429: "Too many requests have come from your address. Wait a minute and try again.",
    500: "Something went wrong on the server. Its log has the details.",
}


def handle_errors(app: Flask) -> None:
    app.register_error_handler(SegueError, _show)
    app.register_error_handler(HTTPException, _show_http)


def _show(error: SegueError) -> ResponseReturnValue:
    g.error_code = error.code
    if request.path.startswith(("/api/", "/healthz")):
        return jsonify(error={"code": error.code, "message": error.message}), error.status
    return render_template("error.html", error=error), error.status


def _show_http(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    message = _MESSAGES.get(status, error.description or error.name)
    if isinstance(error, CSRFError):
        message = "This form has expired, or cookies are blocked. Go back, reload the page and try again."
    response = make_response(_show(SegueError(error.name.lower().replace(" ", "_"), message, status)))
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response


@contextmanager
def shown_on_the_page() -> Iterator[None]:
    """Show an error above the page that is rendered next, so that a form keeps its text."""
    try:
        yield
    except SegueError as error:
        g.error, g.error_code = error, error.code


def page(template: str, **values: object) -> ResponseReturnValue:
    return render_template(template, **values), g.error.status if "error" in g else 200
