import io
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from app.engine import Engine
from app.library.catalog import Named
from app.recommending.results import Pick, Wishes
from app.recommending.steering import still_standing
from app.settings import Settings
from app.statistics.facts import Coverage
from app.web import create_app
from models.audio import COLUMN
from tests import planted
from tests.web.visitor import Visitor

JAZZ = planted.hits_of("jazz", 4)
BY_NAME = {(song.artist, song.title): song for song in planted.SONGS}


@pytest.fixture
def result(visitor):
    return visitor.paste(planted.lines(JAZZ))


def songs(page):
    return [BY_NAME[track] for track in page.tracks]


def test_a_result_is_shared_by_its_address_and_deleted_by_its_maker(app_on_each_database):
    maker, friend = Visitor(app_on_each_database), Visitor(app_on_each_database)
    page = maker.paste(planted.lines(JAZZ), title="Mine")
    assert len(page.path) >= len("/r/") + 22
    assert friend.get(page.path).tracks == page.tracks
    assert "Mine" in maker.get("/mine").text
    assert "Mine" not in friend.get("/mine").text
    assert [friend.forge(f"{page.path}/delete").status, friend.get(f"{page.path}/report").status] == [403, 403]

    friends_version = friend.get(page.path).press("More picks")
    assert maker.get(page.path).tracks == page.tracks
    page.press("Yes, delete")
    assert [maker.get(page.path).status, friend.get(friends_version.path).status] == [404, 404]
    with app_on_each_database.extensions["segue"].store.reading() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM musics").scalar() == 0


def test_results_and_parties_stay_the_same_through_a_retrain_and_a_restart(trained, segue, tmp_path):
    visitor = Visitor(create_app(trained))
    page = visitor.paste(planted.lines(JAZZ), model="als")
    party = (
        visitor.get("/party")
        .press("Start", name="Late")
        .follow("Add your own")
        .press("Join", name="A", text=JAZZ[0].line)
    )
    more = planted.write_slice(tmp_path / "more.json", planted.playlists(8, seed=5))
    assert segue(trained, "import", more)[0] == 0
    (trained.bundles / "current").unlink()
    assert segue(trained, "train", "--models", "neighbours")[0] == 0

    assert visitor.paste(JAZZ[0].line).texts(".eyebrow") == ["5 picks · Similar playlists model"]
    restarted = Visitor(create_app(trained))
    assert restarted.get(page.path).tracks == page.tracks
    assert restarted.get(party.path).tracks == party.tracks
    assert restarted.get(page.path).press("More picks").tracks[:5] == page.tracks


def test_more_picks_keep_the_first_ones(result):
    more = result.press("More picks")
    assert (more.tracks[:5], len(set(more.tracks))) == (result.tracks, 10)


def test_hiding_refills_the_list_and_can_be_undone(result):
    hidden = result.press("Hide this song")
    assert (hidden.tracks[:4], len(hidden.tracks)) == (result.tracks[1:], 5)
    assert result.tracks[0] not in hidden.press("Update the picks", count=100).tracks
    assert hidden.follow("Undo").tracks == result.tracks
    assert hidden.press("Undo: Not").tracks == result.tracks

    artist = result.tracks[0][0]
    assert artist not in dict(result.press(f"Hide {artist}").press("Update the picks", count=100).tracks)


def test_hiding_an_artist_hides_every_spelling():
    picks = [Pick(Named(artist, "Song"), 0, "") for artist in ("MEDUZA", "Meduza feat. Goodboys", "Other")]
    assert still_standing(picks, Wishes(hidden_artists=("Meduza",)), "hide-artist") == picks[2:]


def test_a_wild_card_stays_until_it_is_hidden(visitor):
    page = visitor.paste(planted.lines(JAZZ), wild_card="y")
    wild = page.tracks[-1]
    for label, count in (("More picks", 11), ("Hide this song", 6), (f"More like {wild[1]}", 6)):
        tracks = page.press(label).tracks
        assert (tracks[-1], len(set(tracks))) == (wild, count)
    assert wild not in page.press(f"Less like {wild[1]}").tracks


def test_a_wild_card_keeps_to_the_artist_cap(visitor):
    page = visitor.paste(planted.lines(JAZZ), wild_card="y").press("Update", count=200)
    assert max(Counter(artist for artist, _ in page.tracks).values()) == 2


def test_more_and_less_like_this_shift_the_list(visitor):
    page = visitor.paste(planted.lines(planted.hits_of("jazz", 8) + planted.hits_of("metal", 1)), count=40)
    liked = songs(page)[-1]

    def by_its_genre(other):
        return sum(
            1 / (place + 1) for place, song in enumerate(songs(other)) if song.genre == liked.genre and song != liked
        )

    more, less = page.press(f"More like {liked.title}"), page.press(f"Less like {liked.title}")
    assert liked in songs(more)
    assert liked not in songs(less)
    assert by_its_genre(less) < by_its_genre(page) < by_its_genre(more)


