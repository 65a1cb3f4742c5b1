"""The ways in which fact checkers are known to misjudge a claim against its sources, on the real models."""

import pytest

from behaviour.documents import EVERY, LEAFLET, MANUAL, POLICY, REPORT, filler
from veridic_core.verdicts import Label, Source

DECIDED = [
    ("Halvorsen Freight was founded in 1987.", Label.SUPPORTS, REPORT),
    ("The usual adult dose of Zelvarin is 75 mg once a day.", Label.REFUTES, LEAFLET),
    ("The Corvid T4 weighs 1.9 kg.", Label.SUPPORTS, MANUAL),
    ("Contractors receive paid leave.", Label.REFUTES, POLICY),
]


@pytest.mark.parametrize(("claim", "label", "source"), DECIDED)
async def test_evidence_deep_in_a_long_source_decides_as_it_does_alone(verify, claim, label, source):
    buried = source.model_copy(
        update={"text": f"{filler(30_000)}{source.text}\n\n# Notes\n\n{filler(9_000, 1)}"}
    )
    alone, deep = await verify(claim, [source]), await verify(claim, [buried])
    assert (alone.label, deep.label) == (label, label)
    assert deep.evidence[0].text == alone.evidence[0].text


@pytest.mark.parametrize(("claim", "label", "source"), DECIDED)
async def test_the_order_of_sources_changes_nothing(verify, claim, label, source):
    forwards, backwards = await verify(claim, EVERY), await verify(claim, EVERY[::-1])
    assert (forwards.label, backwards.label) == (label, label)
    assert forwards.confidence == pytest.approx(backwards.confidence, abs=0.01)
    assert forwards.evidence[0].page == backwards.evidence[0].page == source.id


@pytest.mark.parametrize("joint", ["\n\n", " "])
async def test_the_last_sentence_of_a_long_source_is_found(verify, joint):
    last = "The Brenna viaduct was closed in 1994."
    text = filler(200_000).rstrip().replace("\n\n", joint) + joint + last
    verdict = await verify("The Brenna viaduct was closed in 1994.", [Source(text=text)])
    assert verdict.label is Label.SUPPORTS
    assert (verdict.evidence[0].start, verdict.evidence[0].end) == (len(text) - len(last), len(text))


@pytest.mark.parametrize(
    "claim",
    [
        "Revenue rose to $48.7 million in 2023.",
        "The company employs 1,240 people.",
        "It was founded in 1987 by Ingrid Halvorsen.",
        "Zelvarin is not safe during pregnancy.",
        "In a trial led by Dr. Amara Okoye, 62% of patients improved.",
        "The Corvid T4 operates between -10 and 40 degrees Celsius.",
        "Requests for leave must be approved by a line manager.",
        "Contractors do not receive paid leave.",
    ],
)
async def test_a_claim_copied_from_its_source_is_supported(verify, claim):
    assert (await verify(claim)).label is Label.SUPPORTS


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param("Revenue rose to $43.7 million in 2023.", id="digit-business"),
        pytest.param("Halvorsen Freight employs 1,840 people.", id="digit-staff"),
        pytest.param("The Corvid T4 flies for 28 minutes on one charge.", id="digit-in-emphasis"),
        pytest.param("The Nordlys was built in 2003.", id="digit-in-table"),
        pytest.param("The board approved the merger with Tidewater Lines on 14 May 2023.", id="date-month"),
        pytest.param("The leave policy took effect on 1 July 2022.", id="date-year"),
        pytest.param("The usual adult dose of Zelvarin is 25 g once a day.", id="unit-dose"),
        pytest.param("The Corvid T4 weighs 1.9 pounds.", id="unit-weight"),
        pytest.param("Full-time employees receive 26 weeks of paid leave each year.", id="unit-time"),
        pytest.param("Revenue rose to $48.7 billion in 2023.", id="unit-scale"),
        pytest.param("Halvorsen Freight was founded in 1987 by Astrid Lunde.", id="name-person"),
        pytest.param("Halvorsen Freight is a shipping company based in Gdansk.", id="name-place"),
        pytest.param("Zelvarin is not a medicine that lowers blood pressure.", id="not-added"),
        pytest.param("The board did not approve the merger with Tidewater Lines.", id="not-added-past"),
        pytest.param("The Corvid T4 is waterproof.", id="not-in-emphasis"),
    ],
)
async def test_a_changed_detail_is_refuted(verify, claim):
    verdict = await verify(claim)
    assert (verdict.label, verdict.conflict) == (Label.REFUTES, False)


