"""Checks on the model-written cases in benchmarks/cases: negated claims, and sources that disagree."""

from pathlib import Path
from random import Random

from benchmarks.accuracy_checks.bench import Bench, Figures, accuracy_by_label, percent
from veridic.evaluation.cases import Case
from veridic_core.tables import read_rows
from veridic_core.verdicts import Label, Source

_FOLDER = Path(__file__).parent.parent / "cases"
_OPPOSITE: dict[object, Label] = {Label.SUPPORTS: Label.REFUTES, Label.REFUTES: Label.SUPPORTS}


def _rows(name: str, limit: int | None) -> list[tuple[int, dict[str, str]]]:
    """Shuffled, since the files are in order of kind."""
    rows = list(read_rows(_FOLDER / name, ("claim",)))
    if faulty := [row for row in rows if row.problem]:
        raise faulty[0].error()
    return [(row.line, row.fields) for row in Random(0).sample(rows, len(rows))[:limit]]


async def negation(bench: Bench) -> Figures:
    """How often a claim and its negation are both supported."""
    cases = []
    for line, row in _rows("negations.csv", bench.arguments.limit):
        sources = [{"text": row["source"]}] if "source" in row else None
        case = Case.model_validate({**row, "id": line, "sources": sources})
        opposite = _OPPOSITE.get(case.label, case.label)
        cases += [case, case.model_copy(update={"claim": row["negation"], "label": opposite})]
    outcomes = await bench.run("negation", await bench.pipeline(), cases)
    pairs = [
        {plain.label, negated.label} for plain, negated in zip(outcomes[::2], outcomes[1::2], strict=True)
    ]
    return {
        "both_supported": percent(pair == {Label.SUPPORTS} for pair in pairs),
        "both_refuted": percent(pair == {Label.REFUTES} for pair in pairs),
        **accuracy_by_label(outcomes),
    }


async def conflicts(bench: Bench) -> Figures:
    """Conflicts found between contradictory sources, and set wrongly between sources that share a name."""
    pipeline, figures = await bench.pipeline(), {}
    sets = (("conflicts", "refuting", Label.NOT_ENOUGH_INFO), ("namesakes", "namesake", Label.SUPPORTS))
    for name, other, label in sets:
        cases = []
        for place, (line, row) in enumerate(_rows(f"{name}.csv", bench.arguments.limit)):
            sides = ("supporting", other) if place % 2 else (other, "supporting")
            sources = tuple(Source(title=row.get(f"{side}_title"), text=row[side]) for side in sides)
            cases.append(Case(id=line, claim=row["claim"], label=label, sources=sources))
        outcomes = await bench.run(name, pipeline, cases)
        figures[name] = {
            "conflict_set": percent(outcome.verdict.conflict for outcome in outcomes if outcome.verdict),
            "label_accuracy": percent(outcome.label_right for outcome in outcomes),
        }
    return figures
