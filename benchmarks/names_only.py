"""What a source without ids costs: python -m benchmarks.names_only MPD_ZIP [--held-out N]

One library has the playlists as they are. In the other, every second playlist has only artists and titles, in
Zenodo's layout. Both answer the same held-out playlists from their first tracks, and are scored by song.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

from app.database import Store
from app.intake.matching import match
from app.intake.rows import Music, Row
from app.library.catalog import Catalog
from app.library.files import discover
from app.library.importers import mpd
from app.library.importing import import_paths
from app.library.names import song_key
from app.settings import Settings
from app.training.material import read_material
from models.arrays import distinct
from models.base import CannotAnswer, Model, Training
from models.evaluation.metrics import LIST_LENGTH, estimate, ndcg
from models.progress import silent
from models.registry import MODELS

COMPARED = ("neighbours", "als")
SEEDS = 10
Playlist = mpd.SlicePlaylist[mpd.Entry]


def library_of(folder: Path, with_ids: list[Playlist], names_only: list[Playlist]) -> Catalog:
    folder.mkdir()
    (folder / "slice.json").write_bytes(msgspec.json.encode({"playlists": with_ids}))
    with (folder / "names.csv").open("w", encoding="utf-8") as file:
        file.write('"user_id", "artistname", "trackname", "playlistname"\n')
        for playlist in names_only:
            for entry in playlist.tracks:
                cells = (str(playlist.pid), entry.artist_name, entry.track_name, playlist.name)
                file.write(",".join(f'"{" ".join((cell or "").split())}"' for cell in cells) + "\n")
    settings = Settings(home=folder / "home", database_url=None)
    import_paths(Store(settings, "library"), [folder / "slice.json", folder / "names.csv"], silent)
    return read_material(settings, silent).catalog


def ndcg_by_song(model: Model, catalog: Catalog, playlist: Playlist) -> float:
    """Hidden songs that the library lacks count as misses."""
    tracks, song_of = [entry.track() for entry in playlist.tracks], catalog.data.track_song
    keys = [song_key(track.artist or "", track.title or "") for track in tracks]
    hidden = set(keys[SEEDS:]) - set(keys[:SEEDS])
    matched = match(Music(tuple(Row(t.artist, t.title, t.spotify_id) for t in tracks[:SEEDS])), catalog)
    try:
        ranked = distinct(song_of[model.score(matched.query).top(2 * LIST_LENGTH).tracks])
    except CannotAnswer:
        return 0
    ranked = ranked[~np.isin(ranked, matched.own_songs)][:LIST_LENGTH]
    wanted = catalog.track_by_song.find(hidden)
    return ndcg(np.flatnonzero(np.isin(ranked, song_of[wanted[wanted >= 0]])), max(len(hidden), 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mpd", type=Path, help="a sample: it is held in memory")
    parser.add_argument("--held-out", type=int, default=1000)
    options = parser.parse_args()
    slices = filter(mpd.IMPORTER.recognises, discover(options.mpd))
    playlists = [playlist for file in slices for playlist in mpd.decode(file, mpd.Entry)]
    playlists = [playlists[place] for place in np.random.default_rng(0).permutation(len(playlists))]
    held_out = [playlist for playlist in playlists if len(playlist.tracks) >= 2 * SEEDS][: options.held_out]
    held_pids = {playlist.pid for playlist in held_out}
    rest = [playlist for playlist in playlists if playlist.pid not in held_pids]
    with TemporaryDirectory() as folder:
        catalogs = library_of(Path(folder, "all"), rest, []), library_of(Path(folder, "half"), rest[::2], rest[1::2])

    print(f"{len(rest):,} playlists, {len(held_out):,} held out. NDCG@{LIST_LENGTH} by song, from {SEEDS} tracks.")
    for name in COMPARED:
        fitted = [(MODELS[name].model.fit(catalog.data, Training()), catalog) for catalog in catalogs]
        whole, half = np.array([[ndcg_by_song(*each, playlist) for playlist in held_out] for each in fitted])
        change = estimate((half - whole) / whole.mean())
        scores = f"all ids {whole.mean():.4f}, half names only {half.mean():.4f}"
        print(f"{name:<12}{scores}: {change.mean:+.1%} ± {change.margin:.1%}")


if __name__ == "__main__":
    main()
