"""Getting a list out of Segue: as a file, or into a Spotify account."""

import io
from collections.abc import Sequence

from flask import abort, flash, send_file
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from app.errors import SegueError
from app.exports import FORMATS
from app.library.catalog import Named
from app.services.spotify import Spotify
from app.site.spotify_saves import Saving
from app.web.context import browser, site


def download(title: str, tracks: Sequence[Named], format_name: str) -> ResponseReturnValue:
    export = FORMATS.get(format_name) or abort(404)
    name = f"{secure_filename(title)[:60] or 'segue'}.{export.extension}"
    return send_file(io.BytesIO(export.write(title, tracks)), export.media_type, as_attachment=True, download_name=name)


def listeners_spotify() -> Spotify:
    token = site().logins.access_token(browser())
    if token is None:
        raise SegueError("spotify_login_needed", "Connect your Spotify account first.", 401)
    return Spotify(site().settings, token)


def save_to_spotify(title: str, tracks: Sequence[Named]) -> None:
    """Says how it went in a flashed message."""
    try:
        save = Saving(site().store, browser(), title, tracks).run(listeners_spotify())
    except SegueError as error:
        flash(error.message, "error")
        return
    missing = len(tracks) - len(save.ids or ())
    flash(
        f"Saved to Spotify as the private playlist “{title}”."
        + f" {missing} of the songs could not be found there." * bool(missing)
    )


def ways_out(tracks: Sequence[Named], back: str) -> dict[str, object]:
    """What the export panel shows. `back` is the page to return to after connecting Spotify."""
    return {
        "back": back,
        "formats": FORMATS,
        "links": FORMATS["spotify"].write("", tracks).decode(),
        "without_id": sum(track.spotify_id is None for track in tracks),
        "count": len(tracks),
        "account": site().logins.account(browser()),
    }
