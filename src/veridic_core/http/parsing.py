"""Turns outside data into a request, or into an error that names the field and the cause."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails, from_json

from veridic_core.errors import InvalidInputError, TooLargeError

ModelT = TypeVar("ModelT", bound=BaseModel)
Location = tuple[int | str, ...]

_FAULTS_SHOWN = 5
_FAULTS_READ = 100_000
_WORDING = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "model_type": "should be an object",
    "tuple_type": "should be a list",
    "string_unicode": "has a lone surrogate",
    "string_too_long": "is longer than the limit of {max_length:,} characters",
    "too_long": "has more than the limit of {max_length:,} items",
    "value_error": "{error}",
}


def _field_path(location: Location) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part:.80}" for part in location)
    return path.removeprefix(".") or "the body"


def _cause(fault: ErrorDetails) -> str:
    if wording := _WORDING.get(fault["type"]):
        return wording.format(**fault.get("ctx", {}))
    return fault["msg"].removeprefix("Input ")


def explain(error: ValidationError, name: Callable[[Location], str] = _field_path) -> InvalidInputError:
    """Says what is wrong without repeating the input, which may be private or huge."""
    if error.error_count() > _FAULTS_READ:
        return InvalidInputError(f"the body has {error.error_count():,} faults")
    faults = error.errors(include_url=False, include_input=False)
    causes = [f"{name(fault['loc'])} {_cause(fault)}" for fault in faults[:_FAULTS_SHOWN]]
    if len(faults) > _FAULTS_SHOWN:
        causes.append(f"and {len(faults) - _FAULTS_SHOWN:,} more")
    kind = TooLargeError if any(fault["type"] == "too_large" for fault in faults) else InvalidInputError
    return kind("; ".join(causes))


def parse(model: type[ModelT], data: object) -> ModelT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise explain(error) from None


def parse_json(model: type[ModelT], body: bytes) -> ModelT:
    # `model_validate_json` would take NaN, which is not JSON, and make a source's id of it.
    try:
        data = from_json(body.decode("utf-8-sig"), allow_inf_nan=False)
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"the body is not valid UTF-8 at byte {error.start}") from None
    except ValueError as error:
        cause = str(error).replace("recursion limit exceeded", "nesting is too deep")
        cause = cause.replace("unexpected end of hex escape", "lone surrogate")
        raise InvalidInputError(f"the body is not valid JSON: {cause}") from None
    return parse(model, data)
