"""An evaluation as tables of text, for the command and the page alike."""

from collections.abc import Mapping
from dataclasses import dataclass

from models.evaluation.metrics import Estimate
from models.evaluation.report import Evaluation, ModelReport, Scoreboard

# A heading and a number format for each measure.
_CHALLENGE = {
    "ndcg": ("NDCG", ".3f"),
    "r_precision": ("R-precision", ".3f"),
    "r_precision_artist": ("R-precision with artist credit", ".3f"),
    "clicks": ("Clicks", ".2f"),
    "hit_at_5": ("Hit in the top 5", ".0%"),
}
_FIVE_PICKS = {"hit": ("Any hit", ".0%"), "variety": ("Variety", ".0%"), "novelty": ("Novelty (bits)", ".1f")}
_SPLIT = {"hits": ("Hits", ".2f"), "good_picks": ("Good picks", ".0%")}
_GROUPS = {
    "no_hit": ("Members with no hit", ".0%"),
    "mean_ndcg": ("Mean NDCG", ".3f"),
    "min_ndcg": ("Lowest NDCG", ".3f"),
}
_FEATURE_FORMATS = {"loudness": ".1f", "tempo": ".1f", "duration_ms": ",.0f"}

Measures = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class ScoreTable:
    title: str
    header: list[str]
    rows: list[list[str]]


def score_tables(evaluation: Evaluation) -> dict[str, ScoreTable]:
    """Only the tables that have rows."""
    models = evaluation.models
    split = {name: report.split for name, report in models.items()}
    if evaluation.random_good_picks:
        split["random picks"] = {"good_picks": evaluation.random_good_picks}
    errors = {name: {"rmse": error} for name, error in evaluation.rating_errors.items()}
    moods = {mood: (mood, ".1%") for board in evaluation.moods.values() for mood in board}
    tables = {
        "overall": _table(
            "Mean of the challenge's categories", "Model", {n: r.overall for n, r in models.items()}, _CHALLENGE
        ),
        "five_picks": _five_picks(models),
        "split": _table("With 80% of each playlist shown", "Model", split, _SPLIT),
        "feature_means": _feature_means(models),
        **{measure: _by_category(models, measure) for measure in list(_CHALLENGE)[:4]},
        "moods": _table("Picks from one song that are in its mood playlist", "Model", evaluation.moods, moods),
        "ratings": _table("Predicting ratings of the top songs", "Rating model", errors, {"rmse": ("RMSE", ".3f")}),
        "groups": _table("Ranking for groups of four", "Ranked by", evaluation.group_rankings, _GROUPS),
    }
    return {name: table for name, table in tables.items() if table.rows}


def _cell(value: Estimate | None, style: str) -> str:
    return f"{value.mean:{style}} ± {value.margin:{style}}" if value else "–"


def _table(title: str, subject: str, boards: Mapping[str, Scoreboard], measures: Measures) -> ScoreTable:
    rows = [
        [name, *(_cell(board.get(m), style) for m, (_, style) in measures.items())] for name, board in boards.items()
    ]
    return ScoreTable(title, [subject, *(heading for heading, _ in measures.values())], rows)


def _five_picks(models: Mapping[str, ModelReport]) -> ScoreTable:
    table = _table(
        "The five picks that a listener sees", "Model", {n: r.five_picks for n, r in models.items()}, _FIVE_PICKS
    )
    table.header.extend(["Coverage", "NDCG, first 10", "The same from artists alone", "Time (ms)"])
    for row, report in zip(table.rows, models.values(), strict=True):
        first_ten = report.categories.get("first 10", {}).get("ndcg")
        row += [f"{report.coverage:.1%}", _cell(first_ten, ".3f"), _cell(report.artists_only, ".3f")]
        row.append(f"{report.milliseconds:.1f}")
    return table


def _by_category(models: Mapping[str, ModelReport], measure: str) -> ScoreTable:
    heading, style = _CHALLENGE[measure]
    categories = dict.fromkeys(category for report in models.values() for category in report.categories)
    rows = [
        [name, *(_cell(report.categories[name][measure], style) for report in models.values())] for name in categories
    ]
    return ScoreTable(f"{heading} by category", ["Category", *models], rows)


def _feature_means(models: Mapping[str, ModelReport]) -> ScoreTable:
    rows = []
    for name in dict.fromkeys(feature for report in models.values() for feature in report.feature_means):
        style, means = _FEATURE_FORMATS.get(name, ".2f"), [report.feature_means.get(name) for report in models.values()]
        cells = [f"{mean.picks:{style}} ({mean.gap.mean:{style}})" if mean else "–" for mean in means]
        rows.append([name, next(f"{mean.hidden:{style}}" for mean in means if mean), *cells])
    title = "Audio features of the hidden 20% and of the picks (in brackets, the mean gap per playlist)"
    return ScoreTable(title, ["Feature", "Hidden", *models], rows)
