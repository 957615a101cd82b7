"""The open data sets, and how to find their files at the publisher or on a mirror."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urljoin

import msgspec

from app.errors import SegueError
from app.fetching.remote import Checksum, RemoteFile, links_at, look_at, name_in, text_at
from app.library.importers import listenbrainz, taste_profile, zenodo
from app.library.records import Kind

_DAY = re.compile(r"listenbrainz-dump-((\d+)-\d{8}-\d{6})-incremental")
_DAY_ARCHIVE = re.compile(r"listenbrainz-listens-dump-[\w-]+\.tar\.(?:zst|xz)")

Parcel = list[RemoteFile]
"""Files that are imported together."""


@dataclass(frozen=True)
class Publisher:
    kind: Kind
    address: str  # of a folder
    # Given the folder, the number of days and the names of the library's sources: what is still to be fetched.
    find: Callable[[str, int, Collection[str]], list[Parcel]]


def _listenbrainz(base: str, days: int, imported: Collection[str]) -> list[Parcel]:
    folders = [(int(name[2]), name[1], link) for link in links_at(base) if (name := _DAY.fullmatch(name_in(link)))]
    newest: list[Parcel] = []
    for _, day, link in sorted(folders, reverse=True):
        if len(newest) == days:
            break
        if any(f"-dump-{day}-" in source for source in imported):
            newest.append([])
            continue
        archives = (look_at(url) for url in links_at(link.rstrip("/") + "/") if _DAY_ARCHIVE.fullmatch(name_in(url)))
        # The checksum is written last, so a day without one is still being published.
        if archive := next((file for file in archives if file and file.checksum), None):
            newest.append([archive])
    if not newest:
        raise _not_found(base, "ListenBrainz dump with a checksum")
    return [parcel for parcel in newest if parcel]


def _zenodo(base: str, _days: int, imported: Collection[str]) -> list[Parcel]:
    files = _named_files(base, ["spotify_playlists.zip"], imported)
    return [[replace(file, checksum=file.checksum or _zenodo_checksum(file))] for file in files]


def _zenodo_checksum(file: RemoteFile) -> Checksum | None:
    """Zenodo lists checksums in the record's JSON."""
    record = re.match(r"(.*)/records?/(\d+)/files/", file.url)
    listing = text_at(f"{record[1]}/api/records/{record[2]}") if record else None
    with suppress(msgspec.DecodeError, LookupError, TypeError):
        checksums = {each["key"]: each["checksum"] for each in msgspec.json.decode(listing or "")["files"]}
        if found := re.fullmatch(r"(md5|sha256):(\w+)", checksums[file.name]):
            return Checksum(found[1], found[2])
    return None


def _taste_profile(base: str, _days: int, imported: Collection[str]) -> list[Parcel]:
    files = _named_files(base, ["challenge/train_triplets.txt.zip", "AdditionalFiles/unique_tracks.txt"], imported)
    return [files] if files else []


def _named_files(base: str, paths: list[str], imported: Collection[str]) -> list[RemoteFile]:
    """A mirror may keep the publisher's folders or not, and its address may be that of one of the files."""
    if name_in(base) in map(name_in, paths):
        base = urljoin(base.rstrip("/"), ".")
    files = []
    for path in (path for path in paths if name_in(path) not in imported):
        file = look_at(base + path) or look_at(base + name_in(path))
        if file is None:
            raise _not_found(base, name_in(path))
        files.append(file)
    return files


def _not_found(base: str, what: str) -> SegueError:
    advice = "Name a mirror with --from, or download the files yourself and use `segue import`."
    return SegueError("not_found", f"There is no {what} at {base}. {advice}")


PUBLISHERS = {
    "listenbrainz": Publisher(
        listenbrainz.KIND, "https://data.metabrainz.org/pub/musicbrainz/listenbrainz/incremental/", _listenbrainz
    ),
    "zenodo": Publisher(zenodo.IMPORTER.kind, "https://zenodo.org/record/2594557/files/", _zenodo),
    "taste-profile": Publisher(
        taste_profile.PLAYS.kind, "http://millionsongdataset.com/sites/default/files/", _taste_profile
    ),
}
