"""Loopback HTTP servers that stand in for the outside services, quirks included.

    with SpotifyStandIn() as spotify:
        playlist_id = spotify.add_playlist("Road trip", [Song("ABBA", "Waterloo")])
        settings = Settings(home=tmp_path, **spotify.settings)
        spotify.fail("quota")

Each one records its `requests`, and can be told to `fail` and to `recover`: see `StandIn`.
"""

from .deezer import DeezerStandIn
from .reccobeats import ReccoBeatsStandIn
from .server import Reply, Request, StandIn
from .short_links import ShortLinkStandIn
from .songs import EPISODE, Song, made_up_id
from .spotify import SpotifyStandIn

__all__ = [
    "EPISODE",
    "DeezerStandIn",
    "ReccoBeatsStandIn",
    "Reply",
    "Request",
    "ShortLinkStandIn",
    "Song",
    "SpotifyStandIn",
    "StandIn",
    "made_up_id",
]
