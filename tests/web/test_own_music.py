"""Music that a guest, a profile or a member of a group brings gets the same questions as on the first page."""

import io

import pytest

from tests import planted
from tests.standins import ReccoBeatsStandIn, Song
from tests.web.test_groups import genres, members
from tests.web.visitor import Visitor

TECHNO = planted.hits_of("techno", 1)[0]


def two_playlists():
    rows = [f"{song.title},{song.artist},{genre}" for genre in ("jazz", "metal") for song in planted.hits_of(genre, 3)]
    return io.BytesIO("\n".join(["Track name,Artist name,Playlist name", *rows]).encode()), "all.csv"


def as_guest(visitor, **fields):
    page = visitor.get("/party").press("Start", name="Friday").follow("Add your own")
    return page.press("Join", name="A", **fields)


def as_profile(visitor, **fields):
    return visitor.get("/profile").press("Save", user_id="owl", **fields)


def kept(page):
    return [planted.genre_of(row.partition(" – ")[0]) for row in page.texts(".scrolling .check")]


each_keeper = pytest.mark.parametrize("keep", [as_guest, as_profile])


@each_keeper
def test_choosing_a_playlist_keeps_it_and_the_songs_given_before(visitor, keep):
    page = keep(visitor, text=TECHNO.line).press("Save", file=two_playlists())
    assert page.texts("#playlist option") == ["All of them together", "jazz", "metal"]
    page = page.press("Choose", playlist="metal")
    assert (kept(page), page.texts("#playlist")) == (["metal"] * 3 + ["techno"], [])


@each_keeper
def test_choosing_all_of_them_ends_the_question(visitor, keep):
    page = keep(visitor, file=two_playlists()).press("Choose")
    assert (kept(page), page.texts("#playlist")) == (["jazz"] * 3 + ["metal"] * 3, [])


@each_keeper
def test_sending_a_removal_twice_removes_one_song(visitor, keep):
    page = keep(visitor, text=planted.lines([planted.hits_of(genre, 1)[0] for genre in ("jazz", "metal", "techno")]))
    for _ in range(2):
        assert kept(page.press("Save", remove=page.value(".scrolling [name=remove]"))) == ["metal", "techno"]


def test_rows_that_have_only_an_isrc_stay_apart(visitor):
    table = f"Artist,Title,ISRC\n,,USAAA1700001\n,,USAAA1700002\n{TECHNO.artist},{TECHNO.title},\n"
    report = visitor.paste(file=(io.BytesIO(table.encode()), "list.csv")).follow("See each one")
    assert report.texts(".report strong")[:2] == ["USAAA1700001", "USAAA1700002"]


def test_on_the_first_page_typed_songs_outlast_the_choice(visitor):
    typed = planted.lines([TECHNO, planted.hits_of("jazz", 1)[0]])
    page = visitor.paste(typed, file=two_playlists()).press("Choose", playlist="metal")
    assert "Recognised 5 of your 5" in page.text


def test_each_member_of_a_group_has_a_choice_that_only_its_maker_sees(app, visitor):
    own = members({"member": "B", "file": two_playlists()})
    page = visitor.get("/group").press("Make the playlist", user_ids="fan-techno-0", count=6, **own)
    assert "B brought 2 playlists" in page.text
    assert "6 of 6 recognised" in page.text
    for genre in ("metal", "jazz"):
        page = page.press("Choose", playlist=genre)
        assert set(genres(page)) == {"techno", genre}
    friend = Visitor(app)
    assert "playlists" not in friend.get(page.path).text
    assert friend.forge(f"{page.path}/group/members/1", playlist="metal").status == 403


@each_keeper
def test_bare_ids_are_looked_up_afterwards_on_request(make_app, keep):
    song = Song(TECHNO.artist, TECHNO.title)
    with ReccoBeatsStandIn() as reccobeats:
        reccobeats.add_songs([song])
        page = keep(Visitor(make_app(**reccobeats.settings)), text=f"spotify:track:{song.id}")
        assert not reccobeats.requests
        assert kept(page.press("Look them up")) == ["techno"]


@each_keeper
def test_songs_that_the_library_lacks_are_named_at_once(visitor, keep):
    page = keep(visitor, text=f"{TECHNO.line}\nNobody At All - Nothing")
    assert "Not in the library: “Nothing”." in page.texts("[role=status]")[0]


@each_keeper
def test_a_title_alone_is_taken_as_the_song(visitor, keep):
    assert keep(visitor, text=TECHNO.title).texts(".scrolling .check") == [f"{TECHNO.artist} – {TECHNO.title}"]


def test_a_guests_music_is_not_matched_again_for_each_page(visitor, monkeypatch):
    page = as_guest(visitor, file=two_playlists())
    monkeypatch.setattr("app.intake.matching._Matcher", None)
    assert "is out" in page.press("Veto").text
