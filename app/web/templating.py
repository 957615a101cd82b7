"""Functions and constants for templates."""

from urllib.parse import quote

from flask import Flask, g

from app.intake.matching import RowMatch
from app.library.catalog import Named
from app.library.names import plain_title
from app.recommending.continuing import STARTER_NOTICE
from app.recommending.results import MAX_COUNT
from app.web import charts
from app.web.addresses import address_for_guests
from app.web.context import site
from models.groups.strategies import STRATEGIES
from models.registry import MODELS
from models.text import digest

HUES = 12
FEATURE_LABELS = {
    "valence": "Positivity",
    "duration_ms": "Length (minutes)",
    "loudness": "Loudness (dB)",
    "tempo": "Tempo (BPM)",
}


def add_helpers(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        MODELS=MODELS,
        STRATEGIES=STRATEGIES,
        charts=charts,
        site=site,
        shareable=lambda path: address_for_guests(path)[0],
        on_starter=_on_starter,
        STARTER_NOTICE=STARTER_NOTICE,
        MAX_COUNT=MAX_COUNT,
    )
    app.jinja_env.filters.update(
        hue=lambda text: digest(text) % HUES,
        number=lambda value: f"{value:,}",
        percent=lambda share: f"{share:.0%}",
        counted=lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
        feature=lambda name: FEATURE_LABELS.get(name, name.capitalize()),
        chance=lambda chance: f"{chance:.0%}" if chance >= 0.01 else "<1%",
        day=lambda moment: f"{moment.day} {moment:%b %Y}",
        as_fields=lambda track: {"artist": track.artist, "title": track.title, "id": track.spotify_id},
        given=_given,
        plain_title=plain_title,
        listen_url=_listen_url,
    )


def _on_starter() -> bool:
    return "engine" in g and g.engine.manifest.starter


def _given(found: RowMatch) -> str:
    """A row in the listener's own words, or for a bare id, in the library's."""
    names = found.row if found.row.artist or found.row.title else found.named
    if names:
        return " – ".join(filter(None, [names.artist, names.title]))
    return f"spotify:track:{found.row.spotify_id}" if found.row.spotify_id else found.row.isrc or ""


def _listen_url(track: Named) -> str:
    if track.spotify_id:
        return f"https://open.spotify.com/track/{quote(track.spotify_id, safe='')}"
    return f"https://open.spotify.com/search/{quote(f'{track.artist} {track.title}', safe='')}"
