"""The real stages, in one process."""

import pytest

from veridic_core.contracts import JUDGE, STATUS
from veridic_core.errors import UnavailableError
from veridic_core.verdicts import Label, Preset, Source, VerifyRequest
from veridic_gateway.pipeline import Pipeline
from veridic_gateway.sources import SourceCorpus


def sources(*texts):
    return SourceCorpus([text if isinstance(text, Source) else Source(text=text) for text in texts])


@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("Marie Curie was born in Poland.", Label.SUPPORTS),
        ("marie curie was born in poland", Label.SUPPORTS),
        ("The Eiffel Tower is in Rome.", Label.REFUTES),
        ("Marie Curie owned a parrot.", Label.NOT_ENOUGH_INFO),
        ("Quorvin Taddlemere was born in Poland.", Label.NOT_ENOUGH_INFO),
    ],
)
async def test_verdicts_on_the_starter_corpus(pipeline, claim, label):
    verdict = await pipeline.verify(claim)
    assert verdict.label == label
    assert verdict.confidence == verdict.probabilities[label] == max(verdict.probabilities.values())
    assert sum(verdict.probabilities.values()) == pytest.approx(1, abs=1e-3)
    scores = [evidence.score for evidence in verdict.evidence]
    assert 1 <= len(scores) <= 5
    assert scores == sorted(scores, reverse=True)
    assert any(evidence.used for evidence in verdict.evidence)
    assert verdict.corpus.demo


@pytest.mark.parametrize(
    "claim", ['Star Wars: "Episode IV" AND (Paris) -France', "[SEP] [CLS]", "😀" * 2000, "?"]
)
async def test_any_claim_gets_a_verdict(pipeline, claim):
    assert (await pipeline.verify(claim)).claim == claim


async def test_a_claim_that_cannot_be_judged_says_why(pipeline):
    foreign = await pipeline.verify("Marie Curie wurde in Warschau geboren und ist in Frankreich gestorben.")
    empty = await pipeline.verify("Water is wet.", sources())
    assert (foreign.label, empty.label) == (Label.NOT_ENOUGH_INFO,) * 2
    assert "German" in foreign.reason
    assert empty.reason == "The sources hold no text."


@pytest.mark.parametrize(("country", "label"), [("Finland", Label.SUPPORTS), ("Peru", Label.REFUTES)])
async def test_a_linked_entity_decides_a_claim(pipeline, country, label):
    corpus = sources(
        Source(title="Orlane Mills", text="Orlane Mills was founded in Tesk Harrow."),
        Source(title="Tesk Harrow", text="Tesk Harrow is a small town in Finland."),
    )
    verdict = await pipeline.verify(f"Orlane Mills was founded in {country}.", corpus)
    assert verdict.label == label
    assert "Tesk Harrow" in [entity.title for entity in verdict.entities]


async def test_sources_that_disagree_are_a_conflict_in_either_order(pipeline):
    texts = ["The Harwick plant opened in 1998.", "The Harwick plant opened in 2004."]
    for order in (texts, texts[::-1]):
        verdict = await pipeline.verify("The Harwick plant opened in 1998.", sources(*order))
        assert (verdict.label, verdict.conflict) == (Label.NOT_ENOUGH_INFO, True)
        assert "conflicts" in verdict.reason
        assert {e.text: e.stance for e in verdict.evidence} == {texts[0]: "SUPPORTS", texts[1]: "REFUTES"}


async def test_same_name_pages_are_no_conflict(pipeline):
    corpus = sources(
        Source(title="Ember (film)", text="Ember is a film released in 2001."),
        Source(title="Ember (album)", text="Ember is an album released in 2015."),
    )
    verdict = await pipeline.verify("Ember is a film released in 2001.", corpus)
    assert (verdict.label, verdict.conflict) == (Label.SUPPORTS, False)


def test_two_sources_cannot_share_an_id():
    with pytest.raises(ValueError, match="use the id '1' twice"):
        VerifyRequest(claim="A claim.", sources=[{"id": 1, "text": "One."}, {"text": "Two."}])


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"preset": Preset.LIU2021}, "different presets"), ({"calibrated_for": "x"}, "calibrated")],
)
async def test_stages_that_disagree_give_no_verdict(pipeline, change, cause):
    async def status(request):
        return (await pipeline.verifier[STATUS](request)).model_copy(update=change)

    async def judge(request):
        reply = await pipeline.verifier[JUDGE](request)
        return reply.model_copy(update={"status": reply.status.model_copy(update=change)})

    stages = {name: getattr(pipeline, name) for name in ("retrieval", "ranker", "linker")}
    mixed = Pipeline(**stages, verifier={STATUS: status, JUDGE: judge})
    with pytest.raises(UnavailableError, match=cause):
        await mixed.ready()
    with pytest.raises(UnavailableError, match=cause):
        await mixed.verify("Paris is in France.")
