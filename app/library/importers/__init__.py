"""One importer per data set. A file goes to the first that recognises its content."""

from app.library.importers import features, mpd, taste_profile

IMPORTERS = (mpd.IMPORTER, features.IMPORTER, taste_profile.PLAYS, taste_profile.SONGS)
