"""One importer per data set. A file goes to the first that recognises its content."""

from app.library.importers import features, mpd

IMPORTERS = (mpd.IMPORTER, features.IMPORTER)
