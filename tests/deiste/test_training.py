import gzip
import json
import shutil
from contextlib import closing

import numpy as np
import pytest

from veridic.evaluation.cases import Case
from veridic.settings import load_settings
from veridic.training.taniguchi import train_taniguchi
from veridic.training.taniguchi_examples import examples_of, needed_sentences, read_claims
from veridic.training.taniguchi_rule import Reading, search_rule
from veridic_core.contracts import JudgeRequest, Passage, Scored
from veridic_core.errors import InvalidInputError
from veridic_core.pages import Page, Sentence
from veridic_core.verdicts import Label
from veridic_models.options import ModelOptions
from veridic_retrieval.backends.choice import open_backend
from veridic_retrieval.corpus import CorpusStream
from veridic_retrieval.indexing import write_index
from veridic_verifier.deiste.config import DeisteConfig
from veridic_verifier.deiste.fitting import CHECKPOINT, Example, Recipe, fit
from veridic_verifier.deiste.judge import open_judge
from veridic_verifier.deiste.vectors import read_glove

TOWNS = ["Orvane", "Tessel", "Quenby", "Marlock", "Halvern", "Dunmere"]
RECIPE = Recipe(epochs=25, batch_size=18, learning_rate=0.02, filters=16, checkpoint_steps=10)


def fever_rows():
    for town in TOWNS:
        gold = [[[0, 0, town, 0]]]
        yield {"claim": f"{town} is a port.", "label": "SUPPORTS", "evidence": gold}
        yield {"claim": f"{town} is not a port.", "label": "REFUTES", "evidence": gold}
        yield {
            "claim": f"{town} has many bees.",
            "label": "NOT ENOUGH INFO",
            "evidence": [[[0, 0, None, None]]],
        }


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    settings = load_settings(index=str(tmp_path_factory.mktemp("towns") / "index"), threads=1)
    lines = {0: "{} is a port.", 3: "It has a wall."}
    pages = [
        Page(id=town, title=town, sentences=[Sentence(line=n, text=t.format(town)) for n, t in lines.items()])
        for town in TOWNS
    ]
    write_index(settings, CorpusStream(name="towns", entries=pages))
    return settings


@pytest.fixture(scope="module")
def trained(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    claims = write_rows(folder / "claims.jsonl", fever_rows())
    glove = folder / "glove.txt"
    vectors = np.random.default_rng(0).normal(size=(3, 12)).astype(str)
    glove.write_text(
        "".join(f"{w} {' '.join(v)}\n" for w, v in zip(["is", "not", "port"], vectors, strict=True))
    )
    score = train_taniguchi(
        settings, claims=claims, tune=claims, out=folder / "out", glove=glove, recipe=RECIPE
    )
    return folder / "out", score


def test_training_gives_a_judge_and_a_card(trained):
    out, score = trained
    assert score == 1
    judge = open_judge(ModelOptions(verifier_weights=out, threads=1))
    evidence = [
        Scored(passage=Passage(page="p", text=text), score=0) for text in ["Orvane is a port.", "..."]
    ]
    reply = judge.judge(JudgeRequest(claim="Orvane is not a port.", evidence=evidence))
    assert (reply.label, reply.entity_knowledge, reply.status.model) == (Label.REFUTES, "none", judge.name)
    assert judge.config.dimensions == 12
    assert "glove.txt" in (out / "README.md").read_text()


def test_the_name_follows_the_weights_and_bad_weights_are_refused(trained, tmp_path):
    copy = shutil.copytree(trained[0], tmp_path / "copy")
    options = ModelOptions(verifier_weights=copy, threads=1)
    name, tensors = open_judge(options).name, (copy / "weights.safetensors").read_bytes()
    (copy / "weights.safetensors").write_bytes(tensors[:-2] + b"\0\0")
    assert name.startswith("DEISTE")
    assert open_judge(options).name != name
    (copy / "weights.safetensors").write_bytes(tensors[:-2])
    with pytest.raises(InvalidInputError, match="damaged"):
        open_judge(options)


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path):
    config = DeisteConfig(vectors="none", dimensions=8, filters=4, words="is not")
    examples = [Example(row["claim"], "It is a port.", Label(row["label"])) for row in fever_rows()]
    steps = []

    def run(name, recipe=RECIPE, stop=None):
        def on_step(done, _):
            steps.append(done)
            if done == stop:
                raise KeyboardInterrupt

        fit(tmp_path / name, config, np.zeros((2, 8), np.float32), examples, recipe, on_step=on_step)
        return (tmp_path / name / "weights.safetensors").read_bytes()

    whole = run("whole")
    with pytest.raises(KeyboardInterrupt):
        run("broken", stop=14)
    steps.clear()
    assert run("broken") == whole
    assert steps[0] == 11
    with pytest.raises(InvalidInputError, match="other data or settings"):
        run("broken", RECIPE.model_copy(update={"seed": 1}))
    (tmp_path / "broken" / CHECKPOINT).write_bytes(b"cut short")
    with pytest.raises(InvalidInputError, match="damaged"):
        run("broken")


