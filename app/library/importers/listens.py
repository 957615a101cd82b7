"""Reading ListenBrainz's lines of JSON. Clients may send anything, so no field's type is taken on trust."""

import re
from collections.abc import Iterator
from typing import IO, Annotated, Any

import msgspec

from app.library.files import DataFile
from app.library.records import Track

SKIPPED_BEFORE_MS = 30_000
_BLOCK_BYTES = 1 << 20
_SPOTIFY_TRACK = re.compile(r"(?:open\.spotify\.com/(?:intl-[\w-]+/)?track/|spotify:track:)([0-9A-Za-z]{22})\b")
_ISRC = re.compile(r"[A-Z]{2}[0-9A-Z]{3}\d{7}")


class _Info(msgspec.Struct, gc=False):
    spotify_id: Any = None
    origin_url: Any = None
    isrc: Any = None
    artist_names: Any = None
    spotify_artist_ids: Any = None
    release_artist_name: Any = None
    duration_ms: Any = None
    duration: Any = None
    ms_played: Any = None


class _Metadata(msgspec.Struct, gc=False):
    artist_name: str
    track_name: str
    release_name: Any = None
    additional_info: _Info | None = None


class Listen(msgspec.Struct, gc=False):
    user_id: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
    timestamp: float
    track_metadata: _Metadata

    def track(self) -> Track | None:
        """None for a listen that lacks a name, or that was skipped."""
        said = self.track_metadata
        info = said.additional_info or _NO_INFO
        artist, title = _lead_artist(said.artist_name, info).strip(), said.track_name.strip()
        if not (artist and title) or (isinstance(info.ms_played, int) and info.ms_played < SKIPPED_BEFORE_MS):
            return None
        return Track(
            artist,
            title,
            (said.release_name or None) if isinstance(said.release_name, str) else None,
            _spotify_id(info.spotify_id) or _spotify_id(info.origin_url),
            isrc=_isrc(info.isrc),
            duration_ms=_milliseconds(info.duration_ms, 1) or _milliseconds(info.duration, 1000),
        )


_NO_INFO = _Info()
_decode = msgspec.json.Decoder(Listen).decode


def read_listens(stream: IO[bytes], file: DataFile, member: str = "") -> Iterator[list[Listen]]:
    """The listens, in blocks. An odd line of another shape is passed over, but one that is not JSON is an error."""
    number, understood, complaint, within = 0, False, "", f" of {member}" if member else ""
    while lines := stream.readlines(_BLOCK_BYTES):
        listens = []
        for line in lines:
            number += 1
            try:
                listens.append(_decode(line))
            except msgspec.ValidationError as error:
                complaint = str(error)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                if line.strip():
                    raise file.broken(f"line {number}{within}", str(error)) from error
        understood = understood or bool(listens)
        yield listens
    if complaint and not understood:
        raise file.broken(f"every line{within}", complaint)


def _lead_artist(credit: str, info: _Info) -> str:
    """Spotify's plays join their artists with commas, which also occur in names."""
    if ", " not in credit:
        return credit
    names = info.artist_names
    for lead in (names[0] if isinstance(names, list) and names else None, info.release_artist_name):
        if isinstance(lead, str) and f"{credit}, ".startswith(f"{lead}, "):
            return lead
    parts, ids = credit.split(", "), info.spotify_artist_ids
    return parts[0] if isinstance(ids, list) and len(ids) == len(parts) else credit


def _spotify_id(link: object) -> str | None:
    found = _SPOTIFY_TRACK.search(link) if isinstance(link, str) else None
    return found[1] if found else None


def _isrc(code: object) -> str | None:
    found = _ISRC.fullmatch(code.replace("-", "").upper()) if isinstance(code, str) else None
    return found[0] if found else None


def _milliseconds(length: object, unit: int) -> int | None:
    return length * unit if isinstance(length, int) and 0 < length * unit < 2**31 else None
