import json
import unicodedata
from xml.etree import ElementTree

import pytest

from veridic.evaluation.cases import Case
from veridic.evaluation.estimates import calibration_error, reliability, share
from veridic.evaluation.outcomes import Outcome
from veridic.evaluation.plot import reliability_plot
from veridic.evaluation.report import report
from veridic.evaluation.submission import read_submission, submission_line
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Label

SUPPORTS, REFUTES, UNKNOWN = Label
A, B, C = ("A", 0), ("B", 1), ("C", 2)
FILLER = tuple(("Z", line) for line in range(5))


def case(label, *groups, id=0):
    return Case(id=id, claim="A claim.", label=label, evidence=[list(group) for group in groups])


def test_the_figures_follow_the_official_rules():
    figures = report(
        [
            Outcome(case(SUPPORTS, [A, B], [C]), SUPPORTS, (C, A)),
            Outcome(case(SUPPORTS, [A, B]), SUPPORTS, (A, C)),  # Half a group proves nothing.
            Outcome(case(REFUTES, [A]), REFUTES, (*FILLER, A)),  # Nor does a sixth sentence.
            Outcome(case(REFUTES, [A]), SUPPORTS, (A,)),
            Outcome(case(REFUTES, [A]), UNKNOWN, ()),
            Outcome(case(UNKNOWN), UNKNOWN, FILLER),
            Outcome(case(None), SUPPORTS, FILLER),
        ]
    )
    assert (figures.claims, figures.labelled) == (7, 6)
    assert figures.label_accuracy.value == pytest.approx(100 * 4 / 6)
    assert figures.fever_score.value == pytest.approx(100 * 2 / 6)
    assert figures.evidence_precision.value == pytest.approx(100 * (1 + 0.5 + 0 + 1 + 1) / 5)
    assert figures.evidence_recall.value == pytest.approx(40)
    assert figures.evidence_f1 == pytest.approx(2 * 70 * 40 / 110)
    assert figures.confusion[REFUTES] == {SUPPORTS: 1, REFUTES: 1, UNKNOWN: 1}


def test_without_gold_evidence_there_is_no_fever_score():
    figures = report([Outcome(case(SUPPORTS), SUPPORTS, (A,))])
    assert figures.label_accuracy.value == 100
    assert figures.fever_score is figures.evidence_recall is figures.evidence_f1 is None


@pytest.mark.parametrize(
    ("right", "claims", "low", "high"), [(81, 263, 25.53, 36.62), (15, 148, 6.24, 16.05), (0, 20, 0, 16.11)]
)
def test_intervals_match_newcombes_worked_examples(right, claims, low, high):
    estimate = share([True] * right + [False] * (claims - right))
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=0.005)


def test_calibration_error_weighs_each_bin_by_its_claims():
    bins = reliability([(1.0, True), (0.95, True), (0.99, False), (0.7, True)])
    assert [(bin_.high, bin_.claims) for bin_ in bins] == [(0.7, 1), (1.0, 3)]
    assert calibration_error(bins) == pytest.approx((3 * (0.98 - 2 / 3) + 0.3) / 4)
    plot = ElementTree.fromstring(reliability_plot(bins))
    assert len(plot.findall("{*}circle")) == 2
    assert plot.find("{*}title").text == "Calibration error 0.310 on 4 claims"


def test_a_submission_spells_ids_as_the_claim_files_do_and_reads_back(tmp_path):
    outcome = Outcome(case(SUPPORTS, [("Beyoncé", 0)], id=9), SUPPORTS, (("Beyoncé", 0),))
    line = submission_line(outcome)
    evidence = [[unicodedata.normalize("NFD", "Beyoncé"), 0]]
    assert json.loads(line) == {"id": 9, "predicted_label": "SUPPORTS", "predicted_evidence": evidence}
    (path := tmp_path / "predictions.jsonl").write_text(line)
    assert read_submission(path, [outcome.case]) == [outcome]
    assert outcome.right


def test_predictions_pair_by_id_or_else_by_position(tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_text("id,predicted_label\n2,REFUTES\n1,SUPPORTS\n")

    def labels(*ids):
        return [outcome.label for outcome in read_submission(path, [case(SUPPORTS, id=id) for id in ids])]

    assert labels(1, 2) == [SUPPORTS, REFUTES]
    assert labels(0, 0) == [REFUTES, SUPPORTS]
    with pytest.raises(InvalidInputError, match="no prediction for the claim with id 3"):
        labels(1, 3)
    with pytest.raises(InvalidInputError, match="2 predictions for 3 claims"):
        labels(0, 0, 0)
