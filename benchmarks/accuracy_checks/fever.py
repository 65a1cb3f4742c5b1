"""Checks on FEVER's claims, as they are and under harder conditions."""

from collections.abc import Callable, Iterator

from benchmarks.accuracy_checks.bench import Bench, Figures, percent
from benchmarks.accuracy_checks.typos import with_typo
from veridic.evaluation.cases import Case, read_cases
from veridic.evaluation.hiding import HiddenPages
from veridic.evaluation.outcomes import Outcome
from veridic.evaluation.report import report
from veridic.evaluation.submission import read_submission
from veridic_core.verdicts import Label, Source

OFFICIAL_SCORE = 32.573257325732574
"""What the official scorer's own regression test expects on its data."""
_HEADLINE = {"label_accuracy", "fever_score", "evidence_recall"}


async def scorer(bench: Bench) -> Figures:
    """Our FEVER score on the official scorer's regression data. Runs no model."""
    folder = bench.arguments.data / "fever/scorer"
    outcomes = read_submission(folder / "predictions.jsonl.gz", read_cases(folder / "actual.jsonl.gz"))
    right = sum(outcome.right for outcome in outcomes)
    official = round(OFFICIAL_SCORE * len(outcomes) / 100)
    return report(outcomes).model_dump(include=_HEADLINE) | {"same_as_official": right == official}


async def fever(bench: Bench) -> Figures:
    """FEVER score, label accuracy, recall@5, calibration error and conflict rate."""
    return {"split": bench.arguments.split} | report(await bench.fever()).model_dump(
        exclude={"reliability", "errors"}
    )


async def gold_removed(bench: Bench) -> Figures:
    """True claims that are refuted once their gold pages are taken out of the corpus."""
    hidden = HiddenPages(await bench.fever_index())

    def true_claims() -> Iterator[Case]:
        for case in bench.fever_cases():
            if case.label == Label.SUPPORTS:
                hidden.pages = case.gold_pages
                yield case.model_copy(update={"label": Label.NOT_ENOUGH_INFO, "evidence": ()})

    outcomes = await bench.run("gold-removed", await bench.pipeline(hidden.service), true_claims())
    return {label: percent(outcome.label == label for outcome in outcomes) for label in Label}


async def as_sources(bench: Bench) -> Figures:
    """NOT ENOUGH INFO recall when the retrieved sentences come as sources, half the time without titles."""
    searched = [outcome for outcome in await bench.fever() if outcome.case.label == Label.NOT_ENOUGH_INFO]
    cases = [_with_sources(outcome, titled=place % 2 == 0) for place, outcome in enumerate(searched)]
    given = await bench.run("as-sources", await bench.pipeline(), cases)
    paths = {"index": searched, "sources": given, "with_titles": given[::2], "without_titles": given[1::2]}
    return {name: percent(outcome.label_right for outcome in outcomes) for name, outcomes in paths.items()}


def _with_sources(outcome: Outcome, *, titled: bool) -> Case:
    evidence = outcome.verdict.evidence if outcome.verdict else ()
    sources = tuple(Source(title=found.title if titled else None, text=found.text) for found in evidence)
    return outcome.case.model_copy(update={"sources": sources})


async def lower_case(bench: Bench) -> Figures:
    """The claims in lower case, beside the claims as written."""
    return await _rewritten(bench, "lower-case", lambda case: case.claim.lower())


async def typo(bench: Bench) -> Figures:
    """The claims with a typo in the subject, beside the claims as written."""
    return await _rewritten(bench, "typo", with_typo)


async def _rewritten(bench: Bench, name: str, rewrite: Callable[[Case], str]) -> Figures:
    written = await bench.fever()
    cases = [outcome.case.model_copy(update={"claim": rewrite(outcome.case)}) for outcome in written]
    changed = await bench.run(name, await bench.pipeline(await bench.fever_index()), cases)
    return {
        "as_written": report(written).model_dump(include=_HEADLINE),
        "changed": report(changed).model_dump(include=_HEADLINE),
    }
