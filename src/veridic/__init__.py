"""Veridic checks claims against Wikipedia or your own documents, and shows the sentences that decide them."""

from veridic.api.asynchronous import AsyncClient, AsyncVeridic
from veridic.api.blocking import Client, Veridic
from veridic_core.checks import CheckedClaim, CheckReply, ClaimPart, Skipped, SkipReason
from veridic_core.errors import (
    DeadlineExceededError,
    InvalidInputError,
    OverloadedError,
    TooLargeError,
    UnauthorizedError,
    UnavailableError,
    VeridicError,
)
from veridic_core.pages import Corpus
from veridic_core.verdicts import Entity, Evidence, Label, Preset, Provenance, Source, Verdict

__all__ = [
    "AsyncClient",
    "AsyncVeridic",
    "CheckReply",
    "CheckedClaim",
    "ClaimPart",
    "Client",
    "Corpus",
    "DeadlineExceededError",
    "Entity",
    "Evidence",
    "InvalidInputError",
    "Label",
    "OverloadedError",
    "Preset",
    "Provenance",
    "SkipReason",
    "Skipped",
    "Source",
    "TooLargeError",
    "UnauthorizedError",
    "UnavailableError",
    "Verdict",
    "Veridic",
    "VeridicError",
]
