"""A stand-in for ReccoBeats."""

from uuid import NAMESPACE_URL, uuid5

from .server import Reply, Request, StandIn
from .songs import Song


class ReccoBeatsStandIn(StandIn):
    """Answers out of order, leaves out unknown tracks, and gives the Spotify id only inside a link."""

    def __init__(self):
        super().__init__()
        self._songs: dict[str, Song] = {}

    @property
    def settings(self) -> dict[str, str]:
        return {"reccobeats_url": f"{self.url}/v1/"}

    def add_songs(self, songs) -> None:
        """A song has audio features only if its `audio` is set."""
        self._songs.update((song.id, song) for song in songs)

    def answer(self, request: Request) -> Reply:
        ids = request.query.get("ids", "").split(",")
        if not all(ids) or len(ids) > 40:
            return Reply({"errors": [{"path": "ids", "message": "size must be between 1 and 40"}]}, 400)
        songs = [self._songs[id] for id in reversed(ids) if id in self._songs]
        if request.path == "/v1/track":
            return Reply({"content": [_track(song) for song in songs]})
        if request.path == "/v1/audio-features":
            return Reply({"content": [_features(song) for song in songs if song.audio]})
        return Reply(status=404)


def _identity(song: Song) -> dict:
    href = f"https://open.spotify.com/track/{song.id}"
    return {"id": str(uuid5(NAMESPACE_URL, href)), "href": href, "isrc": song.isrc}


def _track(song: Song) -> dict:
    duration = (song.audio or {}).get("duration_ms", 200_000)
    return _identity(song) | {"trackTitle": song.title, "artists": song.credits, "durationMs": duration}


def _features(song: Song) -> dict:
    lacking = ("duration_ms", "time_signature")
    return _identity(song) | {name: value for name, value in song.audio.items() if name not in lacking}
