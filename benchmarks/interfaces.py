"""Time each feature through the page, the API and the command, then hold the server under load."""

import argparse
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urljoin

import numpy as np
import psutil
import requests

from app.engine import Engines
from app.library.catalog import Catalog
from app.settings import Settings
from benchmarks.measuring import milliseconds, private_megabytes, run_segue, server
from models.arrays import distinct

SIZES = (1, 100, 10_000)
CLIENTS, LOAD_SECONDS = 16, 60


def typed_lines(catalog: Catalog, size: int, seed: int) -> str:
    """The songs of random playlists, one after another."""
    playlists = catalog.data.playlists
    tracks = distinct(playlists.take(np.random.default_rng(seed).integers(len(playlists), size=3 + size // 10)).values)
    return "\n".join(f"{catalog.artists[track]} - {catalog.titles[track]}" for track in tracks[:size])


class Client(requests.Session):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.hooks["response"].append(lambda response, **_: response.raise_for_status())
        self.token = re.findall(r'name="csrf_token"[^>]* value="([^"]+)', self.get(url).text)[0]

    def form(self, address: str, **fields: object) -> requests.Response:
        return self.post(urljoin(self.url, address), {"csrf_token": self.token, **fields})

    def api(self, path: str, **body: object) -> requests.Response:
        return self.post(f"{self.url}/api/v1/{path}", json=body)


def time_features(home: Path, client: Client, catalog: Catalog, size: int) -> dict[str, float]:
    texts = [typed_lines(catalog, size, seed) for seed in range(3 if size > 1000 else 9)]
    result, other = client.form("/", text=texts[0]).url, typed_lines(catalog, 25, 99)
    party = client.form("/party", name="Timing").url.removesuffix("/host")

    def command(name: str, *arguments: str) -> Callable[[str], object]:
        def run(text: str) -> object:
            with NamedTemporaryFile("w", encoding="utf-8") as file:
                print(text, file=file, flush=True)
                return run_segue(home, name, *arguments, file.name)

        return run

    features: dict[str, Callable[[str], object]] = {
        "page: picks": lambda text: client.form("/", text=text),
        "page: steer": lambda _: client.form(result, mood="chill", count=5, deep_cuts=1),
        "page: report": lambda _: client.get(f"{result}/report"),
        "page: group of 2": lambda text: client.form("/group", **{"members-0-text": text, "members-1-text": other}),
        "page: join a party": lambda text: client.form(party, name="Guest", text=text, start_over="y"),
        "API: picks": lambda text: client.api("recommendations", text=text),
        "API: group of 2": lambda text: client.api("group-recommendations", members=[{"text": text}, {"text": other}]),
        "command: read": command("read"),
        "command: recommend": command("recommend"),
        "command: group of 2": command("group", "--member", other, "--member"),
    }
    return {name: milliseconds(use, texts[:3] if "command" in name else texts) for name, use in features.items()}


def time_groups(client: Client, catalog: Catalog) -> None:
    for size in (8, 50):
        groups = [[{"text": typed_lines(catalog, 40, 100 * n + m)} for m in range(size)] for n in range(7)]
        took = milliseconds(lambda members: client.api("group-recommendations", members=members), groups)
        print(f"a group of {size}, 40 tracks each: {took:.0f} ms")


def hold_load(url: str, process: psutil.Process, texts: list[str]) -> None:
    def keep_asking(until: float, first: int) -> int:
        client, answered = Client(url), 0
        while time.perf_counter() < until:
            client.api("recommendations", text=texts[(first + CLIENTS * answered) % len(texts)])
            answered += 1
        return answered

    for _ in range(3):
        with ThreadPoolExecutor(CLIENTS) as pool:
            answered = sum(pool.map(partial(keep_asking, time.perf_counter() + LOAD_SECONDS / 3), range(CLIENTS)))
        print(f"under load: {3 * answered / LOAD_SECONDS:.0f} a second; workers' own MB: {private_megabytes(process)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a trained home, which gains some results and parties")
    home = parser.parse_args().home
    catalog = Engines(Settings(home=home)).current().catalog
    with server(home) as (url, process):
        client, texts = Client(url), [typed_lines(catalog, 25, seed) for seed in range(500)]
        print(
            f"25 tracks through the API: {milliseconds(lambda t: client.api('recommendations', text=t), texts):.1f} ms"
        )
        time_groups(client, catalog)
        hold_load(url, process, texts)
        columns = [time_features(home, client, catalog, size) for size in SIZES]
    print(f"{'median ms, by tracks':24}", *(f"{size:>8,}" for size in SIZES))
    for name in columns[0]:
        print(f"{name:24}", *(f"{column[name]:8,.0f}" for column in columns))


if __name__ == "__main__":
    main()
