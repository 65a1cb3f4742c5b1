"""The training commands, on the starter corpus and small backbones."""

import json
from random import Random

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from models.backbones import small_backbone
from veridic import Veridic
from veridic.cli.train import app
from veridic.settings import load_settings
from veridic.training.bridges import bridge_example, find_bridges
from veridic.training.calibration import calibrate
from veridic_core.contracts import LinkedEntity, Passage
from veridic_core.errors import InvalidInputError
from veridic_core.pages import Page, Sentence
from veridic_core.verdicts import Label
from veridic_models.options import ModelOptions
from veridic_models.schedule import Schedule
from veridic_models.training import Task, fit
from veridic_models.weights import read_config
from veridic_retrieval.starter.corpus import starter_corpus
from veridic_verifier.calibration import probabilities
from veridic_verifier.calibration_fit import Observation, fit_calibration
from veridic_verifier.config import VerifierConfig


@pytest.fixture(scope="module")
def claims(tmp_path_factory):
    rows = []
    for page in [page for page in starter_corpus().entries if " is " in page.sentences[0].text][:12]:
        text, gold = page.sentences[0].text, [[[0, 0, page.id, page.sentences[0].line]]]
        rows += [
            {"claim": text, "label": "SUPPORTS", "evidence": gold},
            {"claim": text.replace(" is ", " is not ", 1), "label": "REFUTES", "evidence": gold},
            {"claim": f"{page.title} was mentioned on the radio on Tuesday.", "label": "NOT ENOUGH INFO"},
        ]
    path = tmp_path_factory.mktemp("claims") / "claims.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def train(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    def run(folder, stop_at=None):
        torch.manual_seed(0)
        model, steps = torch.nn.Linear(1, 1), []

        def report(step, _):
            steps.append(step)
            if step == stop_at:
                raise KeyboardInterrupt

        def loss(batch):
            return (model(torch.tensor(batch)[:, None]) - 3).square().mean()

        task = Task(
            model=model, examples=[float(n) for n in range(20)], length=int, loss=loss, score=lambda: 0
        )
        fit(
            task,
            Schedule(batch_size=2, learning_rate=0.1, checkpoint_every=3),
            folder,
            ModelOptions(),
            report,
        )
        return steps, (folder / "weights.safetensors").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "stopped", stop_at=7)
    assert run(tmp_path / "stopped") == ([7, 8, 9, 10], run(tmp_path / "whole")[1])


def test_train_ranker_writes_weights_and_a_card_and_refuses_a_used_folder(claims, tmp_path):
    train("ranker", claims, "--tune", claims, "--out", tmp_path / "out", "--max-steps", 2)
    assert "Recall@1 on tune" in (tmp_path / "out/README.md").read_text()
    assert (tmp_path / "out/weights.safetensors").exists()
    with pytest.raises(InvalidInputError, match="not empty"):
        train("ranker", claims, "--tune", claims, "--out", tmp_path)


@pytest.mark.parametrize(
    ("knowledge", "claim_weight"),
    [("encoder", 0.5), ("concatenated", 0.5), ("encoder", 1), ("none", 0.5), ("none", 1)],
)
def test_each_ablation_row_trains_by_the_papers_recipe(claims, tmp_path, knowledge, claim_weight):
    backbone = small_backbone(tmp_path / "backbone", "roberta", layers=6).name
    train(
        *("verifier", claims, "--tune", claims, "--out", tmp_path / "out", "--recipe", "paper"),
        *("--backbone", backbone, "--entity-backbone", backbone),
        *("--entity-knowledge", knowledge, "--claim-weight", claim_weight),
        *("--limit", 6, "--tune-limit", 3, "--max-steps", 1, "--calibration-limit", 0),
    )
    assert read_config(tmp_path / "out", VerifierConfig).architecture.entity_knowledge == knowledge
    assert f"lambda={float(claim_weight)}" in (tmp_path / "out/README.md").read_text()


def test_a_users_calibration_is_written_and_served(claims, tmp_path, monkeypatch):
    claim = "Marie Curie was born in Warsaw."
    with Veridic() as checker:
        before = checker.verify(claim)
    with pytest.raises(InvalidInputError, match="10 of each label"):
        calibrate(load_settings(), [claims], tmp_path, limit=9, command="")
    assert calibrate(load_settings(), [claims], tmp_path, limit=None, command="veridic calibrate") == 36
    monkeypatch.setenv("VERIDIC_VERIFIER_WEIGHTS", str(tmp_path))
    with Veridic() as checker:
        after = checker.verify(claim)
    assert after.label == before.label == Label.SUPPORTS
    assert after.probabilities != before.probabilities


def test_calibration_tempers_an_overconfident_model():
    right = [(True, False, False)] * 700 + [(False, True, True)] * 300
    calibration = fit_calibration([Observation([9, 0, 0], labels) for labels in right], None)
    np.testing.assert_allclose(probabilities([9, 0, 0], calibration), [0.7, 0.15, 0.15], atol=0.01)


def test_a_bridge_example_is_decided_by_its_description_alone():
    passage = Passage(
        page="Ember", title="Ember (film)", text="It was directed by Jo Marsh, and won a prize."
    )
    lead = Page(id="Jo", sentences=[Sentence(line=0, text="Jo Marsh is a Welsh film director and writer.")])
    [bridge] = find_bridges(
        [passage], [LinkedEntity(mention="Jo Marsh", lead=lead, in_claim=False, in_evidence=[0])]
    )
    assert (bridge.stem, bridge.kind) == ("Ember was directed by ", "film director")
    examples = [bridge_example(bridge, Random(seed)) for seed in range(30)]
    assert {example.label for example in examples} == set(Label)
    assert not any("Jo Marsh" in str(example.reading) for example in examples)
