import io
import re
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import SegueError
from tests import planted
from tests.web.visitor import Visitor

MARKUP = '<b id="mine">"x"</b>{{7*7}}'


def test_pages_carry_a_strict_policy_and_a_guarded_cookie(make_app):
    headers = Visitor(make_app()).get("/").response.headers
    assert "default-src 'self'; script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "same-origin"
    assert re.search("HttpOnly.*SameSite=Lax", headers["Set-Cookie"])
    assert "Secure" in Visitor(make_app(public_url="https://music.example")).get("/").response.headers["Set-Cookie"]


def test_the_secret_is_made_once_and_only_its_owner_can_read_it(make_app):
    first, second = make_app(), make_app()
    assert first.secret_key == second.secret_key
    assert (len(first.secret_key), first.debug) == (64, False)
    home = first.extensions["segue"].settings.home
    assert [stat.S_IMODE((home / name).stat().st_mode) for name in ("secret-key", "site.sqlite")] == [0o600] * 2


def test_a_form_from_another_site_is_refused(visitor):
    page = visitor.post("/party", {"name": "Forged"})
    assert (page.status, "expired" in page.error) == (400, True)


def test_the_rate_limit_can_be_set_or_lifted(make_app):
    def statuses(limit):
        client = make_app(rate_limit=limit).test_client()
        return [client.get(path).status_code for path in ("/api/v1/songs", "/songs", "/api/v1/songs", "/healthz")]

    assert statuses("2 per minute") == [200, 200, 429, 200]
    assert statuses("off") == [200] * 4
    with pytest.raises(SegueError, match="SEGUE_RATE_LIMIT"):
        statuses("often")


def test_a_request_past_the_size_limit_is_refused_unread(app):
    reply = app.test_client().post(
        "/api/v1/recommendations", data=b"{}", environ_overrides={"CONTENT_LENGTH": "99999999"}
    )
    assert (reply.status_code, "too large" in reply.json["error"]["message"]) == (413, True)


def test_requests_and_crashes_are_logged_without_secret_addresses(visitor, monkeypatch, caplog):
    path = visitor.paste(title="jazz").path
    monkeypatch.setattr("app.site.results.Results.get", lambda *_: 1 / 0)
    assert visitor.get(path).status == 500
    assert "Failed in results.show" in caplog.text
    assert "GET /r/<key:key> 500 internal_server_error" in caplog.text
    assert path.removeprefix("/r/") not in caplog.text


def test_peoples_text_stays_text(visitor):
    line = f"{planted.SONGS[0].line}\n{MARKUP} - {MARKUP}"
    result = visitor.paste(line, title=MARKUP + "\r\nX-Injected: 1")
    host = visitor.get("/party").press("Start", name=MARKUP)
    guest = host.follow("Add your own").press("Join", name=MARKUP, text=line)
    group = visitor.get("/group").press("Make", **{"members-0-member": MARKUP, "members-0-text": line})
    for page in (result, result.follow("See each one"), guest, visitor.get(host.path), group, visitor.get("/mine")):
        assert not page.soup.select("#mine")
        assert "{{7*7}}" in page.text
    for page in (result, guest):
        assert re.fullmatch(r"attachment; filename=[\w.-]+", page.follow("CSV").response.headers["Content-Disposition"])


FIELDS = """text title count model name q id artist user_id user_ids find strategy length unit familiar mood decade song
min_tempo max_energy deep_cuts verdict remark playlist played remove present asked page show view version
add_id source back state code members-0-text members-0-member members-9-text ranking start_over look_up wild_card"""
values = st.one_of(
    st.text(max_size=30),
    st.integers(-3, 10**20).map(str),
    st.sampled_from(["", "\0", "jazz", "more", "1", "nan", "fan-jazz-0", planted.SONGS[0].line, "segue:playlist:1"]),
)


def test_no_input_to_any_address_is_a_server_error(app_on_each_database):
    visitor = Visitor(app_on_each_database)
    host = visitor.get("/party").press("Start", name="Fuzz")
    host.follow("Add your own").press("Join", name="A", text=planted.SONGS[0].line)
    keys = {
        "party_id": host.path.split("/")[2],
        "results": visitor.paste(planted.SONGS[0].line).path.split("/")[2],
        "profiles": visitor.get("/profile").press("Save", user_id="fuzz", text="x").path.split("/")[2],
    }
    token = host.value("[name=csrf_token]")
    rules = [
        rule
        for rule in visitor.client.application.url_map.iter_rules()
        if not re.search("static|delete|leave", rule.rule)
    ]

    @settings(max_examples=8)
    @given(
        st.dictionaries(st.sampled_from(FIELDS.split()), values, min_size=8), st.binary(max_size=40), st.integers(0, 9)
    )
    def every_address_survives(fields, upload, place):
        for rule in rules:
            key = keys["profiles" if "profile" in rule.rule else "results"]
            _, path = rule.build(
                {"key": key, "host_key": key, "party_id": keys["party_id"], "place": place, "format_name": "csv"}, False
            )
            file = (
                {"file": (io.BytesIO(upload), fields.get("name", "a").encode("ascii", "ignore").hex())}
                if place > 6
                else {}
            )
            pages = [visitor.get(path, query_string=fields)] if "GET" in rule.methods else []
            pages += [visitor.post(path, fields | file | {"csrf_token": token})] if "POST" in rule.methods else []
            assert all(page.status < 500 or page.status == 503 for page in pages), path

    every_address_survives()
