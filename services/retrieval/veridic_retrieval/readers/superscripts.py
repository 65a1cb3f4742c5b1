"""Raised text, which changes a number if it is simply lowered: 10⁶ is not 106."""

import re

_EXPONENT = re.compile(r"[-−–+]?\d+(?:[.,/]\d+)?")
_CITATION = re.compile(r"\[.{1,30}\]")
_POWERS = {"2": "²", "3": "³"}


def superscript(before: str, raised: str) -> str:
    """How `raised` reads after `before`. A footnote's mark reads as nothing."""
    raised = raised.strip()
    if _CITATION.fullmatch(raised) or (before.endswith((".", ",", ";", "”")) and not raised.isalpha()):
        return ""
    if not _EXPONENT.fullmatch(raised) or not (before[-1:].isalnum() or before.endswith(")")):
        return raised
    return _POWERS[raised] if raised in _POWERS and before[-1].isalpha() else f"^{raised}"
