"""What importing does to the library, on both databases."""

import gzip
import json

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from app.database import Store
from app.errors import SegueError
from app.library import tables
from app.settings import Settings
from tests import planted
from tests.library.helpers import (
    bring,
    content,
    playlists_in,
    plays_in,
    slice_of,
    slices,
    snapshot,
    write,
    zenodo,
    zipped,
)

SOS, FERNANDO, SOS_AGAIN = "SOAAAAAAAAAAAAAAAA", "SOBBBBBBBBBBBBBBBB", "SOCCCCCCCCCCCCCCCC"
SONG_TABLE = f"song_id,title,artist_name\n{SOS},SOS,Abba\n{FERNANDO},Fernando,ABBA\n{SOS_AGAIN},SOS (Remastered),ABBA\n"


def test_the_tables_are_what_the_migrations_make(each_database):
    with Store(each_database, "library").reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "library_version"})
        assert compare_metadata(context, tables.metadata) == []


def test_the_command_ends_with_counts(each_database, segue, tmp_path):
    playlists = planted.playlists(12)
    entries = [entry for playlist in playlists for entry in playlist["tracks"]]
    tracks, albums, artists = ({entry[key] for entry in entries} for key in ("track_uri", "album_uri", "artist_name"))
    features = planted.write_features(tmp_path / "features.csv")
    write(features, "".join(line for line in features.read_text().splitlines(True) if not line.startswith("jazz")))

    status, output, errors = segue(
        each_database, "import", planted.write_slice(tmp_path / "s.json", playlists), features
    )

    jazz = sum("jazz" in uri for uri in tracks)
    assert (status, errors.splitlines()[-1]) == (0, "Run `segue train` to use it.")
    assert {line[:24].strip(): int(line[24:].replace(",", "")) for line in output.splitlines()} == {
        "playlists": 12,
        "entries": len(entries),
        "tracks": len(tracks),
        "albums": len(albums),
        "artists": len(artists),
        "tracks without features": jazz,
        "tracks in no playlist": 700 - (len(tracks) - jazz),
        "listeners": 0,
        "play counts": 0,
    }


def test_packing_makes_no_difference(each_database, tmp_path):
    members = slices()
    gzipped = {f"{name}.gz": gzip.compress(text.encode()) for name, text in members.items()}
    loose = [write(tmp_path / "loose" / name, text) for name, text in members.items()]
    for name, packed in gzipped.items():
        write(tmp_path / "gzipped" / name, packed)
    forms = [[tmp_path / "loose"], [tmp_path / "gzipped"], [write(tmp_path / "both.zip", zipped(gzipped))], loose]
    bring(each_database, write(tmp_path / "mpd.zip", zipped(members)))
    expected = content(each_database)
    assert len(expected[1]) == 18

    for number, paths in enumerate(forms):
        other = Settings(home=tmp_path / str(number))
        bring(other, *paths)
        assert content(other) == expected
    for paths in forms[:3]:
        assert bring(each_database, *paths) == [
            f"{paths[0].name} (Million Playlist Dataset) is already in the library."
        ]
    assert (len(snapshot(each_database).sources), content(each_database)) == (1, expected)


def test_one_slice_and_then_the_whole_is_the_whole(each_database, tmp_path):
    members, whole = slices(), Settings(home=tmp_path / "whole")
    archive = write(tmp_path / "mpd.zip", zipped(members))
    bring(whole, archive)
    bring(each_database, write(tmp_path / "one.json", next(iter(members.values()))))
    bring(each_database, archive)
    assert content(each_database) == content(whole)
    assert snapshot(each_database).counts() == snapshot(whole).counts()


@pytest.mark.parametrize("together", [False, True])
def test_overlapping_play_counts_are_not_doubled(each_database, tmp_path, together):
    folder = tmp_path / "taste"
    files = [
        write(folder / "extract.txt", f"u1\t{SOS}\t3\n"),
        write(folder / "all.txt", f"u1\t{SOS}\t3\nu1\t{SOS_AGAIN}\t4\nu1\t{FERNANDO}\t9\nu2\t{FERNANDO}\t1\n"),
        write(folder / "songs.csv", SONG_TABLE),
    ]
    for path in [folder] if together else files:
        bring(each_database, path)
    assert plays_in(each_database) == {"u1": {"Fernando": 9, "SOS": 7}, "u2": {"Fernando": 1}}


def test_the_order_of_imports_does_not_matter(each_database, tmp_path):
    names = write(
        tmp_path / "names.csv", zenodo(*(("u", s.artist.upper(), s.title, "mix") for s in planted.SONGS[::9]))
    )
    paths = [planted.write_slice(tmp_path / "slice.json", planted.playlists(6)), names]
    paths += [planted.write_features(tmp_path / "features.csv"), *planted.write_plays(tmp_path, 6)]
    backwards = Settings(home=tmp_path / "backwards")
    for first, last in zip(paths, reversed(paths), strict=True):
        bring(each_database, first)
        bring(backwards, last)
    assert content(each_database) == content(backwards)


