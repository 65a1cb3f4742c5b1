"""What `verify` and `check` share: where to ask, what to read, and when to fail."""

import sys
from collections.abc import Collection
from enum import StrEnum
from typing import Annotated

import typer

from veridic.api.gateways import local_gateway, remote_gateway
from veridic.api.session import Opener
from veridic.cli.exits import ExitCode
from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.verdicts import MAX_SOURCE_BYTES, Label, Preset


class Failing(StrEnum):
    REFUTED = "refuted"
    UNSUPPORTED = "unsupported"


FailOn = Annotated[
    Failing | None,
    typer.Option(
        "--fail-on",
        case_sensitive=False,
        help="Exit with 1 if a claim is refuted, or is anything but supported.",
    ),
]

_FAILING_LABELS = {
    Failing.REFUTED: {Label.REFUTES},
    Failing.UNSUPPORTED: {Label.REFUTES, Label.NOT_ENOUGH_INFO},
}


def fail_if_asked(fail_on: Failing | None, labels: Collection[Label]) -> None:
    if fail_on and _FAILING_LABELS[fail_on].intersection(labels):
        raise typer.Exit(ExitCode.FOUND_PROBLEMS)


def refuse_with_url(url: str | None, index: str | None, preset: Preset | None) -> None:
    if url is not None and (index is not None or preset is not None):
        raise InvalidInputError("--index and --preset don't go with --url: that gateway has its own.")


def choose_gateway(url: str | None, index: str | None, preset: Preset | None) -> Opener:
    refuse_with_url(url, index, preset)
    return local_gateway(index, preset=preset) if url is None else remote_gateway(url)


def read_standard_input() -> str:
    from veridic_core.files import decode

    data = sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1)
    if len(data) > MAX_SOURCE_BYTES:
        raise TooLargeError(f"Standard input holds more than {MAX_SOURCE_BYTES:,} bytes.")
    return decode(data, "standard input")[0]
