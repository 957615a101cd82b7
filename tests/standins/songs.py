"""The music that tests put into stand-ins."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256


def made_up_id(name: str) -> str:
    """A well-formed Spotify id that is the same for the same name."""
    return sha256(name.encode()).hexdigest()[:22]


@dataclass
class Song:
    """`id` is made up from the names unless it is given. A `local` file has none."""

    artist: str
    title: str
    id: str | None = None
    isrc: str | None = None
    audio: Mapping[str, float | None] | None = None
    guests: tuple[str, ...] = ()
    local: bool = False

    def __post_init__(self):
        if not self.local:
            self.id = self.id or made_up_id(f"{self.artist} - {self.title}")

    @property
    def credits(self) -> list[dict]:
        return [{"name": name} for name in (self.artist, *self.guests)]


EPISODE = "episode"  # in a Spotify playlist, stands for a podcast episode
