"""Saving a group's list, and making it again with a change."""

from flask import Blueprint, abort, redirect, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from app.recommending.grouping import GroupWishes, recommend_for_group
from app.recommending.members import Brought, Person, Roster
from app.recommending.portrait import main_artists
from app.recommending.results import MAX_COUNT
from app.site.results import Group, MemberNote, Saved
from app.web.context import browser, engine, site
from app.web.forms import given_playlist
from app.web.results import MORE, require_founder, shown_strategy

blueprint = Blueprint("group_results", __name__, url_prefix="/r/<key:key>/group")


def start_group(roster: Roster, wishes: GroupWishes, after: Saved | None = None) -> ResponseReturnValue:
    """Make and save a group's list, and go to it."""
    people = roster.people(engine(), site().profiles.music_of)
    result = recommend_for_group(people, wishes, engine(), compare=True)
    notes = map(_note, people, [None] * len(roster.user_ids) + [*roster.brought])
    names = result.members
    title = f"For {', '.join(names[:-1])} and {names[-1]}" if 1 < len(names) <= 3 else f"For a group of {len(names)}"
    key = site().results.add(browser(), title, Group(result, wishes, tuple(notes)), roster, after)
    return redirect(url_for("results.show", key=key), 303)


@blueprint.post("/more")
def more(key: str) -> ResponseReturnValue:
    saved, roster, wishes = _own(key)
    return start_group(roster, replace(wishes, count=min(wishes.count + MORE, MAX_COUNT)), saved)


@blueprint.post("/members/<int:place>")
def choose_playlist(key: str, place: int) -> ResponseReturnValue:
    saved, roster, wishes = _own(key)
    return start_group(roster.choosing(place - len(roster.user_ids), given_playlist()), wishes, saved)


def _own(key: str) -> tuple[Saved, Roster, GroupWishes]:
    saved = site().results.get(key)
    body = saved.body if isinstance(saved.body, Group) else abort(404)
    require_founder(saved)
    return saved, site().results.roster(saved), replace(body.wishes, strategy=shown_strategy(body))


def _note(person: Person, brought: Brought | None) -> MemberNote:
    matched = person.matched
    artists = main_artists(matched.query, engine().catalog)
    if brought is None:
        return MemberNote(artists)
    rows = len(matched.rows)
    return MemberNote(artists, rows, rows - matched.not_found, brought.music.playlists, brought.playlist)
