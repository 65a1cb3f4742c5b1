"""Clears up the brackets and commas that a dropped template leaves behind."""

import re

from veridic_retrieval.readers.wiki.article import GAP

_SUSPECT_ASIDE = re.compile(rf"\((?=\s*[,;:)]|[^()]*(?:{GAP}|[,;]\s*[,;)]| \))| )([^()]*)\)")
_STRANDED = re.compile(r" (?=[,;.](?: |$))(?<!\. )(?!\. \.)")


def tidied(text: str) -> str:
    """A line with single spaces, and brackets that keep only their parts that have words and no gap."""
    if "(" in text:
        text = _SUSPECT_ASIDE.sub(_kept_parts, text)
    return _STRANDED.sub("", " ".join(text.split())).replace(",,", ",")


def _kept_parts(aside: re.Match[str]) -> str:
    parts = (part.strip(" ,:") for part in aside[1].split(";") if GAP not in part)
    kept = "; ".join(part for part in parts if part and part not in ("or", "pronounced"))
    return f"({kept})" if kept else ""
