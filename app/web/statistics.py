"""The library and the models, in figures."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.statistics.tables import score_tables
from app.training.scores import best_evaluation
from app.web.context import engine, site

blueprint = Blueprint("statistics", __name__)


@blueprint.get("/statistics")
def index() -> ResponseReturnValue:
    evaluation = best_evaluation(site().settings, engine())
    return render_template(
        "statistics/index.html",
        facts=engine().statistics,
        manifest=engine().manifest,
        models=engine().models,
        evaluation=evaluation,
        thorough=evaluation is not engine().evaluation,
        tables=score_tables(evaluation),
    )
