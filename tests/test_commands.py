import ast
import json
import socket
import subprocess
import sys

import pytest

from app.settings import Settings
from scripts.main import COMMANDS
from tests import planted
from tests.server import ROOT, start

SONG = planted.SONGS[0]


def test_read_prints_the_contracts_json(trained, segue, tmp_path):
    (tmp_path / "in.txt").write_text(f"{SONG.line}\n{SONG.line}\nNobody - Nothing")
    status, printed, _ = segue(trained, "read", tmp_path / "in.txt", "--format", "json")
    names = {"artist": SONG.artist, "title": SONG.title}
    assert (status, json.loads(printed)["tracks"]) == (
        0,
        [
            names | {"spotify_id": None, "plays": 2, "match": names | {"by": "name", "uri": SONG.uri}},
            {"artist": "Nobody", "title": "Nothing", "spotify_id": None, "plays": 1, "match": None},
        ],
    )


def test_a_command_runs_as_a_module_on_standard_input_and_prints_only_the_result(trained):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    printed, told = start(trained, "-m", "scripts.recommend", "-", "--format", "csv", **pipes).communicate(
        SONG.line.encode()
    )
    header, *rows = printed.decode("utf-8-sig").splitlines()
    assert (header, len(rows)) == ("Title,Artist,Spotify URI", 5)
    assert b"Recognised 1 of 1" in told


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["recommend"], "Give a playlist link"),
        (["recommend", "missing.csv"], "no file called missing.csv"),
        (["recommend", "."], "Is a directory"),
        (["recommend", SONG.line, "--model", "magic"], "no model called “magic”"),
        (["recommend", "spotify:playlist:" + "a" * 22], "keys"),
        (["group"], "at least one member"),
        (["group", "--user", "ghost"], "“ghost”"),
        (["train", "--models", "magic"], "no model called “magic”"),
        (["predict", "challenge.json", "-o", "missing/out.csv"], "no folder called missing"),
        (["restore", ROOT / "README.md"], "not a Segue backup"),
    ],
)
def test_an_error_is_one_message(trained, segue, arguments, words):
    status, printed, told = segue(trained, *arguments)
    assert (status, printed, len(told.splitlines()), words in told) == (1, "", 1, True)


@pytest.mark.parametrize("name", ["SEGUE_PUBLIC_URL", "SEGUE_DEEZER_URL"])
def test_an_address_without_its_scheme_is_refused(segue, tmp_path, name):
    settings = Settings(home=tmp_path).model_copy(update={name.removeprefix("SEGUE_").lower(): "music.example.org"})
    assert f"{name} is not valid: it must start with https://" in segue(settings, "status")[2]


def test_a_home_may_start_with_a_tilde(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Settings(home="~/music").home == tmp_path / "music"


def test_a_damaged_database_is_named_and_left_alone(segue, tmp_path):
    (tmp_path / "library.sqlite").write_bytes(b"damaged " * 999)
    status, _, told = segue(Settings(home=tmp_path), "status")
    assert (status, told) == (1, "segue: The library database could not be used: file is not a database.\n")
    assert (tmp_path / "library.sqlite").read_bytes() == b"damaged " * 999


def test_a_neural_model_without_pytorch_says_what_to_install(trained, segue, monkeypatch):
    monkeypatch.setattr("models.registry.find_spec", lambda _: None)
    for arguments in (["train", "--models", "mmcf"], ["recommend", SONG.line, "--model", "ncf"]):
        assert "pip install '.[neural]'" in segue(trained, *arguments)[2]


def test_serve_says_when_its_port_is_taken(trained, segue):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try another --port" in segue(trained, "serve", "--port", taken.getsockname()[1])[2]


def test_status_says_whether_training_is_due(trained, segue, tmp_path):
    assert "Sources   none" in segue(Settings(home=tmp_path / "empty"), "status")[1]
    printed = segue(trained, "status")[1]
    assert all(
        words in printed for words in ("slice.json (Million Playlist Dataset", "best, ", "up to date", "no keys")
    )
    segue(trained, "import", planted.write_slice(tmp_path / "more.json", planted.playlists(3, seed=9)))
    assert "due: run `segue train`" in segue(trained, "status")[1]


def test_status_hides_the_databases_password(postgres_url, segue, tmp_path):
    url = postgres_url if ":" in postgres_url.split("//")[1].split("@")[0] else postgres_url.replace("@", ":secret@")
    assert ":***@" in segue(Settings(home=tmp_path, database_url=url), "status")[1]


def test_help_loads_no_heavy_library():
    code = "import sys; from scripts.main import main\ntry: main(['--help'])\nfinally: print(sorted(sys.modules))"
    printed = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout
    assert all(name in printed for name in COMMANDS)
    assert not {"numpy", "flask", "sqlalchemy", "pydantic"} & set(ast.literal_eval(printed.splitlines()[-1]))


def test_evaluate_runs_the_mood_test_on_playlists_chosen_by_title(trained, segue):
    arguments = ("evaluate", "--models", "neighbours", "--playlists", 5, "--format", "json", "--moods")
    moods = json.loads(segue(trained, *arguments, "Rainy,workout")[1])["moods"]
    assert all(moods["neighbours"][mood]["mean"] > 2 * moods["popular"][mood]["mean"] for mood in ("Rainy", "workout"))
    assert "“polka”" in segue(trained, *arguments, "polka")[2]
