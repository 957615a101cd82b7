"""Small data sets, and ways to look at a library."""

import io
import json
import tarfile
import zipfile

import zstandard

from app.database import Store
from app.fetching.from_disk import import_from_disk
from app.library.snapshot import read_snapshot
from app.library.sources import list_sources
from models.progress import silent
from tests import planted

NOON = 1_796_000_000
ZENODO_HEADER = '"user_id", "artistname", "trackname", "playlistname"\n'


def bring(settings, *paths):
    """Import in this process, and return the warnings followed by the notices."""
    warnings = []
    notices = import_from_disk(settings, Store(settings, "library"), paths, silent, warnings.append, map)
    return warnings + notices


def snapshot(settings):
    with Store(settings, "library").reading() as connection:
        return read_snapshot(connection, list_sources(connection))


def content(settings):
    """Everything that training would see, in a form that can be compared."""
    library = snapshot(settings)
    tracks = library.tracks.drop(columns="uses").astype(object)
    return tracks.where(tracks.notna(), None).to_numpy().tolist(), sorted(playlists_in(settings)), plays_in(settings)


def playlists_in(settings):
    """Each playlist's title and the titles of its tracks."""
    library = snapshot(settings)
    titles = library.tracks.title.to_numpy()
    return [(title, titles[library.entries[row]].tolist()) for row, title in enumerate(library.playlists.title)]


def plays_in(settings):
    """For each listener, the plays of each title."""
    library = snapshot(settings)
    titles, plays = library.tracks.title.to_numpy(), library.plays
    counts = plays.counts.tolist()
    return {
        key: dict(zip(titles[plays.tracks[row]], counts[plays.tracks.starts[row] :], strict=False))
        for row, key in enumerate(library.listener_keys)
    }


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return buffer.getvalue()


def slices(count=3, size=6):
    """The members of a small Million Playlist Dataset."""
    playlists = planted.playlists(count * size)
    return {
        f"data/mpd.slice.{first}-{first + size - 1}.json": json.dumps(
            {"playlists": playlists[first : first + size]}, indent=1
        )
        for first in range(0, count * size, size)
    }


def slice_of(path, *playlists):
    """Each playlist is a list of (id, artist, title), where a short id is padded."""
    entries = [
        [
            {"track_uri": f"spotify:track:{id_:X<22}", "artist_name": by, "track_name": title}
            for id_, by, title in tracks
        ]
        for tracks in playlists
    ]
    return planted.write_slice(path, [{"pid": pid, "tracks": tracks} for pid, tracks in enumerate(entries)])


def zenodo(*rows):
    return ZENODO_HEADER + "".join('"' + '","'.join(row) + '"\n' for row in rows)


def listen(user, minute, title, artist="ABBA", album=None, **info):
    names = {"artist_name": artist, "track_name": title, "release_name": album, "additional_info": info}
    return {"user_id": user, "user_name": f"name-{user}", "timestamp": NOON + 60 * minute, "track_metadata": names}


def dump(*months):
    """A ListenBrainz archive. Each month is a list of listens, or of raw lines."""
    members = {"SCHEMA_SEQUENCE": "1"} | {
        f"listens/2026/{number}.listens": "".join(f"{x if isinstance(x, str) else json.dumps(x)}\n" for x in month)
        for number, month in enumerate(months, 1)
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(f"listenbrainz-listens-dump-1-incremental/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return zstandard.compress(buffer.getvalue())
