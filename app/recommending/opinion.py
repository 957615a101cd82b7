"""Asking a model about one listener's music, and putting its reasons into words."""

from dataclasses import dataclass, replace
from typing import Self

from app.engine import Engine
from app.intake.matching import Matched, RowMatch
from app.library.names import plain_title
from models.arrays import largest
from models.base import CannotAnswer, Scores
from models.registry import MODELS

_SECOND_REASON = 0.4  # a second seed is named if it did at least this share of what the first did


@dataclass(frozen=True)
class Opinion:
    matched: Matched
    model: str
    scores: Scores
    refusal: str | None = None  # what the model that was asked would have needed

    @classmethod
    def ask(cls, engine: Engine, matched: Matched, model: str) -> Self:
        """Ask `model`, and if it cannot answer, the others in order of preference."""
        refusal = None
        for name in dict.fromkeys([model, *engine.models]):
            try:
                return cls(matched, name, engine.model(name).score(matched.query), refusal)
            except CannotAnswer as needed:
                refusal = refusal or str(needed)
        raise AssertionError("popular always answers")

    def instead(self, engine: Engine, model: str) -> Self:
        return replace(self, model=model, scores=engine.model(model).score(self.matched.query))

    def because(self, track: int, engine: Engine) -> str:
        """Name the one or two seeds to which the track owes most of its score."""
        basis, query = MODELS[self.model].basis, self.matched.query
        if basis == "popularity":
            return "One of the most listed songs in the library"
        credit = self.scores.credit(track)
        seeds = largest(credit.seeds, 8).tolist()
        if not seeds or (query.title and credit.title > credit.seeds[seeds[0]]):
            return f"Fits the title “{query.title}”"
        strong = [seed for seed in seeds[1:] if credit.seeds[seed] > _SECOND_REASON * abs(credit.seeds[seeds[0]])]
        rows = [self.matched.rows[self.matched.seed_rows[seed]] for seed in [seeds[0], *strong]]
        if basis == "playlists" and rows[0].artist == engine.catalog.data.track_artist[track]:
            artist, title = _names(rows[0])
            return f"More from {artist}" + (f", after “{title}”" if title else "")
        (artist, title), *others = list(dict.fromkeys(map(_names, rows)))[:2]
        same_artist = title and any(other == artist and its_title for other, its_title in others)
        mentions = [f"“{title}”" if same_artist else _mention(artist, title), *(_mention(*names) for names in others)]
        return f"{'Sounds like' if basis == 'sound' else 'Goes with'} {' and '.join(mentions)}"


def _names(match: RowMatch) -> tuple[str, str]:
    """The artist and the title that the library recognised, or failing that, the listener's own words."""
    named = match.named
    return (named.artist, plain_title(named.title)) if named else (match.row.artist or "", match.row.title or "")


def _mention(artist: str, title: str) -> str:
    return f"“{title}” by {artist}" if title and artist else artist or title or "one of your songs"
