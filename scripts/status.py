"""Show the library's sources, the bundle in use, the Spotify set-up, and whether training is due."""

from argparse import ArgumentParser, Namespace
from importlib.metadata import version

from app.database import Store
from app.engine import Engine
from app.errors import SegueError
from app.library.sources import fingerprint_of, list_sources, sources_in_use
from app.settings import Settings, load_settings
from models.bundle import current_folder
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> None:
    settings = load_settings()
    library = Store(settings, "library")
    with library.reading() as connection:
        sources, in_use = list_sources(connection), sources_in_use(connection)
    described = [
        f"{source.name} ({source.kind}, {source.imported_at:%Y-%m-%d})"
        + ", waiting for playlists" * (source not in in_use)
        for source in sources
    ]
    no_keys = "no keys, so playlist links cannot be read (set SPOTIPY_CLIENT_ID and SPOTIPY_CLIENT_SECRET)"
    lines = {
        "Segue": version("segue"),
        "Home": settings.home,
        "Database": library.engine.url.set(query={}).render_as_string() if settings.database_url else "SQLite",
        "Sources": f"\n{'':10}".join(described) or "none",
        **_bundle(settings, fingerprint_of(in_use)),
        "Spotify": "keys are set" if settings.has_spotify_keys else no_keys,
    }
    for name, value in lines.items():
        print(f"{name:<10}{value}")


def _bundle(settings: Settings, library: str) -> dict[str, str]:
    due = "due: run `segue train`"
    if (folder := current_folder(settings.bundles)) is None:
        return {"Bundle": "none", "Training": due}
    try:
        engine = Engine(folder, check_every_byte=True)
    except SegueError as error:
        return {"Bundle": error.message, "Training": due}
    return {
        "Bundle": f"{engine.bundle.folder}, trained {engine.manifest.trained_at}",
        "Models": ", ".join(engine.manifest.models),
        "Training": "up to date" if engine.manifest.library == library else f"{due}, since the library has changed",
    }


if __name__ == "__main__":
    run_as_module("status")
