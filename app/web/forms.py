"""Fields that several pages share."""

from collections.abc import Iterable
from typing import Any

import msgspec
from flask import request
from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms import BooleanField, Form, IntegerField, RadioField, SelectChoice, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired, Length, NumberRange, Optional

from app.errors import SegueError
from app.intake.limits import MAX_UPLOAD_BYTES
from app.intake.reading import read_file, read_text, with_looked_up
from app.intake.rows import Music, tidy
from app.library.catalog import Named
from app.recommending.editing import combined
from app.recommending.filters import MAX_TEMPO, MOODS, Filters
from app.recommending.results import MAX_COUNT
from app.web.context import browser, engine, site
from models.groups.strategies import DEFAULT_STRATEGY, STRATEGIES
from models.registry import MODELS


class PageForm(FlaskForm):
    def check(self) -> None:
        """Raise the first thing that is wrong."""
        if not self.validate():
            field = next(field for field in self if field.errors)
            raise SegueError("bad_form", f"{field.label.text}: {_first(field.errors)}")


def _first(errors: Any) -> str:
    if isinstance(errors, str):
        return errors
    return _first(next(filter(None, errors.values() if isinstance(errors, dict) else errors)))


def line_field(label: str, longest: int, required: bool = False) -> StringField:
    validators = [InputRequired("This is needed."), Length(1, longest)] if required else [Length(max=longest)]
    return StringField(label, validators, filters=[lambda text: tidy(text or "")])


def count_field() -> IntegerField:
    return IntegerField("Songs", [NumberRange(1, MAX_COUNT)], default=5)


def strategy_field() -> RadioField:
    return RadioField(
        "Strategy", choices=[SelectChoice(name, s.label) for name, s in STRATEGIES.items()], default=DEFAULT_STRATEGY
    )


def model_choices(names: Iterable[str]) -> list[SelectChoice]:
    """Each by its label, and by its name too where that is different."""
    labels = {name: MODELS[name].label for name in names}
    return [
        SelectChoice(name, label if label.lower() == name.replace("-", " ") else f"{label} ({name})")
        for name, label in labels.items()
    ]


def model_field() -> SelectField:
    return SelectField(
        "Model",
        choices=lambda: model_choices(engine().models),
        default=lambda: engine().models[0],
    )


class MusicFields(Form):
    text = TextAreaField("Your music")
    file = FileField("Or a file")

    def music(self, look_up: bool = False) -> Music:
        catalog, settings, text = engine().catalog, site().settings, self.text.data or ""
        # Renewing a login can fail, which should matter only to those who gave a link.
        token = site().logins.access_token(browser()) if "spot" in text or len(text.strip()) == 22 else None
        music = read_text(text, catalog, settings, token)
        if upload := self.file.data:
            content = upload.read(MAX_UPLOAD_BYTES + 1)
            music = combined(read_file(content, upload.filename or "", catalog, settings, token), music)
        return with_looked_up(music, catalog, settings) if look_up else music


def _decades() -> list[SelectChoice]:
    return [
        SelectChoice("", "Any"),
        *(SelectChoice(str(decade), f"{decade}s") for decade in engine().statistics.coverage.decades),
    ]


class FilterFields(Form):
    mood = RadioField(
        "Mood", choices=[SelectChoice("", "Any"), *(SelectChoice(mood, mood.title()) for mood in MOODS)], default=""
    )
    min_tempo = IntegerField("Lowest tempo", [Optional(), NumberRange(0, MAX_TEMPO)])
    max_tempo = IntegerField("Highest tempo", [Optional(), NumberRange(0, MAX_TEMPO)])
    min_energy = IntegerField("Lowest energy", [Optional(), NumberRange(0, 100)])
    max_energy = IntegerField("Highest energy", [Optional(), NumberRange(0, 100)])
    decade = SelectField("Decade", choices=_decades, default="")
    clean = BooleanField("No explicit lyrics")

    def filters(self) -> Filters:
        given = {name: self[name].data for name in Filters.__struct_fields__ if self[name].data not in ("", None)}
        filters = msgspec.convert(given, Filters, strict=False)
        filters.check(engine().statistics.coverage)
        return filters


def filter_values(filters: Filters) -> dict[str, Any]:
    return msgspec.to_builtins(filters.within(engine().statistics.coverage))


def given_playlist() -> str | None:
    """The answer to the playlist chooser. None stands for all of them."""
    return request.form.get("playlist") or None


def given_track() -> Named:
    """The track that a link or a button names."""
    artist, title, spotify_id = (tidy(request.values.get(name, "")) for name in ("artist", "title", "id"))
    if not (artist and title):
        raise SegueError("no_track", "No song was named. Give its artist and its title.")
    return Named(artist, title, spotify_id if len(spotify_id) == 22 and spotify_id.isalnum() else None)
