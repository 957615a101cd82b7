from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from urllib.parse import urlsplit

import pytest

from app.site.parties import Parties
from tests import planted
from tests.web.visitor import Visitor


class Party:
    def __init__(self, app):
        self.app, self.host = app, Visitor(app)
        self.path = self.host.get("/party").press("Start the party", name="Friday").path.removesuffix("/host")

    @property
    def hosting(self):
        return self.host.get(f"{self.path}/host")

    def join(self, name, genre):
        page = Visitor(self.app).get(self.path)
        return page.press("Join the party", name=name, text=planted.lines(planted.hits_of(genre, 4)))

    def play(self, songs):
        for _ in range(songs):
            screen = self.host.get(f"{self.path}/screen")
            screen.press("Next song" if screen.soup.select("#resume") else "Play")

    def genres(self):
        return [planted.genre_of(artist) for artist, _ in self.up_next()]

    def up_next(self):
        (card,) = [card for card in self.hosting.soup.select(".card") if card.h2 and "Up next" in card.h2.text]
        return [(row.select_one(".artist").text, row.select_one(".title").text) for row in card.select(".track")]


@pytest.fixture
def party(app):
    return Party(app)


def test_guests_share_the_list_and_the_host_ticks_who_is_present(app_on_each_database):
    party = Party(app_on_each_database)
    party.join("A", "jazz")
    party.join("B", "metal")
    assert party.genres().count("jazz") == party.genres().count("metal") == 10
    assert all(one[0] != other[0] for one, other in pairwise(party.up_next()))
    first = party.hosting.value("[name=present]")
    party.hosting.press("Save who is present", present=[first])
    assert set(party.genres()) == {"jazz"}
    assert "already called" in party.join("a", "techno").error
    assert party.hosting.press("Remove A").texts(".guest label") == ["B"]
    party.hosting.press("Yes, delete")
    assert party.host.get(party.path).status == 404


def test_twenty_guests_joining_at_once_are_all_kept(app_on_each_database):
    party = Party(app_on_each_database)
    with ThreadPoolExecutor(20) as pool:
        pages = list(pool.map(lambda n: party.join(f"Guest {n}", planted.GENRES[n % 6]), range(20)))
    assert [page.status for page in pages] == [200] * 20
    assert set(party.hosting.texts(".guest label")) == {f"Guest {n}" for n in range(20)}
    assert set(party.genres()) == set(planted.GENRES)


def test_the_host_sets_the_length_the_mix_and_the_filters(party):
    party.join("A", "jazz")
    own = {(song.artist, song.title) for song in planted.hits_of("jazz", 4)}
    party.hosting.press("Update the playlist", length=24, unit="minutes", familiar=0)
    assert (len(party.up_next()), own & set(party.up_next())) == (8, set())
    party.hosting.press("Update the playlist", length=6, unit="songs", familiar=50)
    assert len(own & set(party.up_next())) == 3
    party.hosting.press("Update the playlist", min_energy=24, max_energy=31)
    assert party.genres() == ["metal"] * 6
    assert "No more songs fit" in party.hosting.press("Update the playlist", min_tempo=299).text
    assert "at most 200 songs" in party.hosting.press("Update the playlist", length=201).error


def test_a_veto_takes_a_song_out_until_its_guest_puts_it_back(party):
    one, other = party.join("A", "jazz"), party.join("B", "metal")
    artist, title = vetoed = party.up_next()[0]
    page = one.visitor.get(party.path).press(f"Veto {title}")
    assert (vetoed in party.up_next(), len(party.up_next())) == (False, 20)
    other.visitor.forge(
        f"{party.path}/restore", artist=artist, title=title, id=page.value("form[action$=restore] [name=id]")
    )
    assert "was taken out" in other.press("Request", song=f"{artist} - {title}").error
    page.press("Put back")
    assert vetoed in party.up_next()
    party.hosting.press(f"Remove {title}")
    assert vetoed not in party.up_next()


@pytest.mark.parametrize("strategy", ["fair", "least-misery"])
def test_a_request_takes_the_guests_next_turn(party, strategy):
    guests = [party.join(genre, genre) for genre in ("jazz", "metal", "techno")]
    party.hosting.press("Update the playlist", strategy=strategy)
    wish = planted.songs_of("country")[-1]
    guests[1].press("Request", song=wish.line)
    guests[2].press("Request", song="Some Band - Not In The Library")
    assert {(wish.artist, wish.title), ("Some Band", "Not In The Library")} <= set(party.up_next()[:4])
    assert len(party.up_next()) == 20
    party.play(4)
    party.hosting.press("Update the playlist")
    assert (wish.artist, wish.title) not in party.up_next()
    assert "was not found" in guests[0].press("Request", song="qqqq").error


def test_one_guests_requests_come_a_round_apart_however_often_the_list_changes(party):
    guests = [party.join(genre, genre) for genre in ("jazz", "metal", "techno")]
    party.hosting.press("Update the playlist", strategy="most-pleasure", length=9)
    for number in range(3):
        guests[0].press("Request", song=f"Some Band - Wish {number}")
    heard = []
    for _ in range(9):
        heard.append(party.up_next()[0][0])
        party.play(1)
        party.hosting.press("Update the playlist")
    first, second, third = (place for place, artist in enumerate(heard) if artist == "Some Band")
    assert (first < 3, second - first, third - second) == (True, 3, 3)


def test_ruling_out_explicit_lyrics_drops_the_requests_that_have_them(party):
    guest = party.join("A", "jazz")
    explicit, clean = planted.songs_of("metal")[:2]
    for song in (explicit, clean):
        guest.press("Request", song=song.line)
    party.hosting.press("Update the playlist", clean="y")
    assert party.up_next()[0] == (clean.artist, clean.title)
    assert (explicit.artist, explicit.title) not in party.up_next()


