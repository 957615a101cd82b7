"""What a typed line with no artist may mean: a song's title, or a playlist's. Matching takes no such risk."""

from app.engine import Engine
from app.intake.matching import RowMatch, match
from app.intake.rows import Music, Row
from app.library.catalog import Named
from app.library.names import title_key
from app.recommending.editing import corrected

_MAX_LINES = 20
_SEARCHED = 20


def guesses(music: Music, engine: Engine) -> list[tuple[Row, Named]]:
    """The song that each such line most likely means."""
    rows = tuple(row for row in music.rows if row.line and not row.title)[:_MAX_LINES]
    matches = zip(rows, match(Music(rows), engine.catalog).rows, strict=True)
    return [(row, track) for row, found in matches if (track := _best_known(row.line or "", found, engine))]


def with_guesses(music: Music, engine: Engine) -> Music:
    for row, track in guesses(music, engine):
        music = corrected(music, row, track)
    return music


def title_if_meant(music: Music, engine: Engine) -> Music:
    """A single line that matches nothing, such as "rainy sunday", is the playlist's title."""
    if len(music.rows) != 1 or music.title:
        return music
    (row,) = music.rows
    if row.title or not row.line or match(music, engine.catalog).rows[0].by:
        return music
    return Music(skipped=music.skipped, title=row.line)


def _best_known(line: str, found: RowMatch, engine: Engine) -> Named | None:
    """The most listed song of that title, unless an artist of that name is listed more."""
    if found.track >= 0:
        return None
    catalog, key = engine.catalog, title_key(line)
    to_beat = catalog.artist_listings[found.artist] if found.by else -1
    titled = [
        track for track in engine.search.find(line, _SEARCHED).tolist() if title_key(catalog.titles[track]) == key
    ]
    best = max(titled, key=lambda track: catalog.listings[track], default=None)
    return catalog.named(best) if best is not None and catalog.listings[best] > to_beat else None
