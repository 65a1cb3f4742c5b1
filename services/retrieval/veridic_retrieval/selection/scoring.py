"""How likely each candidate is to hold the evidence: a softmax over a few weighted signals.

`benchmarks/fit_page_weights.py` fits the weights. No signal reads a page's length, lines or links.
"""

import math
from collections import Counter
from collections.abc import Sequence

from veridic_core.text.names import base_title, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.selection.candidates import Candidate
from veridic_retrieval.selection.phrases import ClaimWords, Span, nested

WEIGHTS = {
    "bm25": 6.1,
    "disambiguation": -2.3,
    "named": 2.4,
    "words": 0.3,
    "opens": 2.0,
    "lower_case": -1.4,
    "fragment": -1.8,
    "only_stopwords": -1.2,
    "uncased_inside": -0.3,
    "qualifier_in_claim": 1.5,
    "nested": -2.0,
    "namesakes": -0.4,
    "title_in_claim": -0.5,
    "respelt": 0.2,
}


def likelihoods(claim: ClaimWords, candidates: Sequence[Candidate]) -> list[float]:
    odds = [
        math.exp(sum(WEIGHTS[name] * value for name, value in found.items()))
        for found in signals(claim, candidates)
    ]
    total = sum(odds)
    return [each / total for each in odds]


def signals(claim: ClaimWords, candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    best = max((candidate.card.score for candidate in candidates), default=0) or 1
    spans = {candidate.span for candidate in candidates if candidate.span}
    inner = {span for span in spans if nested(span, spans)}
    namesakes = Counter(candidate.span for candidate in candidates)
    in_claim = set(claim.words)
    rows = []
    for candidate in candidates:
        row = {
            "bm25": candidate.card.score / best,
            "disambiguation": candidate.title_key.endswith(" disambiguation"),
        }
        if (span := candidate.span) is None:
            title = set(candidate.title_key.split()) - STOPWORDS
            row["title_in_claim"] = len(title & in_claim) / (len(title) or 1)
        else:
            row |= _span_signals(claim, span) | _name_signals(claim, candidate, span)
            row |= {"nested": span in inner, "namesakes": math.log(namesakes[span])}
        rows.append(row)
    return rows


def _span_signals(claim: ClaimWords, span: Span) -> dict[str, float]:
    return {
        "named": 1,
        "words": math.log(min(span[1] - span[0], 4)),
        "opens": claim.opens(span),
        "lower_case": claim.lower_case(span),
        "fragment": claim.fragment(span),
        "only_stopwords": claim.only_stopwords(span),
        "uncased_inside": not claim.cased and not claim.opens(span),
    }


def _name_signals(claim: ClaimWords, candidate: Candidate, span: Span) -> dict[str, float]:
    title = candidate.card.title
    qualified = candidate.name != candidate.title_key and candidate.name == name_key(base_title(title))
    qualifier = set(candidate.title_key[len(candidate.name) :].split()) if qualified else set()
    return {
        "respelt": candidate.name != claim.key(span),
        "qualifier_in_claim": len(qualifier.intersection(claim.content)) / (len(qualifier) or 1),
    }
