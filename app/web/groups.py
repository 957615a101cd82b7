"""One playlist for a group, from user IDs and members' own music."""

import re

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, FieldList, FormField, SelectChoice, SelectField, StringField

from app.recommending.grouping import FAMILIAR_SHARE, GroupWishes
from app.recommending.members import (
    MAX_MEMBERS,
    MAX_NAME,
    Brought,
    Roster,
    check_group_size,
    errors_named,
    find_listeners,
)
from app.web.context import engine
from app.web.errors import page, shown_on_the_page
from app.web.forms import MusicFields, PageForm, count_field, line_field, strategy_field
from app.web.group_results import start_group

blueprint = Blueprint("groups", __name__)


class MemberFields(MusicFields):
    member = line_field("Name", MAX_NAME)


class GroupForm(PageForm):
    user_ids = StringField("User IDs", default="")
    find = StringField("Find library listeners", default="")
    members = FieldList(FormField(MemberFields), "Members", min_entries=2, max_entries=MAX_MEMBERS + 1)
    strategy = strategy_field()
    count = count_field()
    ranking = SelectField(
        "Choose from",
        choices=[SelectChoice("catalogue", "All songs"), SelectChoice("ratings", "Top songs, by rating")],
        default="catalogue",
    )
    new_only = BooleanField("Only songs that nobody named")
    look_up = BooleanField("Look up unknown Spotify track links at ReccoBeats")


@blueprint.route("/group", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = GroupForm(user_ids=request.args.get("user_ids", ""))
    if "add_member" in request.form:
        if len(form.members) < MAX_MEMBERS:
            form.members.append_entry()
    elif "add_id" in request.form:
        form.user_ids.data = ", ".join([*_user_ids(form), request.form["add_id"]])
    elif request.method == "POST" and "search" not in request.form:
        with shown_on_the_page():
            form.check()
            return _make(form)
    return page(
        "groups/index.html",
        form=form,
        listeners=find_listeners(form.find.data or "", engine()),
        example=engine().statistics.example_group,
        has_ratings=engine().group_ranker is not None,
    )


@blueprint.get("/group/listeners")
def listeners() -> ResponseReturnValue:
    return render_template("groups/listeners.html", listeners=find_listeners(request.args.get("q", ""), engine()))


def _user_ids(form: GroupForm) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^\s,;]+", form.user_ids.data or "")))


def _make(form: GroupForm) -> ResponseReturnValue:
    user_ids = _user_ids(form)
    given = [
        entry.form for entry in form.members if entry.member.data or (entry.text.data or "").strip() or entry.file.data
    ]
    check_group_size(len(user_ids) + len(given))
    brought = []
    for number, member in enumerate(given, len(user_ids) + 1):
        name = member.member.data or f"Member {number}"
        with errors_named(name):
            brought.append(Brought(name, member.music(form.look_up.data)))
    familiar = 0 if form.new_only.data else FAMILIAR_SHARE
    wishes = GroupWishes(form.strategy.data, form.count.data, familiar, ranking=form.ranking.data)
    return start_group(Roster(tuple(user_ids), tuple(brought)), wishes)
