"""Zip files, such as Spotify's account data and Exportify's "Export all". Nothing is written to disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from app.errors import SegueError
from app.intake.limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, MAX_ZIP_MEMBERS, too_large

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")

_READABLE = {".json", ".jsonl", ".jspf", ".csv", ".tsv", ".txt", ".m3u", ".m3u8", ".pls", ".xml", ".xspf", ".wpl"}
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
# Other methods cannot be unpacked a bounded piece at a time.
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


def members(data: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Each member that may hold music, in the archive's order."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in _wanted(archive.infolist()):
                with archive.open(member) as stream:
                    # Asking for the declared size also bounds a member that declares too little.
                    yield PurePosixPath(member.filename), stream.read(member.file_size)
    except _DAMAGE:
        raise SegueError("broken_file", "This zip is damaged or cut short. Download it again.") from None


def _wanted(listed: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    if any(member.filename in _DOCUMENT_MEMBERS for member in listed):
        message = "This is a spreadsheet or a document. Save it as CSV, or copy the songs and paste them."
        raise SegueError("not_a_playlist", message)
    paths = ((PurePosixPath(member.filename), member) for member in listed)
    wanted = [member for path, member in paths if path.suffix.lower() in _READABLE and not path.name.startswith(".")]
    sizes = [member.file_size for member in wanted]
    if len(wanted) > MAX_ZIP_MEMBERS:
        raise too_large(f"This zip holds more than {MAX_ZIP_MEMBERS:,} files")
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise too_large(f"This zip unpacks to more than {MAX_UNPACKED_BYTES >> 20:,} MB")
    if max(sizes, default=0) > MAX_UPLOAD_BYTES:
        raise too_large(f"A file in this zip unpacks to more than {MAX_UPLOAD_BYTES >> 20} MB")
    if any(member.flag_bits & 1 or member.compress_type not in _METHODS for member in wanted):
        message = "This zip has a password or an unusual compression. Unpack it and send the file inside."
        raise SegueError("broken_file", message)
    return wanted
