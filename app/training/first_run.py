"""Making sure that there is a bundle to serve."""

from app.engine import Engine, Engines
from app.settings import Settings
from models.base import Training
from models.bundle import Bundle, OutdatedBundle, UnusableBundle, current_folder
from models.progress import Progress


def ready_engine(settings: Settings, progress: Progress) -> Engine:
    """The current engine, after training if there is none, or only one for a starter library that has stepped aside."""
    if needs_training(settings):
        from app.training.train import train, training_turn  # slow to import, and rarely needed

        with training_turn(settings, progress):
            if needs_training(settings):
                train(settings, None, Training(progress=progress))
    return Engines(settings).current()


def library_fingerprint(settings: Settings) -> str:
    from app.database import Store  # slow to import, and a real library's bundle is served without it
    from app.library.sources import fingerprint_of, sources_in_use

    with Store(settings, "library").reading() as connection:
        return fingerprint_of(sources_in_use(connection))


def needs_training(settings: Settings) -> bool:
    folder = current_folder(settings.bundles)
    if folder is None:
        return True
    try:
        manifest = Bundle(folder).manifest
    except OutdatedBundle:
        return True
    except UnusableBundle:
        return False  # opening it reports the damage
    return manifest.starter and manifest.library != library_fingerprint(settings)