def test_a_like_is_taken_back_by_a_second_press_or_by_its_opposite(result):
    title = result.tracks[0][1]
    liked = result.press(f"More like {title}")
    assert len(liked.soup.select("[aria-pressed=true]")) == 1
    assert liked.press(f"More like {title}").tracks == result.tracks
    assert liked.press(f"Less like {title}").texts("[name=remark]") == [f"Less like “{title}”"]


def test_links_for_other_devices_carry_the_network_address(visitor, result, monkeypatch):
    monkeypatch.setattr("app.web.addresses._network_address", lambda: "192.0.2.7")
    profile = visitor.get("/profile").press("Save", user_id="owl", text=JAZZ[0].line)
    for path, field in ((result.path, "#share"), (profile.path, "#edit-link")):
        page = visitor.get(path, environ_overrides={"SERVER_NAME": "0.0.0.0"})
        assert page.value(field) == f"http://192.0.2.7:8000{path}"


def test_new_artists_only(result):
    assert not {song.artist for song in songs(result.press("Update", new_artists="y", count=30))} & {
        s.artist for s in JAZZ
    }


def test_the_dial_runs_from_hits_to_deep_cuts(result, engine):
    def listings(dial):
        tracks = engine.catalog.positions([Named(*track) for track in result.press("Update", deep_cuts=dial).tracks])
        return engine.catalog.listings[tracks].mean()

    assert listings(-2) > listings(0) > listings(2)


def test_decade_and_lyrics_filters_refill_the_list(result):
    found = songs(result.press("Update", decade="1990", clean="y", count=20))
    assert len(found) == 20
    assert all(song.number % 2 == 1 and song.number % 3 for song in found)


@pytest.mark.parametrize(
    ("fields", "feature", "lowest", "highest"),
    [
        ({"min_energy": 54, "max_energy": 61}, "energy", 0.54, 0.61),
        ({"max_tempo": 110}, "tempo", 0, 110),
        ({"mood": "chill"}, "energy", 0, 0.5),
    ],
)
def test_sound_filters_refill_the_list(result, engine, fields, feature, lowest, highest):
    tracks = engine.catalog.positions([Named(*track) for track in result.press("Update", **fields).tracks])
    values = engine.catalog.data.audio[tracks, COLUMN[feature]]
    assert len(values) == 5
    assert np.all((values >= lowest) & (values <= highest))


def test_filters_that_nothing_passes_are_explained(result):
    assert "only 0 songs that fit" in result.press("Update", min_tempo=299).text
    assert "lowest tempo is above the highest" in result.press("Update", min_tempo=150, max_tempo=100).error


def test_filters_lapse_when_a_new_library_lacks_their_data(visitor, result, engine, monkeypatch):
    filters = {"decade": "1990", "min_tempo": 299, "mood": "sad"}
    result = result.press("Update", **filters)
    host = visitor.get("/party").press("Start", name="Late").press("Update the playlist", **filters)
    monkeypatch.setattr(Engine, "statistics", replace(engine.statistics, coverage=Coverage(False, False, [])))

    assert len(visitor.get(result.path).press("Update").tracks) == 5
    guest = host.follow("Add your own").press("Join", name="A", text=JAZZ[0].line)
    assert (len(guest.tracks), "no longer has the data" in guest.text) == (20, True)
    host = visitor.get(host.path).press("Update the playlist")
    assert (host.status, "no longer has the data" in host.text) == (200, False)


def test_a_list_with_a_lapsed_filter_can_be_continued(result, engine, monkeypatch):
    result = result.press("Update", decade="1990")
    monkeypatch.setattr(Engine, "statistics", replace(engine.statistics, coverage=Coverage(True, True, [])))
    more = result.press("More picks")
    assert (len(more.tracks), "no longer has the data" in more.text) == (10, True)


@pytest.mark.parametrize("label", ["Spotify links", "CSV", "Text", "M3U", "JSPF"])
def test_an_export_reads_back_in_as_the_same_songs(result, visitor, label):
    exported = result.follow(label).response
    assert exported.headers["Content-Disposition"].startswith("attachment")
    report = visitor.paste(file=(io.BytesIO(exported.data), "list")).follow("See each one")
    assert report.texts(".report strong") == [" – ".join(track) for track in result.tracks]


def test_a_small_bare_library_trains_and_hides_the_controls_that_it_has_no_data_for(tmp_path, segue):
    settings = Settings(home=tmp_path / "home")
    segue(
        settings, "import", planted.write_slice(tmp_path / "s.json", planted.playlists(50, titles=False, albums=False))
    )
    status, _, told = segue(settings, "train")
    assert (status, "Left out cosine: the library needs audio features." in told, "default is best" in told) == (
        0,
        True,
        True,
    )
    visitor = Visitor(create_app(settings))
    page = visitor.paste(planted.lines(JAZZ))
    assert [song.genre for song in songs(page)] == ["jazz"] * 5
    assert not page.soup.select("[name=mood], [name=min_tempo], [name=decade], [name=clean]")
    assert [visitor.get(path).status for path in ("/statistics", "/group", "/songs")] == [200] * 3
    assert "popular" in visitor.paste(title="anything").text
