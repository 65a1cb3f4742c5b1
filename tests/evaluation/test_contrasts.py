import re
from collections import Counter
from random import Random

import pytest

from veridic.training.contrasts import contrast_cases
from veridic.training.facts import slots_in, topics
from veridic.training.slots import draw
from veridic_core.verdicts import Label

CASES = list(contrast_cases(3000, seed=1))


def test_a_seed_fixes_the_cases():
    assert list(contrast_cases(30, seed=1)) == CASES[:30]
    assert list(contrast_cases(30, seed=2)) != CASES[:30]


def test_each_evidence_has_three_different_claims_with_one_label_each():
    for triple in zip(CASES[::3], CASES[1::3], CASES[2::3], strict=True):
        assert [case.label for case in triple] == list(Label)
        assert len({case.claim for case in triple}) == 3
        assert len({tuple(passage.text for passage in case.evidence) for case in triple}) == 1
        assert 1 <= len(triple[0].evidence) <= 3


def test_every_slot_is_filled():
    texts = [case.claim for case in CASES] + [passage.text for case in CASES for passage in case.evidence]
    assert [text for text in texts if re.search(r"[{}|]|  ", text)] == []


def test_a_negation_does_not_give_the_label_away():
    negated = Counter(case.label for case in CASES if re.search(r"\b(not|no|never|false)\b|n't", case.claim))
    assert max(negated.values()) < 1.5 * min(negated[label] for label in Label)


def test_a_frame_negates_exactly_what_it_asserts():
    frames = [frame for topic in topics() for frame in topic.frames]
    assert len(frames) >= 120
    for frame in frames:
        assert slots_in(frame.predicate) == slots_in(frame.negated), frame
        assert {*slots_in(frame.predicate), *slots_in(frame.rewording)} <= set(slots_in(frame.sentence)), (
            frame
        )


def holds(statement, amount):
    low, *rest = [float(number.replace(",", "")) for number in re.findall(r"\d[\d,.]*", statement)]
    return {
        ("more than", "over", "after"): amount > low,
        ("less than", "under", "before"): amount < low,
        ("at least",): amount >= low,
        ("no more than",): amount <= low,
        ("between",): bool(rest) and low <= amount <= rest[0],
        ("about", "roughly", "around"): abs(amount - low) <= 0.1 * amount,
        ("in the",): low <= amount < low + 10,
    }.items()


@pytest.mark.parametrize("slot", ["$5-99000", "5.0-60.0%", "$5.00-90.00", "year 1800-2020"])
def test_implied_bounds_are_true_and_excluded_ones_false(slot):
    random = Random(0)
    for _ in range(500):
        value = draw(slot, random)
        amount = float(re.sub(r"[^\d.]", "", value.text))
        assert float(re.sub(r"[^\d.]", "", value.rival)) != amount
        for statement, truth in ((value.implied, True), (value.excluded, False)):
            readings = [true for openings, true in holds(statement, amount) if statement.startswith(openings)]
            assert readings == [truth], (value, statement)
