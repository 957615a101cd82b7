from functools import partial

import numpy as np
import pytest

from app.intake.rows import Music, Row
from app.recommending.continuing import continue_playlist
from app.recommending.results import Wishes
from models.base import ListedScores, Side
from models.picking import Rules, pick_tracks
from models.titles import Titles
from tests import planted
from tests.models.contract import genres_of, query_of


def picks_for(engine, songs=(), **wishes):
    return continue_playlist(Music(tuple(Row(s.artist, s.title) for s in songs)), Wishes(**wishes), engine).picks


def genres(picks):
    return [planted.genre_of(pick.track.artist) for pick in picks]


def test_beats_the_baselines_on_held_out_playlists(engine):
    ndcg = {name: report.overall["ndcg"].mean for name, report in engine.evaluation.models.items()}
    assert ndcg["best"] > ndcg["neighbours"] > ndcg["popular"]
    assert engine.models[0] == "best"


def test_scores_are_the_chance_of_a_hit(engine):
    rng, scores, hits = np.random.default_rng(99), [], []
    for genre in planted.GENRES * 20:
        songs = planted.draw(genre, rng)
        ranking = engine.model("best").score(query_of(songs[:5], engine)).top(10)
        scores += ranking.scores.tolist()
        hits += np.isin(ranking.tracks, query_of(songs[5:], engine).tracks).tolist()
    assert np.mean(scores) == pytest.approx(np.mean(hits), abs=0.06)


@pytest.mark.parametrize(
    ("title", "genre"),
    [
        ("Rainy Sunday", "rainy"),
        ("gym 💪", "workout"),
        ("💪🏽", "workout"),
        ("wrokout", "workout"),
        ("música para días de lluvia", "rainy"),
        ("ジャズの夜", "jazz"),
        ("МЕТАЛ", "metal"),
        ("Amber Country Band", "country"),
    ],
)
def test_a_title_alone_is_enough(engine, title, genre):
    picks = picks_for(engine, title=title)
    assert genres(picks) == [genre] * 5
    assert picks[0].because == f"Fits the title “{title}”"


def test_a_title_that_shares_nothing_is_like_no_playlist():
    titles = Titles.fit(["road trip", "", "chill"])
    assert titles.known_terms("xylophone zzz") == []
    assert titles.likeness(titles.known_terms("Road-Trip!")).tolist() == pytest.approx([1, 0, 0])


def test_artists_alone_are_enough(engine):
    rows = tuple(Row(song.artist, "A song that nobody has") for song in planted.hits_of("techno", 4))
    result = continue_playlist(Music(rows), Wishes(), engine)
    assert (result.model, result.recognition.tracks, result.recognition.artists_only) == ("best", 0, 4)
    assert genres(result.picks) == ["techno"] * 5


@pytest.mark.parametrize(("jazz", "metal"), [(10, 10), (1, 1), (30, 20)])
def test_both_halves_of_a_divided_playlist_get_picks(engine, jazz, metal):
    found = genres(picks_for(engine, planted.hits_of("jazz", jazz) + planted.hits_of("metal", metal)))
    assert found.count("jazz") >= 2
    assert found.count("metal") >= 2


def test_a_reason_names_seeds_without_which_the_pick_would_score_less(engine):
    songs = [song for genre in ("jazz", "metal", "techno") for song in planted.hits_of(genre, 2)]

    def score_without(song, track):
        return engine.model("best").score(query_of([s for s in songs if s != song], engine)).of(track)[0]

    for pick in picks_for(engine, songs):
        track = engine.catalog.positions([pick.track])
        named = [song for song in songs if song.title in pick.because]
        unrelated = [song for song in songs if song.genre != planted.genre_of(pick.track.artist)]
        assert named and not set(named) & set(unrelated)
        assert score_without(named[0], track) < np.median([score_without(song, track) for song in unrelated])


def test_a_side_that_is_crowded_out_of_the_ranking_gets_a_query_of_its_own(engine):
    data = engine.catalog.data

    class OnlyMetal(ListedScores):
        def sides(self, tracks):
            alone = partial(engine.model("best").score, query_of(planted.hits_of("jazz", 3), engine))
            return [Side(0.5, tracks, None), Side(0.5, tracks[:0], alone)]

    metal = np.sort(query_of(planted.songs_of("metal"), engine).tracks)
    scores = OnlyMetal(data, query_of([], engine), metal, np.ones(len(metal)), None)
    assert (
        sorted(genres_of(pick_tracks(scores, data, Rules(6, data.named)).tracks, engine))
        == ["jazz"] * 3 + ["metal"] * 3
    )
