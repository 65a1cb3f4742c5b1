"""Whole texts against sources, on the real models."""

import pytest

from behaviour.documents import filler
from veridic_core.checks import MAX_TEXT_CLAIMS
from veridic_core.errors import TooLargeError
from veridic_core.verdicts import Label, Source

S, R, N = Label.SUPPORTS, Label.REFUTES, Label.NOT_ENOUGH_INFO


async def test_an_assistants_answer_is_checked_claim_by_claim(check):
    reply = await check(
        "Sure! Here are some facts about Halvorsen Freight:\n\n"
        "1. It is based in **Bergen**.\n"
        "2. It was founded in **1978**.\n"
        "3. It sponsors a football club.\n\n"
        "Would you like to know more?"
    )
    assert [(claim.claim, claim.label) for claim in reply.claims] == [
        ("Halvorsen Freight is based in Bergen.", S),
        ("Halvorsen Freight was founded in 1978.", R),
        ("Halvorsen Freight sponsors a football club.", N),
    ]
    assert [skipped.reason for skipped in reply.skipped] == ["greeting", "lead-in", "question"]
    assert reply.counts == {S: 1, R: 1, N: 1}


@pytest.mark.parametrize(
    "text",
    [
        "Zelvarin is **not** a medicine that lowers blood pressure.",
        "The Corvid T4 weighs *4.9 kg*.",
        "Full-time employees receive `16` days of paid leave each year.",
        "Halvorsen Freight is based in [__Lisbon__](https://example.org/Bergen).",
    ],
)
async def test_a_change_inside_emphasis_is_refuted(check, text):
    assert [claim.label for claim in (await check(text)).claims] == [R]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Halvorsen Freight is based in Bergen and employs 1,240 people.", S),
        ("Halvorsen Freight is based in Bergen and employs 90 people.", R),
        ("Halvorsen Freight is based in Bergen and owns a hotel in Spain.", N),
        ("The Corvid T4 weighs 1.9 kg, and Zelvarin lowers blood pressure.", S),
        ("The Corvid T4 is waterproof; Zelvarin lowers blood pressure.", R),
    ],
)
async def test_two_facts_are_supported_only_if_both_are(check, text, label):
    (claim,) = (await check(text)).claims
    assert (claim.claim, claim.label, len(claim.parts)) == (text, label, 2)
    assert claim.confidence == claim.probabilities[label]


@pytest.mark.parametrize(
    ("question", "answer", "label"),
    [
        ("Who founded Halvorsen Freight?", "Ingrid Halvorsen.", S),
        ("When was Halvorsen Freight founded?", "In 1952.", R),
        ("How much does the Corvid T4 weigh?", "1.9 kg", S),
        ("Is Zelvarin safe during pregnancy?", "Yes.", R),
        ("Is Zelvarin safe during pregnancy?", "No.", S),
        ("Do contractors receive paid leave?", "No, they don't.", S),
    ],
)
async def test_a_short_answer_takes_its_meaning_from_the_question(check, question, answer, label):
    assert [claim.label for claim in (await check(answer, question=question)).claims] == [label]


async def test_the_end_of_a_long_text_is_checked(check):
    last = "The Corvid T4 is waterproof."
    text = "The Corvid T4 weighs 1.9 kg.\n\n" * 1_500 + last
    reply = await check(text)
    assert reply.counts == {S: 1_500, R: 1, N: 0}
    assert (reply.claims[-1].text, reply.claims[-1].end, reply.claims[-1].label) == (last, len(text), R)


async def test_a_sentence_past_the_claim_limit_is_checked_to_its_end(check):
    sentence = filler(2_100).replace(".", ",").replace("\n\n", " ").lower() + "and the shed burned down."
    (claim,) = (await check(sentence)).claims
    assert (claim.start, claim.end) == (0, len(sentence))
    assert " ".join(part.claim for part in claim.parts) == sentence
    assert claim.label is not S


async def test_too_many_claims_are_refused(check):
    with pytest.raises(TooLargeError, match="2,001 claims"):
        await check("The sky is blue. " * (MAX_TEXT_CLAIMS + 1))


@pytest.mark.parametrize(
    "before", ["🎉👩‍👩‍👧 The party ended. ", "The cafe\u0301 closed. ", "One line.\r\n\r\nTwo lines.\r\n"]
)
async def test_offsets_hold_in_the_text_and_in_the_source(check, before):
    fact = "Dr. Okoye moved to the U.S. with 3.5 tonnes of books."
    source = Source(text=f"{before * 3}{fact} Nothing else happened.")
    claim = (await check(before + fact, [source])).claims[-1]
    assert (claim.label, (before + fact)[claim.start : claim.end]) == (S, fact)
    assert source.text[claim.evidence[0].start : claim.evidence[0].end] == fact


async def test_a_text_that_asserts_nothing_has_no_claims(check):
    reply = await check("Hello! How can I help?")
    assert (reply.claims, reply.counts) == ((), {S: 0, R: 0, N: 0})
