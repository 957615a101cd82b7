"""Importing with every importer, including those that need the settings or the intake."""

from collections.abc import Sequence
from pathlib import Path

from app.database import Store
from app.fetching import own_exports
from app.library.importers import listenbrainz
from app.library.importing import IMPORTERS, Warn, import_paths
from app.settings import Settings
from models.parallel import Spread, map_on_processes
from models.progress import Progress


def import_from_disk(
    settings: Settings,
    library: Store,
    paths: Sequence[Path],
    progress: Progress,
    warn: Warn = lambda _: None,
    spread: Spread = map_on_processes,
) -> list[str]:
    """As `import_paths`."""
    importers = (*IMPORTERS, listenbrainz.importer(settings.home))
    return import_paths(library, paths, progress, importers, own_exports.importer(settings), spread, warn)
