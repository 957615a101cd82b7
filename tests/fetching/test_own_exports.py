"""A folder of the operator's own playlists."""

import json

import pytest

from app.errors import SegueError
from tests.library.helpers import bring, playlists_in, snapshot, write

ID = "a" * 22
EXPORTIFY = (
    "Track URI,Track Name,Artist Name(s),Added At,Danceability,Energy,Valence,Tempo\n"
    f'spotify:track:{ID},Under Pressure,"Queen,David Bowie",2024-01-01T10:00:00Z,0.67,0.71,0.46,113.8\n'
)
M3U = "#EXTM3U\n#EXTINF:200,ABBA - SOS\nsos.mp3\n#EXTINF:250,ABBA - Fernando\nfernando.mp3\n"


def test_each_playlist_in_each_file_is_a_playlist(settings, tmp_path):
    def listed(name, title):
        return {"name": name, "items": [{"track": {"trackName": title, "artistName": "ABBA"}}]}

    folder = tmp_path / "mine"
    write(folder / "road_trip.csv", EXPORTIFY)
    write(folder / "old" / "Seventies.m3u", M3U)
    write(folder / "Playlist1.json", json.dumps({"playlists": [listed("Up", "Eagle"), listed("Down", "SOS")]}))
    write(folder / "cover.png", b"\x89PNG\r\n")

    assert bring(settings, folder) == ["Imported mine (Own exports).", "Passed over cover.png."]
    assert dict(playlists_in(settings)) == {
        "road trip": ["Under Pressure"],
        "Seventies": ["SOS", "Fernando"],
        "Up": ["Eagle"],
        "Down": ["SOS"],
    }
    (track,) = snapshot(settings).tracks.dropna(subset="audio").itertuples()
    assert (track.artist, track.spotify_id) == ("Queen", ID)


def test_a_changed_folder_says_that_it_replaces_its_earlier_state(settings, tmp_path):
    first, namesake = tmp_path / "a" / "exports", tmp_path / "b" / "exports"
    write(first / "one.m3u", M3U)
    write(namesake / "two.csv", EXPORTIFY)
    assert bring(settings, first) == bring(settings, namesake) == ["Imported exports (Own exports)."]
    assert bring(settings, first) == ["exports (Own exports) is already in the library."]

    write(first / "one.m3u", M3U.replace("Fernando", "Eagle"))
    assert bring(settings, first)[0].startswith("This will replace source 1, which is exports as it was on")
    assert dict(playlists_in(settings)) == {"one": ["SOS", "Eagle"], "two": ["Under Pressure"]}

    write(first / "one.m3u", "")
    with pytest.raises(SegueError, match="holds no data set"):
        bring(settings, first)
    assert len(playlists_in(settings)) == 2