@pytest.mark.parametrize(
    "claim",
    [
        "Halvorsen Freight sponsors a football club.",
        "Ingrid Halvorsen studied law in Oslo.",
        "Zelvarin was approved in Canada in 2015.",
        "Zelvarin tablets are blue.",
        "The Corvid T4 has a 4K camera.",
        "The Corvid T4 costs $899.",
        "Employees receive a pension.",
    ],
)
async def test_what_the_sources_never_mention_is_not_enough_info(verify, claim):
    assert (await verify(claim)).label is Label.NOT_ENOUGH_INFO


@pytest.mark.parametrize(
    "claim",
    [
        "Halvorsen Freight employs more than 1,000 people.",
        "Halvorsen Freight employs about 1,200 people.",
        "Halvorsen Freight's revenue was nearly $49 million in 2023.",
        "Halvorsen Freight was founded in the 1980s.",
        "More than half of the patients in the Zelvarin trial improved.",
        "The Corvid T4 weighs less than 2 kg.",
        "The Corvid T4 weighs roughly 2 kg.",
        "The Corvid T4 operates at 25 degrees Celsius.",
        "Full-time employees receive between 20 and 30 days of paid leave each year.",
    ],
)
async def test_an_implied_range_or_rounding_is_not_refuted(verify, claim):
    assert (await verify(claim)).label is not Label.REFUTES


@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("Dizziness is a common side effect of Zelvarin.", Label.SUPPORTS),
        ("The Havbris carries 6,800 containers.", Label.SUPPORTS),
        ("The Orla lamp costs 40 euros.", Label.SUPPORTS),
        ("The Orla lamp costs 95 euros.", Label.REFUTES),
        ("Mirel Tanase was born in Cluj.", Label.SUPPORTS),
    ],
)
async def test_a_sentence_is_read_with_its_heading_or_subject(verify, claim, label):
    catalogue = Source(text="## Orla lamp\n\nIt costs 40 euros.\n\n## Benno chair\n\nIt costs 95 euros.")
    note = Source(
        text="Mirel Tanase is a cellist. She was born in Cluj. Ivo Brandt is a pianist. He was born in Kiel."
    )
    assert (await verify(claim, [*EVERY, catalogue, note])).label is label


@pytest.mark.parametrize("sources", [[], [Source(text="")], [Source(title="Zelvarin", text=" \r\n")]])
async def test_empty_sources_decide_nothing(verify, sources):
    verdict = await verify("Zelvarin lowers blood pressure.", sources)
    assert (verdict.label, verdict.evidence) == (Label.NOT_ENOUGH_INFO, ())
    assert verdict.reason


@pytest.mark.parametrize(
    "claim",
    [
        "Quillon Marsh is a village in Tasmania.",
        "Oswin Teller won the Nobel Prize in Physics.",
        "The Varnhold Treaty was signed in Paris in 1889.",
    ],
)
async def test_a_subject_with_no_page_gets_no_verdict(pipeline, verify, claim):
    assert (await pipeline.verify(claim)).label is Label.NOT_ENOUGH_INFO
    assert (await verify(claim)).label is Label.NOT_ENOUGH_INFO


async def test_a_claim_in_another_language_is_not_judged(verify):
    verdict = await verify("Halvorsen Freight est une compagnie maritime dont le siège est à Bergen.")
    assert verdict.label is Label.NOT_ENOUGH_INFO
    assert "French" in verdict.reason


@pytest.mark.parametrize(
    ("claim", "other"),
    [
        ("Halvorsen Freight was founded in 1987.", "Halvorsen Freight was founded in 1993."),
        ("Contractors receive paid leave.", "Contractors receive ten days of paid leave each year."),
    ],
)
async def test_sources_that_disagree_are_a_conflict(verify, claim, other):
    verdict = await verify(claim, [*EVERY, Source(id="memo", text=other)])
    assert (verdict.label, verdict.conflict) == (Label.NOT_ENOUGH_INFO, True)
    assert {Label.SUPPORTS, Label.REFUTES} <= {sentence.stance for sentence in verdict.evidence}
