import io
from collections import Counter

import pytest

from app.web.serving import ready_app
from tests import planted
from tests.standins import DeezerStandIn, ReccoBeatsStandIn, Song, SpotifyStandIn, made_up_id
from tests.web.visitor import Visitor

JAZZ = planted.hits_of("jazz", 6)


def genres(page):
    return [planted.genre_of(artist) for artist, _ in page.tracks]


def test_typed_lines_give_five_new_songs_with_players_and_reasons(visitor):
    page = visitor.paste(planted.lines(JAZZ) + "\nNobody At All - Nothing")
    assert genres(page) == ["jazz"] * 5
    assert "Recognised 6 of your 7 tracks" in page.text
    assert not set(page.tracks) & {(song.artist, song.title) for song in JAZZ}
    assert len(page.soup.select(".track [data-play]")) == 5
    assert all(any(song.title in because for song in JAZZ) for because in page.texts(".because"))
    assert "falls in the cluster" in page.text


@pytest.mark.parametrize(
    "model",
    ["best", "neighbours", "als", "cosine", "euclidean", "pca", "track-clusters", "playlist-clusters", "popular"],
)
def test_every_model_fills_the_list_without_repeating_a_song_or_overusing_an_artist(visitor, model):
    page = visitor.paste(planted.lines(JAZZ), count=60, model=model)
    assert len(set(page.tracks)) == 60
    assert max(Counter(artist for artist, _ in page.tracks).values()) == 2


def test_the_first_page_leads_with_a_way_in_that_works_on_this_server(visitor, make_app):
    assert "Paste the tracks" in visitor.get("/").texts(".steps")[0]
    with_keys = Visitor(make_app(spotify_client_id="id", spotify_client_secret="secret"))
    assert "Paste the link" in with_keys.get("/").texts(".steps")[0]


def test_an_example_needs_one_click(visitor):
    page = visitor.get("/").press("metal")
    assert (page.texts("h1"), genres(page)) == (["metal"], ["metal"] * 5)


def test_a_songs_title_alone_is_asked_about(visitor):
    page = visitor.paste(f"{JAZZ[0].title.lower()}\n{JAZZ[1].artist}")
    assert f"Did you mean “{JAZZ[0].title}” by {JAZZ[0].artist}?" in page.text
    assert "Recognised 0 of your 2" in page.text
    page = page.press("Yes, use that song")
    assert ("Recognised 1 of your 2" in page.text, "Did you mean" in page.text) == (True, False)


def test_words_in_the_box_that_name_no_music_are_a_title(visitor):
    page = visitor.paste("late night jazz")
    assert (page.texts("h1"), page.tracks) == (["late night jazz"], visitor.paste(title="late night jazz").tracks)
    assert "knows none of this, so these are its most popular" in visitor.paste("Zzz - Zzz").text


def test_the_first_visitor_waits_for_no_model_to_load(trained, monkeypatch):
    monkeypatch.setattr("app.web.serving.threadpool_limits", lambda _: None)
    visitor = Visitor(ready_app(trained))
    monkeypatch.setattr("models.store.read_pickle", None)
    assert "falls in the cluster" in visitor.paste(planted.lines(JAZZ)).text


def test_a_model_that_cannot_answer_names_its_fallback(visitor):
    page = visitor.paste(title="jazz", model="cosine")
    assert "“Similar sound” needs a song whose audio features are known, so “Best” (best) answered instead" in page.text
    assert genres(page) == ["jazz"] * 5


@pytest.mark.parametrize(
    ("fields", "message"),
    [({}, "Give a playlist link"), ({"text": "x", "count": 0}, "Songs: Number must be between 1 and 200")],
)
def test_a_form_that_is_not_right_says_why(visitor, fields, message):
    page = visitor.paste(**fields)
    assert (page.status, message in page.error) == (400, True)


def test_a_playlist_link_is_read_to_its_last_page(make_app):
    songs = [Song(song.artist, song.title, song.id) for song in planted.songs_of("techno")[:120]]
    with SpotifyStandIn() as spotify:
        link = f"https://open.spotify.com/playlist/{spotify.add_playlist('Night', songs)}?si=1"
        page = Visitor(make_app(**spotify.settings)).paste(link)
    assert (page.texts("h1"), "Recognised 120 of your 120" in page.text) == (["Night"], True)


