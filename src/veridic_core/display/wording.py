"""The words and signs for a verdict."""

import re
from collections.abc import Iterator, Mapping

from veridic_core.checks import CheckedClaim, CheckReply
from veridic_core.pages import Corpus
from veridic_core.verdicts import Evidence, Label, Verdict

SIGNS = {Label.SUPPORTS: "✓", Label.REFUTES: "✗", Label.NOT_ENOUGH_INFO: "?"}
OUTCOMES = {
    Label.SUPPORTS: "supported",
    Label.REFUTES: "refuted",
    Label.NOT_ENOUGH_INFO: "not enough info",
}
DEMO = "A model wrote this corpus, so don't rely on it."
REAL_CORPORA = {
    "veridic index FOLDER": "your own documents",
    "veridic index fever": "Wikipedia as of June 2017 (a 1.7 GB download)",
    "--index wikipedia": "today's Wikipedia, which then sees your claims",
}

# Control characters could move a cursor or retitle a window, and bidi overrides could reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def web_link(url: str | None) -> str | None:
    """The URL if a browser may follow it. A corpus could hold `javascript:` or `file:` addresses."""
    return url if url and re.match(r"https?://[^\s/]", url, re.IGNORECASE) else None


def percent(probability: float) -> str:
    """Never 0% or 100%: a model is not certain."""
    rounded = round(probability * 100)
    return "<1%" if rounded < 1 else ">99%" if rounded > 99 else f"{rounded}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def explanation(verdict: Verdict) -> str:
    """One or two sentences on what the label means for this claim."""
    if verdict.label is not Label.NOT_ENOUGH_INFO:
        return f"The evidence {verdict.label.lower()} this claim."
    found = (
        "The closest sentences don't settle this claim" if verdict.evidence else "Nothing found bears on it"
    )
    cause = (verdict.reason or found).rstrip(".")
    return f"{cause[:1].upper()}{cause[1:]}. That doesn't make it false."


def sorted_evidence(verdict: Verdict) -> tuple[list[Evidence], list[Evidence]]:
    """The sentences that decide the claim, and the rest. When nothing settles it, none decides."""
    decided = verdict.conflict or verdict.label is not Label.NOT_ENOUGH_INFO
    deciding = [evidence for evidence in verdict.evidence if decided and evidence.used]
    return deciding, [evidence for evidence in verdict.evidence if evidence not in deciding]


def origin(evidence: Evidence) -> str:
    """The name of the page or source that a sentence comes from."""
    if evidence.start is None:
        return evidence.title or evidence.page
    source = f"source {evidence.page}" if evidence.page.isdigit() else evidence.page
    return f"{evidence.title} ({source})" if evidence.title else source


def corpus_summary(corpus: Corpus) -> str:
    if corpus == Corpus(name="sources", pages=corpus.pages):
        return "the source given" if corpus.pages == 1 else f"the {corpus.pages:,} sources given"
    as_of = corpus.as_of and f"as of {corpus.as_of}"
    pages = corpus.pages and counted(corpus.pages, "page")
    return ", ".join(part for part in (corpus.name, pages, as_of, corpus.licence) if part)


def tally(counts: Mapping[Label, int]) -> str:
    if not any(counts.values()):
        return "No claims to check."
    outcomes = ", ".join(f"{counts[label]:,} {OUTCOMES[label]}" for label in Label)
    return f"{counted(sum(counts.values()), 'claim')}: {outcomes}."


def stretches(text: str, reply: CheckReply) -> Iterator[tuple[str, int, CheckedClaim | None]]:
    """All of `text`, cut at its claims. A claim comes with its number, from 1, and the rest with 0."""
    position = 0
    for number, claim in enumerate(reply.claims, 1):
        if claim.start > position:
            yield text[position : claim.start], 0, None
        yield text[max(position, claim.start) : claim.end], number, claim
        position = max(position, claim.end)
    if text[position:]:
        yield text[position:], 0, None
