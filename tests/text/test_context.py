import pytest

from veridic_core.pages import Page, Sentence
from veridic_core.text.context import contexts
from veridic_core.text.sentences import page_from_text


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        (
            "",
            "Acme makes pumps. It is old. The company grew.",
            ["", "Acme makes pumps.", "Acme makes pumps."],
        ),
        ("", "Ada was born. In 1843, she wrote notes. Bob read.", ["", "Ada was born.", ""]),
        ("Bones (film)", "Bones is a film. It is long.", ["", ""]),
        ("Marie Curie", "Maria Salomea Curie was a chemist. She won.", ["", ""]),
        (
            "Bones (film)",
            "Bones is a film. Ernest Dickerson made it. He won.",
            ["", "", "Ernest Dickerson made it."],
        ),
        (
            "",
            "# Lamp\nThe bulb is small. It glows.\n# Chair\nIt is red.",
            ["Lamp", "Lamp: The bulb is small.", "Chair"],
        ),
        ("", "Acme sells software. IT spending rose.", ["", ""]),
    ],
)
def test_a_sentence_gets_its_heading_and_what_it_points_back_to(title, text, expected):
    assert contexts(page_from_text("page", title, text)) == expected


def test_nothing_is_borrowed_across_missing_lines():
    page = Page(id="page", sentences=(Sentence(line=0, text="Bob sang."), Sentence(line=4, text="He died.")))
    assert contexts(page) == ["", ""]
