"""Predictions in the FEVER shared task's submission format."""

import json
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from veridic.evaluation.cases import Case, Place, read_label, read_list, read_records
from veridic.evaluation.outcomes import Outcome
from veridic_core.errors import InvalidInputError
from veridic_core.pages import Record
from veridic_core.verdicts import Label


class _Prediction(Record):
    id: int | str
    predicted_label: Annotated[Label, BeforeValidator(read_label)]
    predicted_evidence: Annotated[tuple[Place, ...], BeforeValidator(read_list)] = ()


def submission_line(outcome: Outcome) -> str:
    """Accents are decomposed, as in FEVER's claim files, because the official scorer compares ids exactly."""
    evidence = [(unicodedata.normalize("NFD", page), line) for page, line in outcome.evidence]
    fields = {"id": outcome.case.id, "predicted_label": outcome.label, "predicted_evidence": evidence}
    return json.dumps(fields) + "\n"


def read_submission(path: Path, cases: Sequence[Case], limit: int | None = None) -> list[Outcome]:
    """Pairs predictions with cases by id; where ids repeat, by position, as the official scorer does."""
    predictions = read_records(_Prediction, path, "predicted_label")
    by_id = {str(prediction.id): prediction for prediction in predictions}
    ids = [str(case.id) for case in cases]
    if len(set(ids)) == len(ids) and len(by_id) == len(predictions):
        if missing := [name for name in ids if name not in by_id]:
            raise InvalidInputError(f"{path} has no prediction for the claim with id {missing[0]}.")
        predictions = [by_id[name] for name in ids]
    elif len(predictions := predictions[:limit]) != len(cases):
        raise InvalidInputError(
            f"{path} has {len(predictions):,} predictions for {len(cases):,} claims. "
            "Ids repeat, so the two must match row by row."
        )
    return [
        Outcome(case, prediction.predicted_label, prediction.predicted_evidence)
        for case, prediction in zip(cases, predictions, strict=True)
    ]
