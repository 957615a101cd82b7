"""What each of Spotify's refusals means, and what the listener can do about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from app.errors import SegueError
from app.services.transport import Service, retry_after, when

if TYPE_CHECKING:
    from spotipy import SpotifyException

READING = Service(
    "spotify",
    "Spotify",
    "You can copy the tracks instead: in Spotify's desktop app, select them all, copy, and paste them here.",
)
SAVING = Service(
    "spotify",
    "Spotify",
    "You can copy the list instead, and paste it into a playlist in Spotify's desktop app.",
)
CONNECTING = Service("spotify", "Spotify", "Copying and pasting tracks works without connecting.")

_SPOTIFYS_OWN = "37i9dQZ"  # how the ids of editorial and personalised playlists start
_LONGEST_RATE_LIMIT = 15 * 60  # seconds: a longer wait is a spent quota, whatever reason comes with it


def no_keys(service: Service) -> SegueError:
    cause = "This Segue has no Spotify keys (whoever runs it can set SPOTIPY_CLIENT_ID and SPOTIPY_CLIENT_SECRET)."
    return service.error("no_keys", cause, 400)


def bad_keys(service: Service) -> SegueError:
    cause = "Spotify rejected this Segue's keys. Whoever runs it should check SPOTIPY_CLIENT_ID and its secret."
    return service.error("bad_keys", cause)


def login_needed(service: Service) -> SegueError:
    cause = "Spotify allows this only for someone who is logged in. Connect your Spotify account and try again."
    return service.error("login_needed", cause, 401)


def login_expired(service: Service) -> SegueError:
    return service.error("login_expired", "Your Spotify login has expired. Connect your account again.", 401)


def is_quota(refusal: SpotifyException) -> bool:
    wait = retry_after(refusal.headers) or 0
    return refusal.http_status == 429 and (refusal.reason == "QUOTA_EXCEEDED" or wait > _LONGEST_RATE_LIMIT)


def explain(service: Service, refusal: SpotifyException, *, logged_in: bool, playlist_id: str | None) -> SegueError:
    """The error for a refused API call. `playlist_id` is the playlist that the call was about, if any."""
    status = refusal.http_status
    said = refusal.msg.partition("\n")[2].lower()  # spotipy puts the URL on the first line

    if is_quota(refusal):
        cause = f"This Segue has used up its Spotify quota. Try again {when(retry_after(refusal.headers))}."
        return service.error("quota", cause)
    if status == 403 and "premium" in said:
        return service.error("premium_needed", "Spotify wants the owner of this Segue's keys to have Premium.", 403)
    if logged_in and (status == 401 or (status == 403 and "scope" in said)):
        return login_expired(service)
    if logged_in and status == 403 and ("registered" in said or playlist_id is None):
        cause = (
            "Spotify lets only five listed accounts connect to this Segue, and yours is not one of them. "
            "Ask whoever runs it to add you."
        )
        return service.error("user_not_listed", cause, 403)
    if playlist_id and playlist_id.startswith(_SPOTIFYS_OWN) and status in (401, 403, 404):
        cause = "Spotify made this playlist, and it does not let other apps read its own."
        return service.error("owned_playlist", cause, 403)
    if playlist_id and status in (400, 403, 404):
        remedy = "Check the link." if logged_in else "If it is yours, make it public or connect your Spotify account."
        return service.error("private_playlist", f"That playlist is private, or it no longer exists. {remedy}", 404)
    if status in (401, 403):
        return login_needed(service)
    if status == 404:
        return service.error("not_found", "Spotify has nothing at that link. Check that you copied all of it.", 404)
    return service.failed(status, refusal.headers)
