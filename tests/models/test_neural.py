from dataclasses import replace

import numpy as np
import pytest

from app.engine import Engines
from models.arrays import Ragged, Texts
from models.base import BadSettings, CannotAnswer, Training
from models.registry import MODELS
from tests import planted
from tests.models.contract import ModelContract, genres_of, query_of

torch = pytest.importorskip("torch")

SMALL = {
    "ncf": {"batch": 32, "factors": 32, "epochs": 2, "negatives": 64, "positives": 8},
    "mmcf": {"batch": 32, "hidden": 32, "tied_epochs": 2, "scheme_epochs": 1, "title_units": 16, "title_epochs": 6},
}
each_model = pytest.mark.parametrize("name", list(SMALL))


class Interrupted(Exception):
    pass


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Other test processes are using the other cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def data(engine):
    return engine.catalog.data


@pytest.fixture(scope="module")
def models(data):
    return {name: fit(name, data) for name in SMALL}


def fit(name, data, training=None, **settings):
    return MODELS[name].model.fit(data, replace(training or Training(), settings={name: SMALL[name] | settings}))


def picked_genres(model, query, engine):
    return genres_of(model.score(query).top(10).tracks, engine)


def all_scores(model, engine):
    query = query_of(planted.hits_of("jazz", 12), engine, "rainy")
    return model.score(query).of(np.arange(model.data.track_count))


class TestNeuralModels(ModelContract):
    @pytest.fixture(params=list(SMALL))
    def model(self, request, models):
        return models[request.param]

    @pytest.mark.parametrize(("count", "ordered"), [(1, True), (5, True), (25, True), (25, False)])
    def test_answers_from_artists_alone(self, model, engine, count, ordered):
        query = query_of(planted.hits_of("metal", count), engine).by_artist_only(np.ones(count, bool))
        assert picked_genres(model, replace(query, ordered=ordered), engine).count("metal") >= 8

    def test_gives_no_credit_to_a_seed_that_it_does_not_know(self, model, query):
        unknown = np.arange(len(query)) == 2
        scores = model.score(replace(query.by_artist_only(unknown), artists=np.where(unknown, -1, query.artists)))
        assert ((scores.credit(scores.top(1).tracks[0]).seeds == 0) == unknown).all()

    def test_keeps_its_weights_when_refitted(self, model, engine):
        data = model.data.without(np.arange(5))
        refitted = model.refit(data, Training())
        assert refitted.data is data
        assert (all_scores(refitted, engine) == all_scores(model, engine)).all()


@each_model
def test_learns_the_tastes_without_its_warm_start(name, data, engine, monkeypatch):
    monkeypatch.setattr(
        "models.neural.course.Course.directions",
        lambda course, width: np.zeros((len(course.vocabulary), width), np.float32),
    )
    faster = {"ncf": {"epochs": 4, "learning_rate": 0.02}, "mmcf": {"tied_epochs": 4, "tied_learning_rate": 0.02}}
    model = fit(name, replace(data, audio=np.full_like(data.audio, np.nan)), **faster[name])
    for genre in ("jazz", "techno"):
        assert picked_genres(model, query_of(planted.hits_of(genre, 8), engine), engine).count(genre) >= 8


def test_credit_adds_up_to_the_change_in_the_score():
    from models.neural.bags import attribute

    parts = torch.tensor([[1.0, 0], [0, 2], [0, 0]])
    shares = attribute(parts, lambda points: points[:, 0] ** 2 + 3 * points[:, 1] + 7)
    assert shares == pytest.approx([1, 6, 0])


def test_each_scheme_shows_its_own_part_of_a_playlist():
    from models.neural.batches import Batch, Scheme

    batch = Batch(np.arange(300), np.repeat(np.arange(300), 200), np.zeros((60_000, 2), int))
    reach = {Scheme.ONE_SEED: 60, Scheme.FEW_SEEDS: 50, Scheme.OPENING: 120, Scheme.SCATTERED: 200}
    for scheme, length in reach.items():
        shown = batch.shown([scheme], np.random.default_rng(0)).reshape(300, 200).mean(axis=0)
        assert np.flatnonzero(shown).max() + 1 == pytest.approx(length, abs=2)
        assert shown[0] == pytest.approx(0.65 if scheme == Scheme.SCATTERED else 0.75, abs=0.07)


def test_the_scheme_follows_the_query(data):
    from models.neural.batches import Scheme

    shapes = [(0, True), (1, True), (5, True), (25, True), (25, False)]
    schemes = [Scheme.serving(data.query(range(count), ordered=ordered)) for count, ordered in shapes]
    assert schemes == [Scheme.ONE_SEED, *Scheme]


@each_model
def test_the_vocabulary_is_capped(name, data, engine):
    model = fit(name, data, max_songs=30, max_artists=5)
    assert len(model.vocabulary.songs) == 30
    assert len(model.vocabulary.artists) <= 35
    scores = model.score(data.query(model.vocabulary.tracks[:3]))
    assert len(scores.top(500).tracks) <= 30
    assert not scores.credit(np.setdiff1d(np.arange(data.track_count), model.vocabulary.tracks)[0]).seeds.any()


