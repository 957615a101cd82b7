"""Time importing, training and answering on a large library, each beside its peer."""

import argparse
import json
import time
import zipfile
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import requests
from implicit.als import AlternatingLeastSquares
from sklearn.metrics.pairwise import cosine_similarity
from threadpoolctl import threadpool_limits

from app.engine import Engine, Engines
from app.settings import Settings
from benchmarks.measuring import milliseconds, private_megabytes, run_segue, server
from models.arrays import Ints, Ragged
from models.base import CannotAnswer, Model
from models.dataset import Query
from models.sound import SoundSpace

PEER_SLICES = 40  # the peer's time is scaled up from these
PEER_ITERATIONS, TIMED_ITERATIONS = 15, 2
QUERIES, SEEDS, PICKS = 60, 25, 500


def time_import(home: Path, mpd: Path, features: Path) -> None:
    with zipfile.ZipFile(mpd) as archive:
        slices = [name for name in archive.namelist() if name.endswith(".json")]
        started, tracks = time.perf_counter(), {}
        for name in slices[:PEER_SLICES]:
            playlists = json.loads(archive.read(name))["playlists"]
            tracks.update({track["track_uri"]: track for playlist in playlists for track in playlist["tracks"]})
        peer = (time.perf_counter() - started) * len(slices) / len(slices[:PEER_SLICES])
    del tracks
    cost = run_segue(home, "import", mpd)
    print(f"import: {cost}; json.loads {peer:.0f} s; ratio {cost.seconds / peer:.2f}", flush=True)
    print(f"import of the audio features: {run_segue(home, 'import', features)}", flush=True)


def fit_peer(engine: Engine, iterations: int) -> tuple[Any, float]:
    """implicit's ALS on the same playlists, and its time per iteration."""
    data = engine.catalog.data
    matrix = data.playlists.matrix(data.track_count)
    with threadpool_limits(1, "blas"):
        peer, finished = AlternatingLeastSquares(128, iterations=iterations, random_state=0), []
        peer.fit(matrix, show_progress=False, callback=lambda _, seconds, __: finished.append(seconds))
    return peer, float(np.mean(finished))


def time_answers(engine: Engine, peer: Any) -> None:
    data = engine.catalog.data
    rows = np.random.default_rng(7).choice(np.flatnonzero(data.playlists.lengths > SEEDS), QUERIES)
    queries = [data.query(data.playlists[row][:SEEDS], data.titles[row]) for row in rows]
    vectors = SoundSpace.fit(data).vectors(data.audio)

    def by_als(seeds: Ints) -> object:
        return peer.recommend(0, Ragged.of([seeds]).matrix(data.track_count), PICKS, recalculate_user=True)

    def by_cosine(seeds: Ints) -> object:
        return np.argsort(-cosine_similarity(vectors[seeds].mean(axis=0, keepdims=True), vectors)[0])[:PICKS]

    als, cosine = (milliseconds(ask, [query.tracks for query in queries]) for ask in (by_als, by_cosine))
    print(f"peers: implicit ALS {als:.1f} ms, scikit-learn cosine and sort {cosine:.1f} ms")
    engine.bundle.verify(thoroughly=True)  # which brings its files into memory, where the peers have their arrays
    with threadpool_limits(1):  # as in a server's worker
        for name in engine.models:
            own = milliseconds(partial(_top, engine.model(name)), queries)
            print(f"{name}: {own:.1f} ms; {own / als:.2f} of ALS, {own / cosine:.3f} of cosine", flush=True)


def _top(model: Model, query: Query) -> None:
    with suppress(CannotAnswer):
        model.score(query).top(PICKS)


def time_serving(home: Path, engine: Engine) -> None:
    catalog, rng = engine.catalog, np.random.default_rng(8)
    tracks = [catalog.named(track) for track in rng.choice(catalog.data.playlists.values, 40)]
    typed = [f"{track.title} {track.artist}"[:length] for track in tracks for length in (1, 3, 6, 10, 15, 25)]
    started = time.perf_counter()
    with server(home) as (url, process), requests.Session() as session:
        print(f"server start to first answer: {time.perf_counter() - started:.1f} s")
        search = milliseconds(lambda text: session.get(f"{url}/api/v1/songs", params={"q": text}), typed, 95)
        for track, model in product(tracks[:6], engine.models):
            body = {"text": f"{track.artist} - {track.title}", "model": model}
            requests.post(f"{url}/api/v1/recommendations", json=body, timeout=60).raise_for_status()
        print(
            f"search as you type: {search:.1f} ms at the 95th percentile; workers' own MB: {private_megabytes(process)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mpd", type=Path, help="the Million Playlist Dataset's zip, or a stand-in for it")
    parser.add_argument("features", type=Path)
    parser.add_argument("home", type=Path, help="a new folder")
    parser.add_argument("--steps", default="import,train,answer,serve", help="later ones can be run again on their own")
    options = parser.parse_args()
    steps, home = options.steps.split(","), options.home
    if "import" in steps:
        time_import(home, options.mpd, options.features)
    if steps == ["import"]:
        return
    cost = run_segue(home, "train") if "train" in steps else None
    engine = Engines(Settings(home=home)).current()
    if cost or "answer" in steps:
        peer, per_iteration = fit_peer(engine, TIMED_ITERATIONS if cost else 1)
        whole = PEER_ITERATIONS * per_iteration
        print(f"implicit ALS: {whole:.0f} s" + (f"; train: {cost}; ratio {cost.seconds / whole:.2f}" if cost else ""))
        time_answers(engine, peer)
    if "serve" in steps:
        time_serving(home, engine)


if __name__ == "__main__":
    main()