def test_sources_merge_by_song(each_database, tmp_path):
    hit, reissue = ("hit", "ABBA", "SOS"), ("reissue", "ABBA", "SOS - 2001 Remaster")
    features = "id,danceability,energy,valence,tempo\n" + f"{'reissue':X<22},0.5,0.5,0.5,120\n"
    rows = [("u", "Abba", "sos", "mix"), ("u", "ABBA", "SOS - Live", "mix"), ("u", "Portishead", "SOS", "mix")]
    bring(each_database, write(tmp_path / "names.csv", zenodo(*rows)), write(tmp_path / "songs.csv", SONG_TABLE))
    bring(each_database, write(tmp_path / "plays.txt", f"u1\t{SOS}\t3\n"), write(tmp_path / "features.csv", features))
    bring(each_database, slice_of(tmp_path / "slice.json", [reissue, hit], [hit]))

    library = snapshot(each_database)
    tracks = library.tracks
    named_only = tracks.iloc[library.entries[library.playlists.title.tolist().index("mix")]]
    assert named_only.spotify_id.tolist() == [f"{'hit':X<22}", None, None]
    assert named_only.audio.notna().tolist() == [True, False, False]  # from the other release
    assert tracks.spotify_id[library.plays.tracks[0]].tolist() == [f"{'hit':X<22}"]
    assert (len(tracks), tracks.song_number.nunique(), tracks.artist_number.nunique()) == (4, 3, 2)


def test_awkward_text_is_stored_as_it_is(each_database, tmp_path):
    titles = ["tab\there", "two\nlines\r", "back\\slash \\N", "她說 🎵", '100% "quoted"']
    bring(each_database, slice_of(tmp_path / "s.json", [(f"id{n}", "ABBA", title) for n, title in enumerate(titles)]))
    assert playlists_in(each_database) == [("", titles)]


def _broken_files():
    members = slices()
    last = list(members)[-1]
    flipped = bytearray(zipped(members))
    flipped[len(flipped) // 2] ^= 0xFF
    no_uri = json.dumps({"playlists": [{"pid": 7, "tracks": [{"pos": 0}]}]})
    features = "id,danceability,energy,valence,tempo\n" + f"{'a' * 22},0.5,0.5,0.5,120\n"
    return {
        "cut.zip": (zipped(members)[:-200], "cut.zip is damaged or cut short"),
        "flipped.zip": (bytes(flipped), r"mpd.slice.6-11.json in .*flipped.zip is damaged"),
        "late.zip": (zipped(members | {last: '{"playlists":\n[\n}'}), r"mpd.slice.12-17.json in .*late.zip, line 3: "),
        "cut.json.gz": (gzip.compress(members[last].encode())[:-50], "cut.json.gz is damaged or cut short"),
        "shape.json": (no_uri, r"shape.json, at `\$.playlists\[0\].tracks\[0\]`: .*track_uri"),
        "uri.json": (members[last].replace(":track:", ":album:"), "uri.json, playlist 12: 'spotify:album:"),
        "cell.csv": (features + f"{'b' * 22},0.5,loud,0.5,120\n", "cell.csv, line 3: energy is 'loud'"),
        "plays.txt": (f"u1\t{SOS}\t3\nu1\t{SOS}\n", "plays.txt, line 2: expected a user"),
        "names.csv": (zenodo(("u", "ABBA", "SOS", "mix")) + '"u","AB', "names.csv, line 3: expected a user"),
        "notes.txt": ("Nothing of the kind", "notes.txt holds no data set"),
    }


def test_a_broken_file_is_named_and_changes_nothing(each_database, tmp_path):
    bring(each_database, slice_of(tmp_path / "old.json", [("old", "ABBA", "SOS")]))
    before, sound = content(each_database), slice_of(tmp_path / "sound.json", [("new", "ABBA", "Fernando")])
    for name, (broken, message) in _broken_files().items():
        with pytest.raises(SegueError, match=f"{message}.* Nothing was imported.$"):
            bring(each_database, sound, write(tmp_path / name, broken))
    with pytest.raises(SegueError, match=r"absent\.zip could not be opened"):
        bring(each_database, sound, tmp_path / "absent.zip")
    assert (len(snapshot(each_database).sources), content(each_database)) == (1, before)


def test_sources_are_listed_and_removed_without_trace(each_database, segue, tmp_path):
    bring(each_database, slice_of(tmp_path / "slice.json", [("hit", "ABBA", "SOS")]))
    before = content(each_database)
    bring(each_database, write(tmp_path / "names.csv", zenodo(("u", "ABBA", "SOS", "a"), ("u", "ABBA", "Eagle", "a"))))

    listed = segue(each_database, "sources")[1].splitlines()
    assert listed[3].startswith("2   names.csv (Zenodo Spotify Playlists)")
    assert listed[4].strip() == "1 playlists, 0 listeners, 2 tracks"
    assert listed[5].strip().startswith("Licence: CC BY 4.0. Credit: Pichl")
    refusal = "segue: There is no source 9. `segue sources` lists them.\n"
    assert segue(each_database, "sources", "--remove", 2, 9) == (1, "", refusal)
    assert segue(each_database, "sources", "--remove", 2)[2].startswith("Removed names.csv")
    assert content(each_database) == before
    assert segue(each_database, "sources", "--remove", 1)[2].startswith("This leaves no playlists")
    assert segue(each_database, "sources")[2].startswith("The library is empty.")
