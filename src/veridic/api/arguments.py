"""Turns a caller's arguments into requests, so that a bad one fails alike in process and over HTTP."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from veridic_core.checks import CheckRequest
from veridic_core.errors import InvalidInputError
from veridic_core.http.parsing import parse
from veridic_core.verdicts import Request, Source, Sources, VerifyRequest

SourceLike: TypeAlias = str | PathLike[str] | Source | Mapping[str, Any]
SourcesLike: TypeAlias = SourceLike | Iterable[SourceLike] | None
ClaimLike: TypeAlias = str | VerifyRequest | Mapping[str, Any]

_FILE_NAME = re.compile(r"\S{1,1000}\.(csv|docx|html?|jsonl?|md|pdf|txt)", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


class _SharedSources(Request):
    sources: Sources | None


class _Claims(Request):
    claims: tuple[VerifyRequest, ...]


def _is_many(value: object) -> bool:
    # A data frame would give its column names.
    one = isinstance(value, str | bytes | Mapping | Request) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not one


def _source(source: object) -> object:
    if isinstance(source, PathLike):
        from veridic_retrieval.readers.formats import read_source

        return read_source(Path(source))
    if not isinstance(source, str):
        return source
    # A string is never opened: it may come from an LLM or a stranger. Nor is it quietly taken as the text.
    if _ADDRESS.fullmatch(source):
        raise InvalidInputError("a source is only a URL, and Veridic fetches nothing: pass the page's text")
    if _FILE_NAME.fullmatch(source):
        raise InvalidInputError(
            f"the source {source!r} looks like a file name, but a string is a source's text: "
            "pass a pathlib.Path to read the file"
        )
    return {"text": source}


def _sources(sources: Any) -> list[object] | None:
    if sources is None:
        return None
    return [_source(source) for source in (sources if _is_many(sources) else [sources])]


def _body(claim: object) -> object:
    if isinstance(claim, Mapping):
        return {**claim, "sources": _sources(claim.get("sources"))}
    return claim if isinstance(claim, VerifyRequest) else {"claim": claim}


def shared_sources(sources: SourcesLike) -> tuple[Source, ...] | None:
    return parse(_SharedSources, {"sources": _sources(sources)}).sources


def verify_request(claim: str, sources: SourcesLike) -> VerifyRequest:
    return parse(VerifyRequest, {"claim": claim, "sources": _sources(sources)})


def verify_requests(claims: Iterable[ClaimLike], sources: SourcesLike) -> list[VerifyRequest]:
    """`sources` are for each claim that brings none of its own."""
    if not _is_many(claims):
        raise InvalidInputError(f"claims should be a list of claims, not a {type(claims).__name__}")
    shared = {"sources": shared_sources(sources)}
    requests = parse(_Claims, {"claims": [_body(claim) for claim in claims]}).claims
    return [request.model_copy(update=shared) if request.sources is None else request for request in requests]


def check_request(text: str, sources: SourcesLike, question: str | None) -> CheckRequest:
    return parse(CheckRequest, {"text": text, "sources": _sources(sources), "question": question})
