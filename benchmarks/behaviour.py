"""Check what `best` promises beyond its ranking, on playlists that the bundle was not trained on."""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from app.engine import Engine, Engines
from app.intake.matching import match
from app.intake.rows import Music, Row
from app.library.files import DataFile
from app.library.importers.mpd import Entry, decode
from app.settings import Settings
from models.arrays import Ints
from models.dataset import Query
from models.evaluation.metrics import LIST_LENGTH, ndcg
from models.evaluation.moods import mood_playlists
from models.picking import Rules, pick_tracks, without_songs

SEEDS = 10


def query_of(entries: list[Entry], engine: Engine) -> Query:
    rows = tuple(Row(track.artist, track.title, track.spotify_id) for track in map(Entry.track, entries))
    return match(Music(rows), engine.catalog).query


def five_picks(query: Query, engine: Engine) -> Ints:
    data = engine.catalog.data
    rules = Rules(5, without_songs(data, data.track_song[query.known_tracks]))
    return pick_tracks(engine.model("best").score(query), data, rules).tracks


def unknown_music(cases: list[tuple[Query, Ints]], engine: Engine) -> None:
    gains = []
    for query, hidden in cases:
        masked = query.by_artist_only(np.ones(len(query), bool))
        known, unknown = (engine.model("best").score(q).top(LIST_LENGTH + SEEDS).tracks for q in (query, masked))
        lists = (known, unknown[~np.isin(unknown, query.tracks)], unknown)
        gains.append([ndcg(np.flatnonzero(np.isin(tracks[:LIST_LENGTH], hidden)), len(hidden)) for tracks in lists])
    known, absent, present = np.mean(gains, axis=0)
    print(f"NDCG {known:.3f}. From artists alone it keeps {absent / known:.1%},", end=" ")
    print(f"or {present / known:.1%} if the seeds themselves may be picked and count as misses.")


def calibration(cases: list[tuple[Query, Ints]], engine: Engine) -> None:
    tops = [(engine.model("best").score(query).top(20), hidden) for query, hidden in cases]
    scores = np.concatenate([top.scores for top, _ in tops])
    hits = np.concatenate([np.isin(top.tracks, hidden) for top, hidden in tops])
    for part in np.array_split(np.argsort(scores), 5):
        print(f"scored {scores[part].mean():.1%}, added {hits[part].mean():.1%}")


def reasons(cases: list[tuple[Query, Ints]], engine: Engine) -> None:
    """Take out the seed that the first pick's reason names, or another one, and score that pick again."""
    model, rng, kept = engine.model("best"), np.random.default_rng(0), []
    for query, _ in cases:
        scores, track = model.score(query), five_picks(query, engine)[:1]
        named = scores.credit(int(track[0])).seeds.argmax()
        other = rng.choice(np.delete(np.arange(len(query)), named))
        without = [model.score(query.take(np.arange(len(query)) != seed)).of(track)[0] for seed in (named, other)]
        kept.append(np.array(without) / scores.of(track)[0])
    named_share, other_share = np.median(kept, axis=0)
    print(f"A pick keeps {named_share:.0%} of its score without the seed it names, {other_share:.0%} without another.")


def divided(engine: Engine) -> None:
    """Joins the openings of library playlists. A pick belongs to a half that would have it among its own top 500."""
    model, data, both = engine.model("best"), engine.catalog.data, []
    jazz, metal = (
        [data.playlists[row][:SEEDS] for row in rows[:8]] for rows in mood_playlists(data, ["jazz", "metal"]).values()
    )
    for halves in [pair[::order] for pair in product(jazz, metal) for order in (1, -1)]:
        picks = five_picks(data.query(np.concatenate(halves)), engine)
        both.append(all(np.isin(picks, model.score(data.query(half)).top(LIST_LENGTH).tracks).any() for half in halves))
    print(f"Half jazz, half metal: both get picks in {sum(both)} of {len(both)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("playlists", type=Path, help="held-out playlists, as a slice of the Million Playlist Dataset")
    options = parser.parse_args()
    engine, playlists = Engines(Settings(home=options.home)).current(), decode(DataFile(options.playlists), Entry)
    cases = []
    for playlist in (playlist for playlist in playlists if len(playlist.tracks) > SEEDS):
        hidden = {entry.track_uri[-22:] for entry in playlist.tracks[SEEDS:]}
        cases.append((query_of(playlist.tracks[:SEEDS], engine), engine.catalog.track_by_id.find(hidden)))
    cases = [case for case in cases if np.count_nonzero(engine.catalog.listings[case[0].known_tracks]) >= 2]
    first_ten = [case for case in cases if 40 <= SEEDS + len(case[1]) <= 100]  # as in the challenge
    with threadpool_limits(1):
        unknown_music(first_ten, engine)
        calibration(cases, engine)
        reasons(first_ten, engine)
        divided(engine)


if __name__ == "__main__":
    main()
