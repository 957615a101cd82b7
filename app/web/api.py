"""The JSON API."""

from functools import partial
from typing import TypeVar

import msgspec
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from app.errors import SegueError
from app.intake.reading import read_text, with_looked_up
from app.intake.rows import Music, tidy
from app.recommending.continuing import continue_playlist
from app.recommending.grouping import FAMILIAR_SHARE, GroupWishes, recommend_for_group
from app.recommending.members import Person, people_by_id
from app.recommending.results import Wishes
from app.web.api_types import GroupRequest, RecommendationRequest
from app.web.context import engine, site
from app.web.openapi import description
from app.web.security import MAX_TEXT_BYTES
from app.web.songs import find_songs

T = TypeVar("T")

blueprint = Blueprint("api", __name__)


@blueprint.post("/api/v1/recommendations")
def recommendations() -> ResponseReturnValue:
    asked = _body(RecommendationRequest)
    wishes = Wishes(
        title=tidy(asked.title or ""),
        count=asked.count,
        model=asked.model,
        max_per_artist=asked.max_per_artist,
        playlist=asked.playlist,
        filters=asked.filters,
        deep_cuts=asked.deep_cuts,
        new_artists=asked.new_artists,
        own_artists=asked.same_artist,
        wild_card=asked.wild_card,
    )
    return continue_playlist(_music(asked.text or "", asked.look_up), wishes, engine()).as_json()


@blueprint.post("/api/v1/group-recommendations")
def group_recommendations() -> ResponseReturnValue:
    asked = _body(GroupRequest)
    user_ids = [member.user_id for member in asked.members if member.user_id is not None]
    by_id = iter(people_by_id(user_ids, engine(), site().profiles.music_of))
    people = []
    for number, member in enumerate(asked.members, 1):
        name = tidy(member.name or "")
        if (member.text is None) == (member.user_id is None):
            raise SegueError("bad_request", f"{name or f'Member {number}'} needs either `text` or `user_id`.")
        if member.text is None:
            person = next(by_id)
            people.append(Person(name or person.name, person.matched))
        else:
            people.append(
                Person.reading(name or f"Member {number}", partial(_music, member.text, asked.look_up), engine())
            )
    familiar = 0 if asked.new_only else FAMILIAR_SHARE
    wishes = GroupWishes(asked.strategy, asked.count, familiar, asked.max_per_artist, asked.ranking, asked.filters)
    return recommend_for_group(people, wishes, engine()).as_json()


@blueprint.get("/api/v1/songs")
def songs() -> ResponseReturnValue:
    found = find_songs(request.args.get("q", ""), 8)
    return {"songs": [{"uri": track.uri, "artist": track.artist, "title": track.title} for track in found]}


@blueprint.get("/api/v1/openapi.json")
def openapi() -> ResponseReturnValue:
    return description()


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    engine()
    with site().store.reading():
        return {"status": "ready"}


def _body(kind: type[T]) -> T:
    request.max_content_length = MAX_TEXT_BYTES
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SegueError("bad_request", f"The request's JSON is not valid: {str(error)[:200]}") from error


def _music(text: str, look_up: bool) -> Music:
    catalog, settings = engine().catalog, site().settings
    music = read_text(text, catalog, settings)
    return with_looked_up(music, catalog, settings) if look_up else music
