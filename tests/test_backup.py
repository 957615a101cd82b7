import shutil
import stat
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import delete, insert, select

from app.backup import STORES
from app.database import Store
from app.errors import SegueError
from app.settings import Settings
from app.site.tables import musics
from app.web import create_app
from tests import planted
from tests.web.visitor import Visitor


def contents(settings):
    found = {}
    for name, metadata in STORES.items():
        with Store(settings, name).reading() as connection:
            found |= {
                t.name: connection.execute(select(t).order_by(*t.primary_key)).all() for t in metadata.sorted_tables
            }
    return {table: sorted(rows, key=repr) for table, rows in found.items()}


def test_a_site_moves_between_databases_and_back(trained, each_database, segue, tmp_path):
    visitor = Visitor(create_app(trained))
    result = visitor.paste(planted.SONGS[0].line, title="Café ☕")
    visitor.get("/party").press("Start", name="Late").follow("Add your own").press("Join", name="A", text="Nobody - x")
    (trained.home / "listenbrainz.key").write_text("pseudonyms")
    first, second, last = tmp_path / "first.zip", tmp_path / "second.zip", Settings(home=tmp_path / "last")
    assert segue(trained, "backup", first)[:2] == (0, f"{first}\n")
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    for settings, arguments in (
        (each_database, ["restore", first]),
        (each_database, ["backup", second]),
        (last, ["restore", second]),
    ):
        assert segue(settings, *arguments)[0] == 0
    assert contents(last) == contents(each_database) == contents(trained)
    assert (last.home / "listenbrainz.key").read_text() == "pseudonyms"

    shutil.copytree(trained.bundles, each_database.bundles)
    visitor.client.application = create_app(each_database)  # the same cookie, at the new site
    assert visitor.get(result.path).tracks == result.tracks
    assert visitor.get("/mine").texts(".links a") == ["Café ☕", "Late"]
    assert "up to date" in segue(each_database, "status")[1]
    assert (
        segue(each_database, "import", planted.write_slice(tmp_path / "more.json", planted.playlists(2, seed=3)))[0]
        == 0
    )


def test_nothing_is_overwritten_unasked_or_by_a_damaged_backup(trained, segue, tmp_path):
    backup, before = tmp_path / "backup.zip", contents(trained)
    segue(trained, "backup", backup)
    assert "exists already" in segue(trained, "backup", backup)[2]
    Visitor(create_app(trained)).paste(title="jazz")
    after = contents(trained)
    assert "--replace" in segue(trained, "restore", backup)[2]
    damaged = bytearray(backup.read_bytes())
    damaged[len(damaged) // 2] ^= 0xFF
    (tmp_path / "damaged.zip").write_bytes(damaged)
    assert "is damaged" in segue(trained, "restore", tmp_path / "damaged.zip", "--replace")[2]
    assert contents(trained) == after != before
    assert segue(trained, "restore", backup, "--replace")[0] == 0
    assert contents(trained) == before


def test_deleted_music_does_not_linger_in_the_file(tmp_path):
    store = Store(Settings(home=tmp_path), "site")
    for statement in (insert(musics).values(id="a", family="a", body="A private song. " * 9000), delete(musics)):
        with store.writing() as connection:
            connection.execute(statement)
    store.engine.dispose()
    assert b"private song" not in (tmp_path / "site.sqlite").read_bytes()


def test_the_sites_migrations_make_its_tables(each_database):
    with Store(each_database, "site").reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "site_version"})
        assert compare_metadata(context, STORES["site"]) == []


def test_a_database_from_a_newer_release_is_refused(each_database):
    with Store(each_database, "site").writing() as connection:
        connection.exec_driver_sql("UPDATE site_version SET version_num = '9999'")
    with pytest.raises(SegueError, match="newer Segue"):
        Store(each_database, "site")


def test_what_release_0_1_stored_opens_whole(each_database, segue):
    """The fixture was written by that release and must never be made again."""
    assert segue(each_database, "restore", Path(__file__).parent / "fixtures" / "release-0.1.zip")[0] == 0
    assert all(contents(each_database).values())
    assert segue(each_database, "train", "--models", "neighbours")[0] == 0
    app = create_app(each_database)
    site, visitor = app.extensions["segue"], Visitor(app)
    counts = site.engines.current().statistics.counts
    assert (counts["playlists"], counts["listeners"], counts["tracks without features"]) == (24, 6, 6)

    pages = [
        visitor.get(f"/r/{row.id}") for row in sorted(contents(each_database)["results"], key=lambda r: r.created_at)
    ]
    titles = [*["Café ☕"] * 4, "For night.owl and A"]
    assert [(page.texts("h1"), len(page.tracks)) for page in pages] == [([title], 5) for title in titles]
    roster = site.results.roster(site.results.get(pages[4].path.removeprefix("/r/")))
    assert (roster.user_ids, roster.brought[0].music.rows[0].title) == (("night.owl",), planted.SONGS[1].title)
    assert [text.split(" “")[0] for text in pages[3].texts("[name=remark]")] == ["More like", "Not"]
    assert len(pages[3].press("More picks").tracks) == 10
    assert [row.title for row in site.profiles.music_of("night.owl").rows] == [planted.SONGS[0].title]
    (party,) = site.parties.listed(None)
    state, browser = party.state, party.guests[0].browser
    assert [len(part) for part in (party.guests, state.played, state.removals, state.requests)] == [2, 1, 1, 1]
    assert "Requested by A" in visitor.get(f"/host/{party.host_key}").text
    assert site.logins.account(browser) == "account-a"
