import numpy as np

from app.database import Store
from app.library.encoding import encoding_of
from app.library.importing import import_paths
from app.settings import Settings
from app.training.material import read_material
from models.progress import silent
from tests import planted


def test_a_very_long_playlist_becomes_several_and_loses_no_track(tmp_path):
    entries = [{"track_uri": song.uri, "track_name": song.title, "artist_name": song.artist} for song in planted.SONGS]
    content = [{"pid": 0, "name": "All", "tracks": entries}, {"pid": 1, "name": "Few", "tracks": entries[:3] * 2}]
    settings = Settings(home=tmp_path)
    import_paths(Store(settings, "library"), [planted.write_slice(tmp_path / "slice.json", content)], silent)
    catalog = read_material(settings, silent).catalog
    assert list(zip(catalog.data.titles, catalog.data.playlists.lengths, strict=True)) == [
        ("All", 500),
        ("All", 340),
        ("Few", 3),
    ]
    assert catalog.playlist_by_key.find(["0", "1"]).tolist() == [0, 2]
    assert np.all(catalog.listings > 0)


def test_short_utf_8_is_never_taken_for_windows_text():
    assert {encoding_of(f"A - {chr(point)}".encode()) for point in range(0xC0, 0x9000, 97)} == {"utf_8_sig"}
    assert encoding_of("Beyoncé - Halo".encode("cp1252")) == "cp1252"
