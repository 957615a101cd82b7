"""A log of requests that names each one's route, and never its address, which can be a secret link."""

import logging
import time

from flask import Flask, Response, g, request

_UNLOGGED = ("static", "api.health", "parties.live")


def log_requests(app: Flask) -> None:
    app.logger.setLevel(logging.INFO)
    app.log_exception = lambda info: app.logger.error("Failed in %s", request.endpoint, exc_info=info)  # type: ignore

    @app.before_request
    def start_clock() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def log(response: Response) -> Response:
        if request.endpoint not in _UNLOGGED or response.status_code >= 500:
            milliseconds = 1000 * (time.perf_counter() - g.started)
            outcome = f"{response.status_code} {g.error_code}" if "error_code" in g else response.status_code
            app.logger.info("%s %s %s %.0f ms", request.method, request.url_rule or "(no route)", outcome, milliseconds)
        return response
