"""Describes routes that read their own bodies, which FastAPI therefore cannot describe."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core.core_schema import WithDefaultSchema

from veridic_core.http.problems import PROBLEM_TYPE, Problem

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"
_ERRORS = {
    401: ("The API key is missing or wrong.", "the API key is wrong"),
    403: (
        "A server with no API key was called from an unlisted origin, or by an unlisted public name.",
        "the origin 'https://other.example' is not listed in VERIDIC_CORS_ORIGINS",
    ),
    408: ("The body took too long to arrive.", "sending the body did not finish before the deadline"),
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


def _schema(model: type[BaseModel]) -> Json:
    return {"$ref": _REFERENCE.format(model=model.__name__)}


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


class _Schemas(GenerateJsonSchema):
    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        """Leaves out `default: null`, which client generators take to mean that a field is always sent."""
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if (key, value) != ("default", None)}


class DescribedApp(FastAPI):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._models: list[type[BaseModel]] = [Problem]
        self._posts: dict[str, Json] = {}

    def json_body(self, model: type[BaseModel], examples: Mapping[str, object]) -> Json:
        self._models.append(model)
        shown = {name: {"summary": name, "value": value} for name, value in examples.items()}
        content = {"schema": _schema(model), **({"examples": shown} if shown else {})}
        return {"description": model.__doc__ or model.__name__, "content": {"application/json": content}}

    def describe_post(self, path: str, request: Json, replies: dict[int | str, Json]) -> None:
        responses = error_responses() | replies
        self._posts[path] = {
            "requestBody": {**request, "required": True},
            "responses": {str(status): responses[status] for status in sorted(responses, key=str)},
            "security": [{"bearer": []}, {}],
        }

    def openapi(self) -> Json:
        document = super().openapi()
        components = document.setdefault("components", {})
        if "securitySchemes" not in components:
            _, schemas = models_json_schema(
                [(model, "validation") for model in self._models],
                ref_template=_REFERENCE,
                schema_generator=_Schemas,
            )
            components.setdefault("schemas", {}).update(schemas["$defs"])
            components["securitySchemes"] = {
                "bearer": {"type": "http", "scheme": "bearer", "description": "When VERIDIC_API_KEY is set."}
            }
            for path, operation in self._posts.items():
                document["paths"][path]["post"].update(operation)
        return document
