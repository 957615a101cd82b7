"""The starter library, and what takes its place."""

import json

import numpy as np
import pytest

from app.database import Store
from app.library.importing import REPLACES_STARTER
from app.library.names import song_key
from app.library.sources import STARTER, add_source
from app.library.starter.simulation import simulate
from app.library.starter.tags import read_songs
from app.settings import Settings
from app.training.material import read_material
from models.progress import silent
from tests import planted
from tests.library.helpers import bring, snapshot

STEPPED_ASIDE = "The starter library has stepped aside for your data."


@pytest.fixture(scope="module")
def simulated():
    return simulate()


@pytest.fixture
def starter(each_database, simulated):
    with Store(each_database, "library").writing() as connection:
        add_source(connection, STARTER, "the starter library", "starter", [simulated], silent)
    return each_database


def artists_in_use(settings):
    return set(read_material(settings, silent).catalog.artists) - {""}


def test_the_song_list_is_wide():
    songs = read_songs()
    assert len(set(map(song_key, songs.artist, songs.title))) >= 3000
    assert songs.scene.nunique() >= 60
    assert set(songs.year // 10 * 10) >= set(range(1950, 2030, 10))
    assert songs.artist.value_counts().iloc[9] >= 12


def test_an_empty_home_gets_the_same_starter_every_time_and_no_ids(tmp_path, simulated):
    settings = Settings(home=tmp_path)
    assert read_material(settings, silent).starter
    library = snapshot(settings)
    assert library.tracks.spotify_id.isna().all()
    assert library.tracks.audio.notna().all()
    assert library.playlists.title.tolist() == [playlist.title for playlist in simulated.playlists]
    assert np.array_equal(library.entries.lengths, [len(playlist.tracks) for playlist in simulated.playlists])
    assert library.plays.counts.sum() == sum(listener.plays.sum() for listener in simulated.listeners)


def test_features_wait_and_playlists_replace_it(starter, segue, tmp_path):
    ours = {song.artist for song in planted.SONGS}
    status, _, errors = segue(starter, "import", planted.write_features(tmp_path / "features.csv"))
    assert (status, "waits in the library" in errors) == (0, True)
    assert REPLACES_STARTER not in errors
    assert "segue train" not in errors
    assert not artists_in_use(starter) & ours

    errors = segue(starter, "import", planted.write_slice(tmp_path / "slice.json", planted.playlists(6)))[2]
    assert errors.splitlines()[0] == REPLACES_STARTER
    assert STEPPED_ASIDE in errors
    assert artists_in_use(starter) == ours
    assert snapshot(starter).counts()["tracks without features"] == snapshot(starter).counts()["listeners"] == 0


def test_play_counts_replace_it_once_their_songs_have_names(starter, tmp_path):
    triplets, names = planted.write_plays(tmp_path, 6)
    assert "wait in the library for their songs' names" in bring(starter, triplets)[-1]
    assert read_material(starter, silent).starter
    said = bring(starter, names)
    assert (said[0], said[-1]) == (REPLACES_STARTER, STEPPED_ASIDE)
    assert artists_in_use(starter) <= {song.artist for song in planted.SONGS}
    assert all(key.startswith("fan-") for key in snapshot(starter).listener_keys)


def test_play_counts_alone_train_and_serve_and_unnamed_songs_stay_unseen(each_database, segue, tmp_path):
    bring(each_database, *planted.write_plays(tmp_path, 18))
    assert segue(each_database, "train", "--models", "neighbours")[0] == 0
    (tmp_path / "mine.txt").write_text(planted.lines(planted.hits_of("jazz", 14)))

    def picks(*arguments):
        status, output, errors = segue(each_database, *arguments, "--format", "json")
        assert status == 0, errors
        return json.loads(output)["tracks"]

    alone = picks("recommend", tmp_path / "mine.txt")
    assert [planted.genre_of(track["artist"]) for track in alone] == ["jazz"] * 5
    # Every listener of a genre played its unnamed song, so no song is more popular.
    popular = picks("recommend", tmp_path / "mine.txt", "--model", "popular", "-n", 50)
    group = picks("group", "--user", "fan-jazz-0", "--user", "fan-metal-0", "-n", 20)
    assert (len(popular), len(group)) == (50, 20)
    assert {f"{track['artist']} - {track['title']}" for track in popular + group} <= {s.line for s in planted.SONGS}
