import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic_core.verdicts import Label
from veridic_verifier.deiste.config import DeisteConfig, Rule
from veridic_verifier.deiste.model import Deiste
from veridic_verifier.deiste.rule import LABELS, decide, label_probabilities
from veridic_verifier.deiste.vocabulary import BUCKETS, WordIds, hashed_vectors

CONFIG = DeisteConfig(vectors="random", dimensions=16, filters=8, positions=4, words="paris is a city")


def model():
    torch.manual_seed(0)
    return Deiste(CONFIG).eval()


_IDS = st.lists(st.integers(1, 4 + BUCKETS), min_size=1, max_size=9)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.fixed_dictionaries({"claim": _IDS, "tokens": _IDS}), min_size=2, max_size=4))
def test_padding_and_neighbours_change_nothing(rows):
    deiste = model()
    alone = np.concatenate([deiste.predict([row]) for row in rows])
    np.testing.assert_allclose(deiste.predict(rows), alone, atol=1e-5)


def test_every_part_of_the_model_learns():
    deiste = model()
    deiste.logits([{"claim": [1, 2, 3], "tokens": [4, 1, 99]}])[0, 0].backward()
    assert [name for name, weight in deiste.named_parameters() if not weight.grad.any()] == []


def test_an_unknown_word_matches_itself_and_no_other():
    ids = WordIds(CONFIG.words.split())
    paris, first, again, other = ids("PARIS Zorvath, zorvath Quenby")
    assert (paris, first) == (1, again)
    assert len({paris, first, other}) == 3
    assert len(ids("?!")) == 1


def test_unknown_words_keep_the_vectors_that_weights_were_trained_with():
    assert WordIds([])("zorvath") == [5621]
    assert hashed_vectors(2, 4).tolist() == [[1, 1, -1, 1], [-1, 1, 1, 1]]


def test_the_surest_sentence_decides_and_those_that_agree_are_cited():
    probabilities = np.array(
        [[0.6, 0.1, 0.3], [0.0, 0.94, 0.06], [0.1, 0.1, 0.8], [0.97, 0.02, 0.01], *[[0.5, 0.2, 0.3]] * 5]
    )
    label, cited = decide(probabilities, Rule())
    assert label == Label.SUPPORTS
    assert [(each.index, each.used) for each in cited] == [(3, True), *((i, False) for i in (0, 4, 5, 6))]
    assert decide(probabilities, Rule(sentences=3)).label == Label.REFUTES


def test_the_threshold_has_to_be_passed():
    label, cited = decide(np.array([[0.93, 0.0, 0.07], [0.1, 0.1, 0.8]]), Rule())
    assert label == Label.NOT_ENOUGH_INFO
    assert [(each.index, each.used) for each in cited] == [(1, False)]


@pytest.mark.parametrize("temperature", [0.5, 1, 4])
def test_the_verdicts_label_is_its_likeliest(temperature):
    random = np.random.default_rng(0)
    rule = Rule(threshold=0.8, temperature=temperature)
    labels = set()
    for probabilities in random.dirichlet([0.3] * 3, (200, 3)).astype(np.float32):
        chances = label_probabilities(probabilities, rule)
        labels.add(label := decide(probabilities, rule).label)
        assert label == max(chances, key=chances.get)
        assert sum(chances.values()) == pytest.approx(1)
    assert labels == set(LABELS)
