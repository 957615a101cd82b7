"""Continuing one listener's playlist: match, score, rank, explain."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from app.engine import Engine
from app.errors import SegueError
from app.intake.matching import Matched, match
from app.intake.reading import unknown_ids
from app.intake.rows import Music, Row
from app.library.catalog import Catalog, Named
from app.library.names import artist_key
from app.recommending.editing import chosen_part
from app.recommending.guessing import title_if_meant
from app.recommending.opinion import Opinion
from app.recommending.portrait import with_portrait
from app.recommending.results import Pick, Recognition, Result, Wishes
from models.arrays import Bools
from models.base import Scores
from models.picking import Rules, Shortlist, pick_tracks, without_songs
from models.registry import MODELS
from models.text import digest

WILD_CARD = "Wild card: drawn at random from the whole library"
STARTER_NOTICE = (
    "These picks come from the starter library: its song list is model-written, and its playlists are simulated."
)


def continue_playlist(
    music: Music, wishes: Wishes, engine: Engine, kept: Sequence[Pick] = (), portrait: bool = False
) -> Result:
    """`kept` are earlier picks that stay at the top of the list. `portrait` also describes the listener's own music."""
    music = as_meant(music, wishes, engine)
    matched = _listen(music, wishes, engine.catalog)
    result = _answer(matched, music, wishes, engine, kept)
    return with_portrait(result, matched.query, engine) if portrait else result


def as_meant(music: Music, wishes: Wishes, engine: Engine) -> Music:
    """The part of the music that is continued."""
    music = chosen_part(music, wishes.playlist)
    return music if wishes.title else title_if_meant(music, engine)


def _listen(music: Music, wishes: Wishes, catalog: Catalog) -> Matched:
    """Match the music, with the songs that the listener asked for more of at its end."""
    title = wishes.title.strip() or music.title
    if not music.rows and not title:
        found = f"Nothing usable was found: {music.skipped[0].reason.rstrip('.')}. " if music.skipped else ""
        raise SegueError("no_music", f"{found}Give a playlist link, some songs as “Artist - Title”, or just a title.")
    return match(msgspec.structs.replace(music, rows=music.rows + rows_of(wishes.liked), title=title), catalog)


def _answer(matched: Matched, music: Music, wishes: Wishes, engine: Engine, kept: Sequence[Pick]) -> Result:
    catalog, asked = engine.catalog, wishes.model or engine.models[0]
    wishes.filters.check(engine.statistics.coverage)
    opinion = Opinion.ask(engine, matched, asked)
    rules = Rules(
        wishes.count,
        _allowed(matched, wishes, catalog),
        None if wishes.own_artists else wishes.max_per_artist,
        wishes.deep_cuts,
        catalog.listings,
        _leanings(wishes, engine, opinion.model),
    )
    picks = [pick for pick in kept if pick.because != WILD_CARD]
    chosen = tuple(catalog.known([pick.track for pick in kept]).tolist())
    rules = replace(rules, count=wishes.count - len(picks) + len(chosen))
    recognition = _recognition(matched, music, catalog)
    notices = _notices(opinion, asked, recognition, music)
    for source in (opinion, opinion.instead(engine, "popular")):
        if len(picks) < wishes.count:
            ranking = pick_tracks(source.scores, catalog.data, rules, chosen)
            scores = opinion.scores.of(ranking.tracks) if source is not opinion else ranking.scores
            picks += [
                Pick(catalog.named(track), round(score, 5), source.because(track, engine))
                for track, score in zip(ranking.tracks.tolist(), scores.tolist(), strict=True)
            ]
            chosen += tuple(ranking.tracks.tolist())
            if source is not opinion and len(ranking.tracks):
                notices.append(f"The model ran out of songs, so the last {len(ranking.tracks)} are popular ones.")
    if len(picks) < wishes.count:
        notices.append(f"The library has only {len(picks)} songs that fit.")
    if wishes.wild_card:
        picks += [pick for pick in kept if pick.because == WILD_CARD] or _wild_card(matched, rules, chosen, catalog)
    notices += [STARTER_NOTICE] * engine.manifest.starter
    return Result(tuple(picks), tuple(notices), opinion.model, recognition)


def rows_of(tracks: Iterable[Named]) -> tuple[Row, ...]:
    return tuple(Row(track.artist, track.title, track.spotify_id) for track in tracks)


def _allowed(matched: Matched, wishes: Wishes, catalog: Catalog) -> Bools:
    data = catalog.data
    unwanted = data.track_song[catalog.known(wishes.hidden + wishes.disliked)]
    allowed = wishes.filters.passing(catalog) & without_songs(data, np.concatenate([matched.own_songs, unwanted]))
    artists = catalog.artist_by_key.find(map(artist_key, wishes.hidden_artists))
    if wishes.new_artists:
        artists = np.union1d(artists, matched.query.artists)
    for artist in artists[artists >= 0].tolist():
        allowed[data.artist_starts[artist] : data.artist_starts[artist + 1]] = False
    if wishes.own_artists:
        allowed &= np.isin(data.track_artist, matched.query.artists)
    return allowed


def _wild_card(matched: Matched, rules: Rules, chosen: Iterable[int], catalog: Catalog) -> list[Pick]:
    """One track at random, but always the same for the same music: the first from there on that the list can take."""
    shortlist = Shortlist(catalog.data, rules.max_per_artist, chosen)
    tracks = np.flatnonzero(rules.allowed)
    draw = digest(repr((matched.query.title, [row.named for row in matched.rows]))) % len(rules.allowed)
    drawn = next(filter(shortlist.accepts, map(int, np.roll(tracks, -np.searchsorted(tracks, draw)))), None)
    return [] if drawn is None else [Pick(catalog.named(drawn), 0, WILD_CARD)]


def _leanings(wishes: Wishes, engine: Engine, model: str) -> list[tuple[Scores, int]]:
    return [
        (Opinion.ask(engine, match(Music(rows_of(tracks), ordered=False), engine.catalog), model).scores, direction)
        for tracks, direction in ((wishes.liked, 1), (wishes.disliked, -1))
        if tracks
    ]


def _recognition(matched: Matched, music: Music, catalog: Catalog) -> Recognition:
    own = replace(matched, rows=matched.rows[: len(music.rows)])
    skipped = sum(entry.count for entry in music.skipped)
    return Recognition(own.recognised, own.artist_only, own.not_found, skipped, len(unknown_ids(music, catalog)))


def _notices(opinion: Opinion, asked: str, recognition: Recognition, music: Music) -> list[str]:
    notices = []
    if opinion.refusal and opinion.model == "popular" and not (recognition.tracks or recognition.artists_only):
        notices.append("The library knows none of this, so these are its most popular songs.")
    elif opinion.refusal:
        used = MODELS[opinion.model].label
        notices.append(
            f"“{MODELS[asked].label}” needs {opinion.refusal}, so “{used}” ({opinion.model}) answered instead."
        )
    if recognition.skipped:
        reasons = "; ".join(list(dict.fromkeys(entry.reason.rstrip(".") for entry in music.skipped))[:3])
        notices.append(f"Skipped {recognition.skipped} of the entries: {reasons}.")
    return notices
