import pytest

from app.services.reccobeats import MAX_IDS, look_up
from app.services.remote import RemoteTrack
from tests.standins import Reply, Song, made_up_id

AUDIO = {"energy": 0.8, "tempo": 148.0, "key": 2, "mode": 1, "duration_ms": 165_000}
WATERLOO = Song("ABBA", "Waterloo", isrc="SEAYD7401010", audio=AUDIO | {"time_signature": 4})
DUET = Song("Queen", "Under Pressure", guests=("David Bowie",))


@pytest.fixture
def settings(reccobeats, settings_for):
    reccobeats.add_songs([WATERLOO, DUET])
    return settings_for(reccobeats)


def test_each_known_id_gets_its_own_names_and_features(settings):
    assert look_up(settings, [WATERLOO.id, made_up_id("unknown"), DUET.id]) == {
        WATERLOO.id: RemoteTrack("ABBA", "Waterloo", WATERLOO.id, "SEAYD7401010", AUDIO),
        DUET.id: RemoteTrack("Queen", "Under Pressure", DUET.id),
    }


def test_unknown_features_are_left_out(reccobeats, settings):
    song = Song("Artist", "Noise", audio={"energy": 0.0, "key": -1, "tempo": None, "valence": float("nan")})
    reccobeats.add_songs([song])

    assert look_up(settings, [song.id])[song.id].audio == {"energy": 0.0, "duration_ms": 200_000}


def test_distinct_ids_go_forty_at_a_time_up_to_the_limit(reccobeats, settings):
    songs = [Song("Artist", f"Song {number}", audio={"tempo": number}) for number in range(MAX_IDS + 50)]
    reccobeats.add_songs(songs)

    found = look_up(settings, [song.id for song in songs for _ in range(2)])

    assert list(found) == [song.id for song in songs[:MAX_IDS]]
    assert [track.audio["tempo"] for track in found.values()] == list(range(MAX_IDS))
    assert len(reccobeats.calls("/track")) == len(reccobeats.calls("/audio-features")) == MAX_IDS // 40


def test_no_ids_means_no_calls(reccobeats, settings):
    assert look_up(settings, []) == {}
    assert reccobeats.requests == []


def test_nameless_and_unasked_for_tracks_are_ignored(reccobeats, settings):
    nameless = {"href": f"https://open.spotify.com/track/{DUET.id}", "trackTitle": "Under Pressure", "artists": []}
    unasked = {"href": "https://open.spotify.com/track/other", "trackTitle": "Other", "artists": [{"name": "Other"}]}
    reccobeats.fail(Reply({"content": [None, nameless, unasked]}))

    assert look_up(settings, [DUET.id]) == {}


@pytest.mark.parametrize("fault", ["server_error", "rate_limit", "garbled"])
def test_names_survive_a_failure_to_get_features(reccobeats, settings, fault):
    reccobeats.fail(fault, "/audio-features")

    track = look_up(settings, [WATERLOO.id])[WATERLOO.id]

    assert (track.title, track.audio) == ("Waterloo", None)


def test_a_brief_rate_limit_is_waited_out(reccobeats, settings):
    reccobeats.fail(Reply(status=429, headers={"Retry-After": "0"}), nth=1)

    assert list(look_up(settings, [DUET.id])) == [DUET.id]


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("timeout", "reccobeats_timeout"),
        ("disconnect", "reccobeats_unreachable"),
        ("garbled", "reccobeats_garbled"),
        ("wrong_shape", "reccobeats_garbled"),
        ("server_error", "reccobeats_failed"),
        ("rate_limit", "reccobeats_rate_limited"),
    ],
)
def test_a_failure_to_get_names_offers_typing_them(reccobeats, settings_for, error_of, fault, code):
    reccobeats.fail(fault)
    settings = settings_for(reccobeats, service_timeout=0.3 if fault == "timeout" else 5)

    error = error_of(look_up, settings, [WATERLOO.id])

    assert error.code == code
    assert "Artist - Title" in error.message
