"""Time the import of one generated ListenBrainz day: python -m benchmarks.listenbrainz [--listens N] [--dump FILE]

The day has the shape of a real one: 25,000 users, two thirds of the lines from 60 uploaded histories, about a million
different songs, a quarter of the lines with a Spotify id, and many albums played through.
"""

import argparse
import base64
import hashlib
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import numpy as np
import zstandard

USERS, UPLOADERS, SONGS, SONGS_PER_ALBUM, ALBUMS_PER_ARTIST = 25_000, 60, 3_000_000, 10, 2
RUN = 5  # listens in a row by one user
MIDNIGHT = 1_796_000_000


def listens(count: int) -> Iterator[tuple[int, int, int]]:
    """User, time and song, with the users interleaved."""
    rng, runs = np.random.default_rng(0), count // RUN
    uploaded = rng.random(runs) < 0.68
    users = np.where(uploaded, rng.integers(UPLOADERS, size=runs), USERS * rng.random(runs) ** 2).astype(int)
    starts = MIDNIGHT - rng.random(runs) * np.where(uploaded, 15 * 365, 1) * 86_400
    songs = (SONGS * rng.random((runs, RUN)) ** 8).astype(int)
    of_album = rng.random(runs) < 0.3
    songs[of_album] = songs[of_album, :1] + np.arange(RUN)
    times = starts[:, None].astype(int) + 220 * np.arange(RUN)
    order = np.arange(runs * RUN).reshape(-1, RUN).T.ravel()
    return zip(*(column.ravel()[order].tolist() for column in (np.repeat(users, RUN), times, songs)), strict=True)


def line(user: int, timestamp: int, song: int) -> str:
    """A quarter of the users play on Spotify, and the others' clients send names alone."""
    album, digest = song // SONGS_PER_ALBUM, hashlib.sha256(str(song).encode()).digest()
    msid = f'"recording_msid":"{digest[:18].hex()}"'
    if user % 4:
        info = f'"lastfm_track_mbid":"{digest[14:].hex()}","submission_client":"A scrobbler, version 2"'
    else:
        link = f"https://open.spotify.com/track/{base64.b64encode(digest, b'ab')[:22].decode()}"
        info = f'"origin_url":"{link}","duration_ms":{150_000 + song % 99_991},"music_service":"spotify.com"'
        if user >= UPLOADERS:
            info += f',"spotify_id":"{link}","isrc":"ZZABC{song:07}"'
    title = f"Song {digest[:4].hex()} of the day" + ("", " - Remastered 2011", " (Live)", " à deux", "", "")[song % 6]
    names = f'"track_name":"{title}","artist_name":"Artist {album // ALBUMS_PER_ARTIST}","release_name":"Album {album}"'
    rest = f'"tracknumber":{song % SONGS_PER_ALBUM + 1},"release_mbid":"{album:036}",{msid}'
    who = f'"user_id":{user},"user_name":"user_{user}","timestamp":{timestamp}'
    return f'{{{who},"track_metadata":{{{names},"additional_info":{{{info},{rest}}}}},{msid}}}\n'


def write_dump(path: Path, count: int) -> None:
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent) as month:
        month.writelines(line(*listen) for listen in listens(count))
        month.flush()
        with zstandard.open(path, "wb") as packed, tarfile.open(fileobj=packed, mode="w|", bufsize=1 << 20) as archive:
            archive.add(month.name, "listenbrainz-listens-dump-1-20261201-000003-incremental/listens/2026/11.listens")
        print(f"{count:,} listens, {month.tell() / 1e9:.1f} GB, {path.stat().st_size / 1e6:.0f} MB packed", flush=True)


def timed_import(home: Path, dump: Path) -> str:
    """Run the command on SQLite under `home`, and describe its wall time, its CPU time and its memory."""
    environment = os.environ | {"SEGUE_HOME": str(home), "SEGUE_DATABASE_URL": ""}
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "scripts.import", dump], env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The import failed.")
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{wall:.1f} s wall, {cpu:.1f} s CPU, {megabytes:,} MB at the peak"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listens", type=int, default=5_000_000)
    parser.add_argument("--dump", type=Path, help="keep the generated day here, or use the one that is there")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        dump = options.dump or Path(folder, "day.tar.zst")
        if not dump.exists():
            with ProcessPoolExecutor(1) as other:  # a child's peak memory starts from its parent's
                other.submit(write_dump, dump, options.listens).result()
        print(timed_import(Path(folder, "home"), dump))


if __name__ == "__main__":
    main()
