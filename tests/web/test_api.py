import json

import pytest
import schemathesis
from hypothesis import given, settings

from app.settings import Settings
from app.web import create_app
from tests import planted
from tests.standins import ReccoBeatsStandIn, Song
from tests.web.visitor import Visitor

ONE, GROUP = "/api/v1/recommendations", "/api/v1/group-recommendations"
JAZZ, METAL = (planted.lines(planted.hits_of(genre, 5)) for genre in ("jazz", "metal"))


@pytest.fixture
def client(app):
    return app.test_client()


def test_the_page_the_api_and_the_command_agree(app, client, segue, tmp_path):
    reply = client.post(ONE, json={"text": JAZZ, "title": "evening", "count": 7}).json
    assert all(set(track) == {"uri", "artist", "title", "score", "because"} for track in reply["tracks"])
    assert all(track["uri"].startswith("spotify:track:jazz") and 0 < track["score"] < 1 for track in reply["tracks"])
    (tmp_path / "in.txt").write_text(JAZZ)
    arguments = ("recommend", tmp_path / "in.txt", "--title", "evening", "-n", 7, "--format", "json")
    assert json.loads(segue(app.extensions["segue"].settings, *arguments)[1]) == reply
    page = Visitor(app).paste(JAZZ, title="evening", count=7)
    assert page.tracks == [(track["artist"], track["title"]) for track in reply["tracks"]]


def test_the_group_api_and_command_agree_with_ranks_in_the_members_order(app, client, segue):
    members = [{"name": "Member 1", "text": METAL}, {"user_id": "fan-jazz-1"}]
    reply = client.post(GROUP, json={"members": members, "count": 6, "new_only": True}).json
    for track in reply["tracks"]:
        assert (track["ranks"][0] < track["ranks"][1]) == (planted.genre_of(track["artist"]) == "metal")
        assert track["title"] not in METAL
    arguments = ("group", "--member", METAL, "--user", "fan-jazz-1", "-n", 6, "--new-only", "--format", "json")
    assert json.loads(segue(app.extensions["segue"].settings, *arguments)[1]) == reply


def test_a_group_can_be_ranked_by_predicted_ratings(client, engine):
    members = [{"user_id": "fan-jazz-0"}, {"text": METAL}]
    tracks = client.post(GROUP, json={"members": members, "ranking": "ratings", "count": 30}).json["tracks"]
    top = {engine.catalog.named(track).uri for track in engine.catalog.song_tracks[engine.group_ranker.songs]}
    assert len(tracks) == 30
    assert {track["uri"] for track in tracks} <= top - {None}


def test_null_lifts_the_cap_per_artist(client):
    tracks = client.post(ONE, json={"text": "segue:playlist:0", "count": 60, "max_per_artist": None}).json["tracks"]
    assert [planted.genre_of(track["artist"]) for track in tracks] == ["jazz"] * 60


def test_look_up_is_a_flag(make_app, segue):
    song = Song(planted.SONGS[0].artist, planted.SONGS[0].title)
    with ReccoBeatsStandIn() as reccobeats:
        reccobeats.add_songs([song])
        app, link = make_app(**reccobeats.settings), f"spotify:track:{song.id}"
        assert app.test_client().post(ONE, json={"text": link}).json["recognised"]["unknown_ids"] == 1
        assert "--look-up" in segue(app.extensions["segue"].settings, "recommend", link)[2]
        assert not reccobeats.requests
        assert app.test_client().post(ONE, json={"text": link, "look_up": True}).json["recognised"]["tracks"] == 1
        assert "Recognised 1 of 1" in segue(app.extensions["segue"].settings, "recommend", link, "--look-up")[2]


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "words"),
    [
        (ONE, {}, 400, "no_music", "playlist link"),
        (ONE, {"text": JAZZ, "count": 0}, 400, "bad_request", "$.count"),
        (ONE, {"text": JAZZ, "cuont": 3}, 400, "bad_request", "cuont"),
        (ONE, {"text": JAZZ, "model": "magic"}, 400, "unknown_model", "best"),
        (ONE, [], 400, "bad_request", "object"),
        (ONE, {"text": "x" * 6_000_000}, 413, "too_large", "longer than"),
        (GROUP, {"members": []}, 400, "bad_request", "$.members"),
        (GROUP, {"members": [{"text": "x"}] * 51}, 400, "bad_request", "50"),
        (GROUP, {"members": [{"name": "B"}]}, 400, "bad_request", "B needs"),
        (GROUP, {"members": [{"user_id": "ghost"}]}, 404, "unknown_user", "ghost"),
        (GROUP, {"members": [{"text": JAZZ}], "strategy": "dice"}, 400, "unknown_strategy", "fair"),
        ("/api/v1/nothing", {}, 404, "not_found", "nothing at this address"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_name_their_cause(client, path, body, status, code, words):
    reply = client.post(path, json=body)
    assert (reply.status_code, reply.json["error"]["code"]) == (status, code)
    assert words in reply.json["error"]["message"]


def test_health_tells_ready_from_not_ready(client, tmp_path):
    assert client.get("/healthz").json == {"status": "ready"}
    waiting = create_app(Settings(home=tmp_path / "empty")).test_client()
    assert (waiting.get("/healthz").status_code, waiting.get("/healthz").json["error"]["code"]) == (503, "not_ready")
    assert "preparing its library" in waiting.get("/").text


@pytest.mark.parametrize(
    ("path", "method"), [(ONE, "POST"), (GROUP, "POST"), ("/api/v1/songs", "GET"), ("/healthz", "GET")]
)
def test_the_api_keeps_to_its_description(app, path, method):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    schema.validate()
    checks = schemathesis.checks.CHECKS.get_by_names(
        ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
    )

    @settings(max_examples=25)
    @given(schema[path][method].as_strategy() | schema[path][method].as_strategy(schemathesis.GenerationMode.NEGATIVE))
    def conforms(case):
        case.call_and_validate(checks=checks)

    if method == "POST":
        conforms()
    body = {ONE: {"text": JAZZ}, GROUP: {"members": [{"text": JAZZ}, {"user_id": "fan-metal-0"}]}}
    known = {"body": body[path]} if method == "POST" else {"query": {"q": "amber"}}
    assert schema[path][method].Case(**known).call_and_validate(checks=checks).status_code == 200
