"""Veridic's own page selection: the pages that a claim names, merged with full-text search."""

from veridic_retrieval.backends.interface import Card, Snapshot
from veridic_retrieval.selection.candidates import Candidate, find_candidates
from veridic_retrieval.selection.phrases import ClaimWords, Span, nested
from veridic_retrieval.selection.scoring import likelihoods

MAX_LIKELY_PAGES = 10
MIN_LIKELIHOOD = 0.002
RIVALS = 5
RIVAL_SHARE = 0.7


def select_pages(snapshot: Snapshot, text: str) -> list[tuple[Card, str]]:
    claim, candidates = find_candidates(snapshot, text)
    spans = {candidate.span for candidate in candidates if candidate.span}
    mentions = {
        span: claim.text(span) for span in spans if _is_a_name(claim, span) and not nested(span, spans)
    }
    ranked = sorted(zip(likelihoods(claim, candidates), candidates, strict=True), key=lambda pair: -pair[0])
    likely = [
        candidate for likelihood, candidate in ranked[:MAX_LIKELY_PAGES] if likelihood >= MIN_LIKELIHOOD
    ]
    named_scores = [candidate.card.score for candidate in likely if candidate.span in mentions]
    others = [
        candidate
        for _, candidate in ranked[len(likely) :]
        if _rivals(candidate, named_scores) or (candidate.span in mentions and _main_page(claim, candidate))
    ]
    return [(each.card, mentions.get(each.span, "") if each.span else "") for each in (*likely, *others)]


def _main_page(claim: ClaimWords, candidate: Candidate) -> bool:
    """Whether its whole title is the subject. A false claim's words point away from it, to namesakes."""
    return (
        candidate.span is not None and claim.opens(candidate.span) and candidate.name == candidate.title_key
    )


def _rivals(candidate: Candidate, named_scores: list[float]) -> bool:
    """Whether full-text search alone earns it a place. Outside an encyclopedia, titles say little."""
    if candidate.full_text_rank is None:
        return False
    if not named_scores:
        return True
    return candidate.full_text_rank < RIVALS and candidate.card.score >= RIVAL_SHARE * max(named_scores)


def _is_a_name(claim: ClaimWords, span: Span) -> bool:
    """False for a word that only happens to be a title, lest a stranger's page pass for the subject's."""
    start, end = span
    if claim.only_stopwords(span) and not any(claim.capitalised[max(start, 1) : end]):
        # With no capital to go by: "Up is a film" names one, and "The film is long" does not.
        return start == 0 and claim.only_stopwords((end, end + 1))
    if end - start > 1:
        return True
    return not claim.fragment(span) and (claim.opens(span) or claim.capitalised[start])
