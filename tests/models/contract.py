"""What every model must do. A model's tests inherit from `ModelContract` and supply the fixture `model`."""

from dataclasses import replace

import numpy as np
import pytest

from app.intake.matching import match
from app.intake.rows import Music, Row
from models.base import CannotAnswer
from tests import planted


def query_of(songs, engine, title=""):
    return match(Music(tuple(Row(spotify_id=song.id) for song in songs), title=title), engine.catalog).query


def genres_of(tracks, engine):
    return [planted.genre_of(engine.catalog.artists[track]) for track in tracks]


class ModelContract:
    personal = True  # its picks depend on the seeds

    @pytest.fixture
    def query(self, engine):
        return query_of(planted.hits_of("jazz", 8), engine)

    def test_ranks_distinct_named_tracks_that_are_not_seeds(self, model, query):
        ranking = model.score(query).top(20)
        assert len(set(ranking.tracks)) == 20
        assert not set(ranking.tracks) & set(query.tracks)
        assert model.data.named[model.score(query).top(2000).tracks].all()
        assert np.isfinite(ranking.scores).all()
        assert ranking.scores[0] == ranking.scores.max()
        assert (np.diff(ranking.scores[5:]) <= 0).all()  # the first five may be chosen for variety

    @pytest.mark.parametrize("genre", ["jazz", "techno"])
    def test_finds_the_planted_taste(self, model, engine, genre):
        tracks = model.score(query_of(planted.hits_of(genre, 8), engine)).top(10).tracks
        assert (genres_of(tracks, engine).count(genre) >= 8) == self.personal

    def test_keeps_to_the_allowed_tracks(self, model, query):
        allowed = np.arange(model.data.track_count) % 2 == 0
        tracks = model.score(query).top(10, allowed).tracks
        assert len(tracks) == 10
        assert allowed[tracks].all()
        assert not len(model.score(query).top(10, np.zeros_like(allowed)).tracks)

    def test_scores_given_tracks_as_it_ranks_them(self, model, query):
        scores = model.score(query)
        ranking = scores.top(10)
        assert scores.of(ranking.tracks[::-1]) == pytest.approx(ranking.scores[::-1], abs=1e-4)
        assert np.isfinite(scores.of(np.arange(model.data.track_count))).all()

    def test_credits_the_seeds_of_the_same_taste(self, model, engine):
        scores = model.score(query_of(planted.hits_of("jazz", 9) + planted.hits_of("metal", 1), engine))
        jazz = np.array([artist.endswith("Jazz Band") for artist in engine.catalog.artists])
        for track in scores.top(3, jazz).tracks:
            seeds = scores.credit(track).seeds
            assert seeds.shape == (10,)
            assert seeds.argmax() < 9 and seeds.max() > 0 if self.personal else not seeds.any()

    def test_answers_the_same_after_saving_and_loading(self, model, query, tmp_path):
        model.save(tmp_path / "model")
        before, after = (
            each.score(query).top(20) for each in (model, type(model).load(tmp_path / "model", model.data))
        )
        assert after.tracks.tolist() == before.tracks.tolist()
        assert after.scores == pytest.approx(before.scores)

    def test_says_so_when_it_has_nothing_to_go_on(self, model, engine):
        empty = query_of([], engine)
        if self.personal:
            with pytest.raises(CannotAnswer):
                model.score(empty)
        else:
            assert len(model.score(empty).top(5).tracks) == 5

    def test_takes_thousands_of_weighted_seeds(self, model, engine):
        query = query_of(planted.hits_of("jazz", 60) * 50, engine)
        query = replace(query, weights=np.linspace(1, 6, len(query), dtype=np.float32), ordered=False)
        scores = model.score(query)
        tracks = scores.top(5).tracks
        assert len(tracks) == 5
        assert not set(tracks) & set(query.tracks)
        assert scores.credit(tracks[0]).seeds.shape == (3000,)
