"""Listens become sessions and play counts, and their users stay unknown."""

import re

import pytest
import zstandard

from app.errors import SegueError
from app.library.importers import listenbrainz, sessions
from app.settings import Settings
from tests.library.helpers import bring, dump, listen, playlists_in, plays_in, snapshot, write

ID, OTHER_ID, USER = "a" * 22, "b" * 22, 987654321


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")


def sessions_in(settings):
    return sorted(tracks for _, tracks in playlists_in(settings))


def test_sessions_are_cut_by_user_and_by_pause(settings, tmp_path):
    first = [listen(1, 4, "B"), listen(2, 1, "X"), listen(1, 0, "A"), listen(1, 8, "A"), listen(2, 5, "Y")]
    second = [listen(1, 38, "C"), listen(1, 69, "D"), listen(1, 72, "E"), listen(1, 72, "E"), listen(1, 200, "Alone")]
    bring(settings, write(tmp_path / "day", dump(first, [*second, listen(2, 9, "Skipped", ms_played=4000)])))
    assert sessions_in(settings) == [["A", "B", "C"], ["D", "E"], ["X", "Y"]]
    counts = sorted(plays_in(settings).values(), key=len)
    assert counts == [{"X": 1, "Y": 1}, {"A": 2, "B": 1, "C": 1, "D": 1, "E": 1, "Alone": 1}]


def test_an_album_played_through_counts_as_two_of_its_tracks(settings, tmp_path):
    album = [listen(1, 4 * number, f"Track {number}", album="Arrival") for number in range(10)]
    bring(settings, write(tmp_path / "day", dump([*album, listen(1, 40, "Other", "Queen", "Jazz")])))
    ((*of_album, last),) = sessions_in(settings)
    assert (len(of_album), last) == (2, "Other")
    assert snapshot(settings).counts()["play counts"] == 11


def test_a_heavy_user_is_capped_but_their_ids_are_kept(settings, tmp_path):
    history = [listen(1, number, f"Song {number}") for number in range(2000)]
    history += [listen(1, -number, "Favourite") for number in range(1, 4)]
    history[900] = listen(1, 900, "With an id", spotify_id=f"https://open.spotify.com/track/{ID}")
    bring(settings, write(tmp_path / "day", dump(history)))
    assert [len(tracks) for tracks in sessions_in(settings)] == [sessions.LONGEST_SESSION] * 5
    assert sessions_in(settings)[0][0] == "Song 1500"
    (counts,) = plays_in(settings).values()
    assert (len(counts), counts["Favourite"]) == (sessions.COUNTED_TRACKS_PER_USER, 3)
    assert snapshot(settings).tracks.query("uses == 0").spotify_id.tolist() == [ID]


def test_ids_and_lead_artists_come_from_whatever_the_client_sent(settings, tmp_path):
    tyler = "Tyler, The Creator"
    listens = [
        listen(1, 0, "A", spotify_id=f"http://open.spotify.com/track/{ID}", isrc="zz-abc-26-00001", duration=200),
        listen(1, 1, "B", spotify_id=None, origin_url=f"https://open.spotify.com/track/{OTHER_ID}?si=1", isrc="?"),
        listen(1, 2, "C", f"{tyler}, Kali Uchis", artist_names=[tyler, "Kali Uchis"], duration_ms="long"),
        listen(1, 3, "D", "Mark Ronson, Bruno Mars", spotify_artist_ids=["1", "2"], spotify_id=7),
        listen(1, 4, "E", "Earth, Wind & Fire", origin_url=f"https://example.org/track/{ID}"),
        listen(1, 5, None),
        listen(1, 6, " "),
        "",
    ]
    bring(settings, write(tmp_path / "day", dump(listens)))
    tracks = snapshot(settings).tracks.sort_values("title")
    assert tracks[["artist", "spotify_id", "isrc"]].to_numpy().tolist() == [
        ["ABBA", ID, "ZZABC2600001"],
        ["ABBA", OTHER_ID, None],
        [tyler, None, None],
        ["Mark Ronson", None, None],
        ["Earth, Wind & Fire", None, None],
    ]
    assert tracks.duration_ms.fillna(0).tolist() == [200_000, 0, 0, 0, 0]


def test_days_add_up_under_a_pseudonym_of_this_home(each_database, tmp_path):
    days = [write(tmp_path / f"day{n}", dump([listen(USER, 1440 * n, "SOS")])) for n in range(2)]
    for day in [*days, days[0]]:
        bring(each_database, day)
    ((key, counts),) = plays_in(each_database).items()
    assert re.fullmatch(r"lb-[0-9a-f]{12}", key)
    assert counts == {"SOS": 2}

    elsewhere = Settings(home=tmp_path / "elsewhere")
    bring(elsewhere, *days)
    assert key not in plays_in(elsewhere)
    secret = elsewhere.home / listenbrainz.SECRET_FILE
    stored = b"".join(path.read_bytes() for path in elsewhere.home.glob("library*"))
    assert b"SOS" in stored
    assert not any(private in stored for private in (str(USER).encode(), b"name-", secret.read_bytes()))
    assert secret.stat().st_mode & 0o777 == 0o600


def test_a_long_export_is_read_in_parts(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(listenbrainz, "LISTENS_AT_ONCE", 2)
    months = [[listen(1, 100 * month, "A"), listen(1, 100 * month + 1, f"B{month}")] for month in range(2)]
    bring(settings, write(tmp_path / "export", dump(*months)))
    assert sessions_in(settings) == [["A", "B0"], ["A", "B1"]]
    assert list(plays_in(settings).values()) == [{"A": 2, "B0": 1, "B1": 1}]


def test_damage_is_named(settings, tmp_path):
    with pytest.raises(SegueError, match=r"day, line 2 of listens/2026/1.listens: "):
        bring(settings, write(tmp_path / "day", dump([listen(1, 0, "A"), '{"user_id": 1, "time'])))
    with pytest.raises(SegueError, match=r"every line of listens/2026/1.listens: .*user_id"):
        bring(settings, write(tmp_path / "day", dump([{"user_name": "only a name"}])))
    whole = dump([listen(1, number, f"Song {number}") for number in range(3000)])
    for cut in (whole[: len(whole) // 2], zstandard.decompress(whole)[:200_000]):
        with pytest.raises(SegueError, match="cut is damaged or cut short"):
            bring(settings, write(tmp_path / "cut", cut))
    assert snapshot(settings).sources == []
