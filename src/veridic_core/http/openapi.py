"""Describes routes that read their own bodies, which FastAPI therefore cannot describe."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from veridic_core.http.deadlines import TIMEOUT_HEADER
from veridic_core.http.logs import REQUEST_ID_HEADER
from veridic_core.http.problems import PROBLEM_TYPE, Problem

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"
_ERRORS = {
    401: ("The API key is missing or wrong.", "the API key is wrong"),
    403: (
        "A server with no API key was called from an unlisted origin, or by an unlisted public name.",
        "the origin 'https://other.example' is not listed in VERIDIC_CORS_ORIGINS",
    ),
    413: ("The request is past a size limit.", "sources hold 6000000 bytes, and the limit is 5000000"),
    422: ("The request is malformed.", "claim is blank"),
    429: (
        "The server is full, or the client too fast.",
        "this client is over the limit of 500 requests a second",
    ),
    500: ("A fault in Veridic.", "an internal error; the log has more under this request's id"),
    503: ("A stage is down or still starting.", "the verifier service is still starting"),
    504: ("The deadline passed.", "the verifier stage did not finish before the deadline"),
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_HEADERS = [
    {
        "name": TIMEOUT_HEADER,
        "in": "header",
        "description": "Seconds after which to give up on the whole request, with 504.",
        "schema": {"type": "number", "minimum": 0},
    },
    {
        "name": REQUEST_ID_HEADER,
        "in": "header",
        "description": "An id for the logs: up to 128 letters, digits and `_.:=-`. Otherwise one is made.",
        "schema": {"type": "string"},
    },
]


def _schema(model: type[BaseModel]) -> Json:
    return {"$ref": _REFERENCE.format(model=model.__name__)}


def json_content(model: type[BaseModel], examples: Mapping[str, object]) -> Json:
    shown = {name: {"summary": name, "value": value} for name, value in examples.items()}
    return {"application/json": {"schema": _schema(model), **({"examples": shown} if shown else {})}}


def error_responses(statuses: Iterable[int] = _ERRORS) -> dict[int | str, Json]:
    responses: dict[int | str, Json] = {}
    for status in statuses:
        description, detail = _ERRORS[status]
        example = Problem.of(status, detail, "5f0c2a9e7b1d4c38a6e4d2b09c7f1e53").model_dump()
        content = {PROBLEM_TYPE: {"schema": _schema(Problem), "example": example}}
        responses[status] = {"description": description, "content": content}
        if status == 429:
            responses[status]["headers"] = _RETRY_AFTER
    return responses


def operation(request: type[BaseModel], examples: Mapping[str, object]) -> Json:
    return {
        "requestBody": {"required": True, "content": json_content(request, examples)},
        "parameters": _HEADERS,
        "security": [{"bearer": []}, {}],
    }


class DescribedApp(FastAPI):
    """Adds to the document the models that `operation` and `json_content` refer to."""

    models: tuple[type[BaseModel], ...] = (Problem,)

    def openapi(self) -> Json:
        document = super().openapi()
        components = document.setdefault("components", {})
        if "securitySchemes" not in components:
            _, schemas = models_json_schema(
                [(model, "validation") for model in self.models], ref_template=_REFERENCE
            )
            components.setdefault("schemas", {}).update(schemas["$defs"])
            components["securitySchemes"] = {
                "bearer": {"type": "http", "scheme": "bearer", "description": "When VERIDIC_API_KEY is set."}
            }
        return document
