"""The API's OpenAPI description."""

from importlib.metadata import version
from typing import Any

import msgspec

from app.web import api_types as types

_OPERATIONS = {
    "/api/v1/recommendations": ("Continue a playlist", types.RecommendationRequest, types.Recommendations),
    "/api/v1/group-recommendations": ("Make one playlist for a group", types.GroupRequest, types.GroupRecommendations),
    "/api/v1/songs": ("Search the library's songs", None, types.Songs),
    "/healthz": ("Ask whether the site is ready", None, types.Health),
}


def description() -> dict[str, Any]:
    used = [types.Error, *(kind for _, *kinds in _OPERATIONS.values() for kind in kinds if kind)]
    _, schemas = msgspec.json.schema_components(used, ref_template="#/components/schemas/{name}")
    error = {"description": "An error that names its cause", **_content(types.Error)}
    paths: dict[str, Any] = {}
    for path, (summary, takes, gives) in _OPERATIONS.items():
        responses = {"200": {"description": "The answer", **_content(gives)}, "4XX": error, "503": error}
        body = {"requestBody": {"required": True, **_content(takes)}} if takes else {}
        paths[path] = {"post" if takes else "get": {"summary": summary, **body, "responses": responses}}
    paths["/api/v1/songs"]["get"]["parameters"] = [{"name": "q", "in": "query", "schema": {"type": "string"}}]
    info = {"title": "Segue", "version": version("segue")}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


def _content(kind: type) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}}}}
