"""A stand-in for Deezer's search and its preview audio."""

import io
import math
import re
import wave
from functools import cache

from .server import Reply, Request, StandIn


class DeezerStandIn(StandIn):
    """Search is as loose as the real one: it returns, in the order added, every song sharing a word with the query.

    `over_quota` makes it answer with Deezer's error under HTTP 200. A preview is a five-second tone.
    """

    def __init__(self):
        super().__init__()
        self.over_quota = False
        self._hits: list[dict] = []

    @property
    def settings(self) -> dict[str, str]:
        return {"deezer_url": f"{self.url}/"}

    def add_song(self, artist: str, title: str, *, album: str = "Album", **fields) -> dict:
        """Returns the search hit, with its `preview` and `link`. `fields` replace parts of it."""
        number = len(self._hits) + 1
        hit = {
            "title": title,
            "artist": {"name": artist},
            "album": {"title": album},
            "link": f"{self.url}/track/{number}",
            "preview": f"{self.url}/preview/{number}.wav",
        }
        self._hits.append(hit | fields)
        return self._hits[-1]

    def add_songs(self, songs) -> None:
        for song in songs:
            self.add_song(song.artist, song.title)

    def answer(self, request: Request) -> Reply:
        if request.path.startswith("/preview/"):
            return Reply(_tone(), headers={"Content-Type": "audio/wav"})
        if request.path != "/search":
            return Reply(status=404)
        if self.over_quota:
            return Reply({"error": {"type": "Exception", "message": "Quota limit exceeded", "code": 4}})
        asked = _words(request.query.get("q", ""))
        hits = [hit for hit in self._hits if asked & _words(f"{hit['artist']['name']} {hit['title']}")]
        return Reply({"data": hits, "total": len(hits)})


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


@cache
def _tone(seconds: int = 5, rate: int = 8000) -> bytes:
    sound = io.BytesIO()
    with wave.open(sound, "wb") as wav:
        wav.setnchannels(1)
        wav.setsampwidth(1)
        wav.setframerate(rate)
        wav.writeframes(bytes(128 + round(20 * math.sin(math.tau * 440 * i / rate)) for i in range(seconds * rate)))
    return sound.getvalue()
