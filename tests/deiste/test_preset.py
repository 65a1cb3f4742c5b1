"""The shipped weights, through the whole pipeline."""

import pytest

from veridic.settings import load_settings
from veridic.wiring import open_pipeline
from veridic_core.verdicts import Label, Source
from veridic_gateway.sources import SourceCorpus

SOURCE = Source(title="Orvane Holt", text="Orvane Holt is an American actor and singer. He owns a boat.")


@pytest.fixture(scope="module")
async def taniguchi():
    async with open_pipeline(load_settings(preset="taniguchi2018")) as pipeline:
        yield pipeline


@pytest.mark.parametrize(
    ("claim", "label"),
    [("Orvane Holt is an actor.", Label.SUPPORTS), ("Orvane Holt is not an actor.", Label.REFUTES)],
)
async def test_the_preset_gives_a_verdict_with_its_sentence(taniguchi, claim, label):
    verdict = await taniguchi.verify(claim, SourceCorpus((SOURCE,)))
    assert verdict.label == label
    assert 0 in [evidence.line for evidence in verdict.evidence if evidence.used]
    assert verdict.confidence == max(verdict.probabilities.values())
    assert "DEISTE" in verdict.pipeline.verifier