def test_a_song_vetoed_just_as_the_host_moves_on_is_not_played(party, monkeypatch):
    guest = party.join("A", "jazz")
    _, title = party.up_next()[0]
    screen, change = party.host.get(f"{party.path}/screen"), Parties.change

    def change_after_a_veto(*arguments):
        monkeypatch.setattr(Parties, "change", change)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(guest.press, f"Veto {title}").result()
        change(*arguments)

    monkeypatch.setattr(Parties, "change", change_after_a_veto)
    assert screen.press("Play").texts("h1")[0] not in (title, "Scan to join")
    assert len(party.up_next()) == 19


def test_a_guest_who_leaves_is_no_longer_named_by_the_songs_played_for_them(party):
    guest = party.join("Leaving Guest", "jazz")
    party.join("B", "metal")
    guest.press("Request", song="Some Band - Wish")
    party.play(6)
    played = party.hosting.follow("Text").html.splitlines()[:6]
    guest.press("Yes, leave")
    assert party.hosting.follow("Text").html.splitlines()[:6] == played
    with party.app.extensions["segue"].store.reading() as connection:
        assert "Leaving Guest" not in connection.exec_driver_sql("SELECT state FROM parties").scalar()


def test_a_guest_who_is_away_is_told_why_their_request_waits(party):
    guest = party.join("A", "jazz")
    party.hosting.press("Save who is present", present=[])
    assert "once the host has marked you as present" in guest.press("Request", song="A Band - A Song").text


def test_played_songs_stay_put_and_the_rest_makes_up_for_a_latecomer(party):
    party.join("Early", "jazz")
    planned = party.up_next()
    party.play(6)
    assert party.up_next() == planned[6:]
    party.join("Late", "metal")
    assert party.genres()[:5].count("metal") >= 4
    assert len(party.genres()) == 14
    assert party.hosting.follow("Text").html.splitlines()[:6] == [" - ".join(track) for track in planned[:6]]


@pytest.mark.parametrize(("length", "unit"), [(2, "songs"), (6, "minutes")])
def test_a_list_that_runs_out_is_lengthened_from_the_screen(party, length, unit):
    party.join("A", "jazz")
    party.hosting.press("Update the playlist", length=length, unit=unit)
    party.play(2)
    assert party.up_next() == []
    screen = party.host.get(f"{party.path}/screen").press("Keep it going")
    assert (len(party.up_next()), "Keep it going" in screen.text) == (10, False)


def test_pressing_next_twice_on_one_song_skips_nothing(party):
    party.join("A", "jazz")
    screen = party.host.get(f"{party.path}/screen")
    screen.press("Play")
    screen.press("Play")
    assert len(party.up_next()) == 19


def test_a_guest_changes_only_their_own_music_and_not_once_it_is_locked(party):
    guest = party.join("A", "jazz")
    party.join("B", "techno")
    guest = guest.press("Save", start_over="y", text=planted.lines(planted.hits_of("metal", 3)))
    assert set(party.genres()) == {"metal", "techno"}
    latecomer = Visitor(party.app).get(party.path)
    party.hosting.press("Lock the party")
    before = party.up_next()
    for page in (
        latecomer.press("Join", name="C", text="x"),
        guest.press("Veto"),
        guest.press("Save"),
        guest.press("Request", song="a - b"),
    ):
        assert "locked" in page.error
    assert party.up_next() == before
    guest.press("Yes, leave")
    assert set(party.genres()) == {"techno"}


def test_a_guest_never_gets_the_hosts_rights_or_link(party):
    guest = party.join("A", "jazz").visitor
    host_path = urlsplit(party.hosting.value("#host-link")).path
    for path in ("", "/live", "/qr.svg"):
        assert host_path.removeprefix("/host/") not in guest.get(party.path + path).html
    assert host_path not in party.host.get(f"{party.path}/screen").html
    assert {guest.get(party.path + path).status for path in ("/host", "/screen", "/live?view=host")} == {403}
    actions = ("/host", "/advance", "/lengthen", "/guests", "/host/veto", "/host/restore", "/lock", "/delete")
    assert {guest.forge(party.path + path).status for path in actions} == {403}
    assert guest.get(party.path.replace("/p/", "/host/")).status == 404


def test_the_operator_can_recover_the_host_link(party, segue):
    _, listed, _ = segue(party.app.extensions["segue"].settings, "parties")
    another_device = Visitor(party.app)
    assert another_device.get(urlsplit(listed.split()[-1]).path).path == f"{party.path}/host"
    assert another_device.get("/party").texts(".links a") == ["Friday"]
    assert Visitor(party.app).get("/party").texts(".links a") == []


def test_the_page_is_told_when_the_party_changes(party):
    url = party.hosting.soup.select_one("#party-queue")["data-url"]
    assert party.host.get(url).status == 204
    party.join("Newcomer", "jazz")
    assert "Newcomer" in party.host.get(url).text


def test_the_link_is_one_that_phones_can_open_or_the_host_is_told(party, make_app, monkeypatch):
    assert "segue serve --host 0.0.0.0" in party.hosting.text
    monkeypatch.setattr("app.web.addresses._network_address", lambda: "192.0.2.7")
    page = party.host.get(f"{party.path}/host", environ_overrides={"SERVER_NAME": "0.0.0.0"})
    assert (page.value("#guest-link"), "--host" in page.text) == (f"http://192.0.2.7:8000{party.path}", False)
    proxied = Party(make_app(public_url="http://music.example/"))
    assert proxied.hosting.value("#guest-link") == f"http://music.example{proxied.path}"
