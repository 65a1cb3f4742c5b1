import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic_core.contracts import Description, JudgeRequest, Passage, Scored
from veridic_core.pages import Page, Sentence
from veridic_core.text.tfidf import TfIdf
from veridic_gateway.passages import MAX_PASSAGE_CHARACTERS, candidates_of
from veridic_ranker.ranking import PREFILTER_KEEPS, prefilter
from veridic_verifier.quantities import spell_out
from veridic_verifier.reading import choose_reading, choose_shown
from veridic_verifier.recipes import RECIPES


def request(claim, *scored, descriptions=()):
    evidence = [
        Scored(passage=Passage(page="Ada", title="Ada", text=text), score=score) for text, score in scored
    ]
    return JudgeRequest(claim=claim, evidence=evidence, descriptions=descriptions)


def test_a_weaker_sentence_is_read_only_if_it_covers_more_of_the_claim():
    asked = request(
        "Ada sings and paints.", ("Ada sings.", 4), ("She sings well.", 0.5), ("She paints.", 0.4)
    )
    assert choose_reading(asked, RECIPES["default"].architecture).sentences == ["Ada sings.", "She paints."]
    assert choose_reading(asked, RECIPES["liu2021"].architecture).places == (0, 1, 2)


def test_only_descriptions_of_what_the_read_evidence_mentions_are_read():
    descriptions = [
        Description(page=name, title=name, sentences=["It is a town."], in_evidence=[place])
        for place, name in enumerate(["Tesk", "Orle"])
    ]
    asked = request(
        "Ada lives in Peru.", ("She lives in Tesk.", 4), ("She left Orle.", -6), descriptions=descriptions
    )
    reading = choose_reading(asked, RECIPES["default"].architecture)
    assert (reading.sentences, reading.descriptions) == (
        ["Ada: She lives in Tesk."],
        ("Tesk: It is a town.",),
    )


def test_a_very_long_sentence_is_read_in_pieces_with_nothing_lost():
    text = " ".join(f"word{n}" for n in range(1000))
    pieces = [c.passage.text for c in candidates_of(Page(id="", sentences=[Sentence(line=0, text=text)]))]
    assert " ".join(pieces) == text
    assert max(map(len, pieces)) <= MAX_PASSAGE_CHARACTERS


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.permutations(range(PREFILTER_KEEPS + 20)))
def test_the_prefilter_keeps_the_same_sentences_in_any_order(order):
    passages = [Passage(page="", text=f"Shipment {n} left the port.") for n in range(len(order))]
    shuffled, claim = [passages[place] for place in order], "Shipment 97 left."
    kept = [shuffled[place] for place in prefilter(claim, shuffled)]
    assert kept == [passages[place] for place in prefilter(claim, passages)]
    assert kept[0] == passages[97]


def test_tfidf_agrees_with_scikit_learn():
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts, claim = ["red fox red hen", "brown fox", "old hen house", "cat"], "red fox house"
    vectorizer = TfidfVectorizer(binary=True)
    expected = (vectorizer.fit_transform(texts) @ vectorizer.transform([claim]).T).toarray()
    assert TfIdf(text.split() for text in texts).similarities(claim.split()) == pytest.approx(
        np.ravel(expected)
    )


@pytest.mark.parametrize(
    ("claim", "sentence", "read"),
    [
        ("It cost about $4,500.", "It cost $4,470.", "It cost $4,470 (about 4,500)."),
        ("It is roughly 3.5 m long.", "It is 3.47 m long.", "It is 3.47 (about 3.5) m long."),
        ("It runs at 5 V.", "It runs on between 3 and 12 V.", "It runs on between 3 and 12 (including 5) V."),
        ("It cost $4,500.", "It cost $4,470.", None),
        ("It has about 1,000 rooms.", "It has 1,400 rooms.", None),
        ("It runs at 15 V.", "It runs on between 3 and 12 V.", None),
        ("She was born in 1950.", "She lived from 1900 to 1980.", None),
    ],
)
def test_only_true_roundings_and_ranges_are_spelled_out(claim, sentence, read):
    assert spell_out(claim, sentence) == (read or sentence)


@pytest.mark.parametrize(("named", "shown"), [(True, [0, 1, 2, 3, 4]), (False, [0, 1, 2, 5, 6])])
def test_pages_that_the_claim_does_not_name_each_get_a_turn(named, shown):
    evidence = [Scored(passage=Passage(page=page, text="Text.", named=named), score=0) for page in "aaaaabc"]
    assert choose_shown(JudgeRequest(claim="A claim.", evidence=evidence), used=[0, 1]) == shown
