"""List every party with its links, so that a host who lost theirs can have it back."""

from argparse import ArgumentParser, Namespace

from app.database import Store
from app.settings import load_settings
from app.site.parties import Parties
from scripts.console import tell
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help="the site's address (default: SEGUE_PUBLIC_URL, or http://127.0.0.1:8000)")


def run(options: Namespace) -> None:
    settings = load_settings()
    url = (options.url or settings.public_url or "http://127.0.0.1:8000").rstrip("/")
    parties = Parties(Store(settings, "site")).listed(None)
    tell(["There are no parties."] * (not parties))
    for party in parties:
        print(f"{party.state.plan.name} ({party.created_at:%Y-%m-%d}, guests: {len(party.guests)})")
        print(f"  guests  {url}/p/{party.id}\n  host    {url}/host/{party.host_key}")


if __name__ == "__main__":
    run_as_module("parties")