async def test_a_group_of_gold_sentences_is_one_example(settings):
    evidence = [[["Orvane", 0], ["Orvane", 3]], [["Tessel", 3]], [["Orvane", 0], ["Absent", 0]]]
    case = Case(id=1, claim="Orvane is a walled port.", label="SUPPORTS", evidence=evidence)
    with closing(open_backend(settings)) as index:
        examples = await examples_of(case, [], None, index)
    assert [each.evidence for each in examples] == ["Orvane is a port. It has a wall.", "It has a wall."]


def test_a_flat_list_of_gold_sentences_loses_its_alternatives():
    texts = ["Ann sang.", "Ann sang in Blue Harbour.", "Blue Harbour is a Danish opera."]
    assert needed_sentences("Ann sang in a Danish opera.", texts) == [texts[0], texts[2]]
    assert needed_sentences("Ann sang.", texts) == [texts[0]]


def test_the_search_finds_the_count_and_the_threshold():
    def reading(label, strongest, place):
        probabilities = np.tile(np.float32([0, 0, 1]), (12, 1))
        probabilities[place] = [strongest, 0, 1 - strongest]
        gold = [[["page", place]]] if label == "SUPPORTS" else []
        case = Case(id=0, claim="A claim.", label=label, evidence=gold)
        return Reading(case, [("page", line) for line in range(12)], probabilities)

    rule, score = search_rule([reading("SUPPORTS", 0.815, 7), reading("NOT ENOUGH INFO", 0.805, 0)])
    assert (rule.sentences, rule.threshold, score) == (10, 0.81, 1)


@pytest.mark.parametrize(
    "content",
    [
        b"the 1 2\nParis 3 4\nparis 5 6\n",
        b"\xef\xbb\xbfthe 1 2 \r\n\r\nparis\t3\t4\r\n",
        b"3 2\nthe 1 2\nparis . . 9 9\nparis 3 4\n",
        gzip.compress(b"the 1 2\nparis 3 4"),
    ],
)
def test_glove_files_are_read_as_they_come(tmp_path, content):
    (tmp_path / "glove").write_bytes(content)
    assert read_glove(tmp_path / "glove", ["paris", "rare", "the"]).tolist() == [[3, 4], [0, 0], [1, 2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("the 1 2\nparis 3\n", "line 2"), ("the 1 x\n", "line 1"), ("the 1 nan\n", "line 1"), ("", "GloVe")],
)
def test_a_bad_glove_file_is_explained(tmp_path, content, cause):
    (tmp_path / "glove").write_text(content)
    with pytest.raises(InvalidInputError, match=cause):
        read_glove(tmp_path / "glove", ["paris", "the"])


def test_a_bad_file_of_claims_is_explained(settings, tmp_path):
    unlabelled = write_rows(tmp_path / "unlabelled.jsonl", [next(fever_rows()), {"claim": "No label."}])
    with pytest.raises(InvalidInputError, match="line 2"):
        read_claims(unlabelled)
    one_sided = write_rows(tmp_path / "one-sided.jsonl", list(fever_rows())[:2])
    with pytest.raises(InvalidInputError, match="no NOT ENOUGH INFO example"):
        train_taniguchi(settings, claims=one_sided, tune=one_sided, out=tmp_path / "out")
    with pytest.raises(InvalidInputError, match="not empty"):
        train_taniguchi(settings, claims=one_sided, tune=one_sided, out=tmp_path)
