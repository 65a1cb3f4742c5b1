import pytest

from veridic_core.text.language import foreign_language


@pytest.mark.parametrize(
    ("claim", "language"),
    [
        ("Paris est la capitale de la France.", "French"),
        ("Einstein wurde in Ulm geboren.", "German"),
        ("El sol es una estrella.", "Spanish"),
        ("Москва — столица России.", "Russian"),
        ("北京是中国的首都。", "Chinese"),
        ("भारत की राजधानी दिल्ली है।", "Hindi"),
    ],
)
def test_another_language_is_named(claim, language):
    assert foreign_language(claim) == language


@pytest.mark.parametrize(
    "claim",
    [
        "Gabriel García Márquez wrote El amor en los tiempos del cólera.",
        "Cien años de soledad is a novel.",
        "Der Ring des Nibelungen premiered in Bayreuth.",
        "東京 is big.",
        "luis fonsi sings despacito",
        "Seohyun sings.",
        "E = mc²",
        "?!",
    ],
)
def test_foreign_names_and_short_claims_stay_english(claim):
    assert foreign_language(claim) is None