@each_model
def test_needs_songs_that_playlists_share(name, data):
    lonely = replace(data, playlists=Ragged.of([[0, 1], [1, 2]]))
    assert "3 or more playlists" in MODELS[name].model.lacks(lonely)
    assert MODELS[name].model.lacks(data) is None


class TestTitles:
    @pytest.mark.parametrize("title", ["techno", "TECHNO!!", "technoo"])
    def test_a_title_alone_is_enough(self, models, engine, title):
        scores = models["mmcf"].score(query_of([], engine, title))
        tracks = scores.top(10).tracks
        assert genres_of(tracks, engine).count("techno") >= 8
        assert scores.credit(tracks[0]).title > 0

    def test_seeds_outweigh_the_title(self, models, engine):
        query = query_of(planted.hits_of("jazz", 12), engine, "metal")
        assert picked_genres(models["mmcf"], query, engine).count("jazz") >= 8

    @pytest.mark.parametrize("network", ["cnn", "rnn"])
    def test_reads_emoji_and_any_script(self, data, engine, network, tmp_path):
        foreign = {"jazz": "🦩", "metal": "🦔", "country": "ქართული", "techno": "電気", "workout": "Ёжик"}
        titles = Texts.of(foreign.get(title, title) for title in data.titles)
        model = fit("mmcf", replace(data, titles=titles), title_network=network, title_learning_rate=0.01)
        model.save(tmp_path / "model")
        model = type(model).load(tmp_path / "model", data)
        for genre, title in foreign.items():
            assert picked_genres(model, query_of([], engine, title), engine).count(genre) >= 8

    def test_ignores_a_title_of_unknown_characters(self, models, engine):
        with pytest.raises(CannotAnswer):
            models["mmcf"].score(query_of([], engine, "ქართული 🦩"))

    def test_a_library_without_titles_answers_from_seeds(self, data, engine):
        model = fit("mmcf", replace(data, titles=Texts.of([""] * len(data.titles))))
        assert picked_genres(model, query_of(planted.hits_of("jazz", 3), engine, "metal"), engine).count("jazz") >= 8
        with pytest.raises(CannotAnswer):
            model.score(query_of([], engine, "metal"))


class TestCheckpoints:
    @pytest.fixture
    def steps(self):
        return []

    @pytest.fixture
    def training(self, tmp_path, steps):
        return Training(checkpoints=tmp_path, progress=lambda step, done: steps.append((step, done)))

    @staticmethod
    def interrupt(name, data, training, stage):
        def progress(step, done):
            if step.endswith(stage) and done > 0.6:
                raise Interrupted

        with pytest.raises(Interrupted):
            fit(name, data, replace(training, progress=progress))

    @pytest.mark.parametrize(
        ("name", "stage"), [("ncf", "artists and songs"), ("mmcf", "tied weights"), ("mmcf", "titles")]
    )
    def test_a_resumed_run_gives_the_same_model(self, name, stage, data, models, engine, training, steps):
        self.interrupt(name, data, training, stage)
        resumed = fit(name, data, training)
        assert steps[0] == (f"Training {name}: {stage}", 0.5)
        assert (all_scores(resumed, engine) == all_scores(models[name], engine)).all()
        assert not list(training.checkpoints.iterdir())

    @pytest.mark.parametrize("change", ["settings", "data", "damage"])
    def test_starts_again_after_a_change(self, change, data, training, steps):
        self.interrupt("ncf", data, training, "playlists and songs")
        (checkpoint,) = training.checkpoints.rglob("*.pt")
        if change == "damage":
            checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
        fit("ncf", data.without(np.arange(1)) if change == "data" else data, training, seed=int(change == "settings"))
        assert ("Training ncf: playlists and songs", 0) in steps
        assert not list(training.checkpoints.iterdir())


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("ncf", "epoch", 3),
        ("ncf", "epochs", 0),
        ("ncf", "epochs", 1.5),
        ("ncf", "epochs", True),
        ("ncf", "learning_rate", float("nan")),
        ("ncf", "min_playlists", 10_000),
        ("mmcf", "hidden", "wide"),
        ("mmcf", "hidden_keep", 1.5),
        ("mmcf", "title_network", "lstm"),
    ],
)
def test_a_bad_setting_is_named(name, setting, value, data):
    with pytest.raises(BadSettings, match=setting):
        fit(name, data, **{setting: value})


class TestCommand:
    def test_adds_to_the_models_already_trained(self, trained, segue, tmp_path):
        before = Engines(trained).current().models
        path = tmp_path / "f.toml"
        path.write_text("[mmcf]\n" + "".join(f"{name} = {value}\n" for name, value in SMALL["mmcf"].items()))
        assert segue(trained, "train", "--models", "mmcf", "--settings", path)[0] == 0
        engine = Engines(trained).current()
        assert set(engine.models) == {*before, "mmcf"}
        assert engine.model("mmcf").settings.hidden == SMALL["mmcf"]["hidden"]
        assert set(engine.evaluation.models) == set(engine.models)

    def test_refuses_bad_settings(self, trained, segue, tmp_path):
        path = tmp_path / "f.toml"
        path.write_text("[ncf]\nepochs = -1\n")
        status, output, errors = segue(trained, "train", "--models", "ncf", "--settings", path)
        assert status != 0
        assert not output
        assert "[ncf] epochs" in errors
