"""Imports point one way."""

import ast

import pytest

from tests.server import ROOT

# A module may import only from its own layer and those after it.
LAYERS = [
    "scripts",
    "app.web",
    "app.backup",
    "app.fetching",
    "app.parties.queueing",
    "app.site",
    "app.parties",
    "app.recommending",
    "app.training",
    "app.engine",
    "app.statistics",
    "app.exports",
    "app.intake",
    "app.services",
    "app.library",
    "app",
    "models",
]
ONLY_IN = {
    "app.web": {"flask", "flask_wtf", "flask_limiter", "wtforms", "werkzeug"},
    "app.services app.fetching": {"requests", "spotipy", "urllib3"},
    "models.neural": {"torch"},
    "app": {"sqlalchemy", "alembic", "sqlite3"},
}
SOURCES = [path for package in ("app", "models", "scripts") for path in (ROOT / package).rglob("*.py")]


def imports():
    for path in SOURCES:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((module, prefix + alias.name) for alias in node.names)


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


def layer(module):
    return next((place for place, package in enumerate(LAYERS) if within(module, package)), len(LAYERS))


def test_no_module_imports_from_a_layer_above_it():
    assert [(module, target) for module, target in imports() if layer(target) < layer(module)] == []


@pytest.mark.parametrize(("packages", "libraries"), ONLY_IN.items())
def test_libraries_stay_where_they_belong(packages, libraries):
    users = {module for module, target in imports() if target.split(".")[0] in libraries}
    assert users
    assert [module for module in users if not any(within(module, package) for package in packages.split())] == []