def test_each_spotify_failure_has_its_own_message_and_the_form_keeps_its_text(make_app):
    with SpotifyStandIn() as spotify:
        visitor, song = Visitor(make_app(**spotify.settings, service_timeout=0.3)), [Song("A", "B")]
        ids = [
            "37i9dQZF1DXcBWIGoYBM5M",
            spotify.add_playlist("", song, owner="account-a", public=False),
            spotify.add_playlist("Empty", []),
        ]
        links = [f"spotify:playlist:{id_}" for id_ in [*ids, *[spotify.add_playlist("Fine", song)] * 3]]
        pages = [visitor.paste(link) for link in links[:3]]
        for fault in ("timeout", "quota"):
            spotify.recover()
            spotify.fail(fault, "items")
            pages.append(visitor.paste(links[-1]))
        pages.append(Visitor(make_app()).paste(links[-1]))
    assert len({page.error for page in pages}) == 6
    assert [page.value("#text") for page in pages] == links
    assert all(page.status >= 400 for page in pages)


def test_bare_ids_go_to_reccobeats_only_when_asked(make_app):
    songs = [Song(song.artist, song.title) for song in JAZZ]
    with ReccoBeatsStandIn() as reccobeats:
        reccobeats.add_songs(songs)
        page = Visitor(make_app(**reccobeats.settings)).paste("\n".join(f"spotify:track:{song.id}" for song in songs))
        assert "Recognised 0 of your 6" in page.text
        assert not reccobeats.requests
        page = page.press("Look them up")
    assert "Recognised 6 of your 6" in page.text
    assert genres(page) == ["jazz"] * 5


def test_a_preview_is_looked_up_when_it_is_asked_for(make_app):
    with DeezerStandIn() as deezer:
        deezer.add_song("ABBA", "Waterloo")
        client = make_app(**deezer.settings).test_client()
        assert client.get("/api/preview?artist=ABBA&title=Waterloo").json["url"].startswith(deezer.url)
        assert client.get("/api/preview?artist=ABBA&title=SOS").json is None


def test_a_file_of_several_playlists_offers_the_choice(visitor):
    rows = [
        f"{song.title},{song.artist},{genre} list" for genre in ("jazz", "metal") for song in planted.hits_of(genre, 4)
    ]
    page = visitor.paste(
        file=(io.BytesIO("\n".join(["Track name,Artist name,Playlist name", *rows]).encode()), "all.csv")
    )
    assert set(genres(page)) == {"jazz", "metal"}
    page = page.press("Choose", playlist="metal list")
    assert (page.texts("h1"), genres(page)) == (["metal list"], ["metal"] * 5)


def test_the_report_accounts_for_every_row_and_lets_one_be_corrected(visitor):
    lines = [
        JAZZ[0].line,
        f"{JAZZ[1].artist} - Unheard",
        "Nobody At All - Nothing",
        f"spotify:episode:{made_up_id('e')}",
    ]
    report = visitor.paste("\n".join(lines)).follow("See each one")
    assert report.texts(".report .tag") == ["Matched", "Artist only", "Not found"]
    assert "a podcast episode" in report.text
    found = report.follow("Change Nobody At All").press("Search", q="ambr amber metal")
    assert found.tracks[0] == ("Amber Metal Band", "Amber Amber Metal Song")
    page = found.press("This one")
    assert "Recognised 2 of your 3" in page.text
    assert "metal" in genres(page)


def test_one_song_leads_to_others_like_it(visitor):
    page = visitor.get("/songs").press("Search", q="bridge copper jaz").follow("Songs like")
    assert genres(page) == ["jazz"] * 5
    (artist,) = page.texts(".featured .lead")
    page = page.press("Update", count=7, model="euclidean", own_artists="y")
    assert [name for name, _ in page.tracks] == [artist] * 7
    assert len(page.soup.select(".compared")) == 7


def test_a_wild_card_is_labelled_and_repeatable(visitor):
    first, second = (visitor.paste(planted.lines(JAZZ), model="pca", wild_card="y") for _ in range(2))
    assert len(first.tracks) == 6
    assert first.texts(".because")[-1].startswith("Wild card")
    assert first.tracks == second.tracks


def test_statistics_are_drawn_from_the_library(visitor):
    page = visitor.get("/statistics")
    figures = dict(zip(page.texts(".figures dt"), page.texts(".figures dd"), strict=True))
    assert (figures["playlists"], figures["listeners"]) == ("270", "60")
    assert len(page.soup.select(".cluster")) == 34
    assert len(page.soup.select(".models li")) == 9
    assert page.texts("svg text").count("k = 17") == 2
    assert "ensemble" in page.text
    assert "simulated" not in page.text
    assert all(chart.get("aria-label") for chart in page.soup.select("svg.plot"))
