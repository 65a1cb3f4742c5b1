"""The mechanism of Liu et al. 2021, on each kind of backbone."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers

from models.backbones import KINDS, small_backbone
from veridic_core.contracts import Passage
from veridic_core.errors import OverloadedError, TooLargeError
from veridic_models.adapters import save_trained, trainable
from veridic_models.cuda import TOKEN_BUDGET, TorchRunner
from veridic_models.options import ModelOptions
from veridic_models.runner import is_exported, open_runner
from veridic_models.training import tensors
from veridic_models.weights import write_config
from veridic_verifier.config import Architecture, VerifierConfig
from veridic_verifier.inputs import RowEncoder
from veridic_verifier.judging import model_source
from veridic_verifier.model import VerifierModel, joint_loss, load_model
from veridic_verifier.reading import Reading

OPTIONS = ModelOptions(device="cpu")
NEW_YORK = "New York City is the most populous city in the United States."


def reading(
    claim="The band is Australian.", sentences=("It is from New York.", "It split."), descriptions=(NEW_YORK,)
):
    passages = tuple(Passage(page=str(n), text=text) for n, text in enumerate(sentences))
    return Reading(claim, tuple(range(len(passages))), passages, tuple(descriptions))


@pytest.fixture(scope="module", params=KINDS)
def architecture(request, tmp_path_factory):
    return Architecture(
        backbone=small_backbone(tmp_path_factory.mktemp("main"), request.param),
        entity_backbone=small_backbone(tmp_path_factory.mktemp("entities"), "roberta", width=16, layers=2),
        entity_knowledge="encoder",
        entity_layers=2,
        claim_first=True,
        separators=True,
        adapter_rank=0,
    )


@pytest.fixture(scope="module")
def model(architecture):
    return VerifierModel(architecture, OPTIONS)


@pytest.fixture(scope="module")
def encode(architecture):
    return RowEncoder(architecture, OPTIONS)


def test_with_no_descriptions_it_is_the_backbone(architecture, model, encode):
    inputs = tensors([encode(reading(sentences=["It is from New York. " * 50], descriptions=[]))], model)
    backbone = transformers.AutoModelForSequenceClassification.from_pretrained(architecture.backbone.name)
    torch.testing.assert_close(model(**inputs)[:, :3], backbone(inputs["tokens"]).logits, atol=1e-4, rtol=0)


def test_descriptions_reach_the_verdict_and_the_claim_never_reaches_them(model, encode):
    seen = []
    with model.entities.register_forward_hook(lambda _, __, memory: seen.append(torch.cat(memory.states))):
        first, _, third = (
            model(**tensors([encode(one)], model))
            for one in (reading(), reading(claim="Pigs fly."), reading(descriptions=["A town."]))
        )
    assert torch.equal(seen[0], seen[1])
    assert not torch.allclose(first, third, atol=1e-4)


def test_padding_changes_nothing(model, encode):
    short, long = (
        encode(reading()),
        encode(reading(sentences=["A long one."] * 5, descriptions=[NEW_YORK] * 3)),
    )
    alone, padded = model(**tensors([short], model)), model(**tensors([short, long], model))
    torch.testing.assert_close(alone[0], padded[0, :5], atol=1e-4, rtol=0)


@pytest.mark.parametrize("claim_weight", [0.5, 1])
def test_gradients_reach_both_encoders(model, encode, claim_weight):
    model.zero_grad()
    logits = model(**tensors([encode(reading())], model))
    joint_loss(logits, torch.tensor([2]), torch.tensor([[2, 1]]), claim_weight).backward()
    for part in (model.encoder, model.entities.encoder):
        assert part.model.base_model.encoder.layer[0].intermediate.dense.weight.grad.any()
    assert all(projection.weight.grad.any() for projection in model.entities.projections)
    assert model.segments.weight.grad.any()
    assert bool(model.relatedness.weight.grad.any()) == (claim_weight < 1)


def test_a_separator_stands_before_each_sentence_and_descriptions_are_cut_as_in_the_paper(encode):
    row = encode(reading(claim="Is [SEP] text?", descriptions=["word " * 150] * 6))
    assert [place for place, token in enumerate(row["tokens"][:-1]) if token == 102] == row["marks"][1:]
    assert row["segments"].index(2) == row["marks"][1]
    assert len(row["descriptions"]) == 512
    assert len(encode(reading(descriptions=["word " * 150]))["descriptions"]) == 100


def test_sentences_that_do_not_fit_are_left_out_whole(tmp_path):
    encode = RowEncoder(Architecture(backbone=small_backbone(tmp_path, "bert")), OPTIONS)
    row = encode(reading(sentences=["word " * 200] * 3, descriptions=[]))
    assert (len(row["marks"]) - 1, row["segments"].count(2)) == (2, 402)
    with pytest.raises(TooLargeError, match="512 tokens"):
        encode(reading(claim="word " * 400, sentences=["word " * 200]))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Options that name a DeBERTa verifier with adapters, wide enough to be quantised; and that model."""
    folder = tmp_path_factory.mktemp("weights")
    backbone = small_backbone(tmp_path_factory.mktemp("wide"), "deberta-v2", width=256, layers=2)
    architecture = Architecture(
        backbone=backbone, entity_knowledge="encoder", entity_layers=2, separators=True
    )
    model = VerifierModel(architecture, OPTIONS)
    for weight in trainable(model).values():
        weight.data += 0.02 * torch.randn_like(weight)
    save_trained(model, folder)
    write_config(folder, VerifierConfig(architecture=architecture))
    readings = [reading(), reading(descriptions=[]), reading(sentences=["It is old. " * 90])]
    rows = [RowEncoder(architecture, OPTIONS)(one) for one in readings]
    expected = [model(**tensors([row], model))[0].detach().numpy() for row in rows]
    return (
        ModelOptions(device="cpu", verifier_weights=folder, cache_dir=tmp_path_factory.mktemp("cache")),
        rows,
        expected,
    )


def test_the_export_agrees_with_torch_and_is_made_once_when_two_start_together(trained, caplog):
    options, rows, expected = trained
    _, source = model_source(options)
    assert not is_exported(source, options)
    with caplog.at_level("INFO", "veridic_models"), ThreadPoolExecutor(2) as pool:
        run, other = pool.map(open_runner, [source] * 2, [options] * 2)
    assert len(caplog.records) == 1
    for row, wanted, batched in zip(rows, expected, run(rows), strict=True):
        np.testing.assert_allclose(batched[: len(wanted)], wanted, atol=0.1)
        np.testing.assert_allclose(other([row])[0][:3], batched[:3], atol=0.02)


def test_the_gpu_runner_buckets_and_halves_its_batches_when_memory_is_full(trained):
    options, rows, expected = trained
    model = load_model(model_source(options)[0].architecture, options.verifier_weights, options)
    room = [600]

    def allocate(_, __, inputs):
        if inputs["tokens"].numel() > room[0]:
            raise torch.OutOfMemoryError

    model.register_forward_pre_hook(allocate, with_kwargs=True)
    run = TorchRunner(model, "cpu")
    for wanted, logits in zip(expected, run(rows), strict=True):
        np.testing.assert_allclose(logits[: len(wanted)], wanted, atol=0.01)
    assert run.budget < TOKEN_BUDGET
    room[0] = 1
    with pytest.raises(OverloadedError):
        run(rows)
