import io
import wave

import pytest
import requests

from app.services.deezer import Preview, preview
from tests.standins import Reply


@pytest.fixture
def settings(deezer, settings_for):
    return settings_for(deezer)


def test_the_song_is_picked_from_among_its_look_alikes(deezer, settings):
    deezer.add_song("Cover Band", "Halo")
    deezer.add_song("Beyoncé", "Halo (Karaoke Version)")
    deezer.add_song("Beyoncé", "Halo (Live)")
    deezer.add_song("Beyoncé", "Halo - Club Remix")
    deezer.add_song("Beyoncé", "Halo", title_version="(Acoustic)")
    deezer.add_song("Beyoncé", "Halo", album="Live at Wembley")
    deezer.add_song("Beyoncé", "Halo", album="On Tour (Live)")
    deezer.add_song("Beyoncé", "Hello")
    assert preview(settings, "Beyonce", "Halo") is None

    hit = deezer.add_song("Beyoncé", "Halo (2011 Remaster)", title_version="(2011 Remaster)")
    assert preview(settings, "Beyonce", "Halo") == Preview(hit["preview"], hit["link"])


@pytest.mark.parametrize(
    ("artist", "title", "album"),
    [
        ("Hole", "Violet", "Live Through This"),
        ("Cheap Trick", "Surrender (Live)", "Live at Budokan"),
        ("宇多田ヒカル", "光", "Deep River"),
    ],
)
def test_songs_that_could_be_mistaken_for_other_takes(deezer, settings, artist, title, album):
    hit = deezer.add_song(artist, title, album=album)

    assert preview(settings, artist, title).url == hit["preview"]


@pytest.mark.parametrize(
    "fields", [{"preview": ""}, {"preview": None}, {"preview": "javascript:play()"}, {"link": "javascript:go()"}]
)
def test_only_web_addresses_are_passed_on(deezer, settings, fields):
    deezer.add_song("ABBA", "Waterloo", **fields)

    assert preview(settings, "ABBA", "Waterloo") is None


def test_the_stand_ins_preview_is_playable_audio(deezer, settings):
    deezer.add_song("ABBA", "Waterloo")

    sound = requests.get(preview(settings, "ABBA", "Waterloo").url, timeout=5).content

    with wave.open(io.BytesIO(sound)) as wav:
        assert wav.getnframes() / wav.getframerate() == 5


def test_a_rate_limit_under_http_200(deezer, settings, error_of):
    deezer.over_quota = True

    assert error_of(preview, settings, "ABBA", "Waterloo").code == "deezer_rate_limited"


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("timeout", "deezer_timeout"),
        ("disconnect", "deezer_unreachable"),
        ("garbled", "deezer_garbled"),
        (Reply({}), "deezer_garbled"),
        ("server_error", "deezer_failed"),
        (Reply({"error": {"code": 700}}), "deezer_failed"),
    ],
)
def test_a_failing_service(deezer, settings_for, error_of, fault, code):
    deezer.fail(fault)
    settings = settings_for(deezer, service_timeout=0.3 if fault == "timeout" else 5)

    assert error_of(preview, settings, "ABBA", "Waterloo").code == code
