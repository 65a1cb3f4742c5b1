import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic_core.text.boundaries import LONGEST_SENTENCE
from veridic_core.text.sentences import page_from_text


def sentences(text, title=""):
    return page_from_text("page", title, text).sentences


def texts(text):
    return [sentence.text for sentence in sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okoye moved to the U.S. in 1999.", "She paid $3.5 million."],
        ["The U.S. Army came.", "J. K. Rowling lives in the U.K.", "She writes."],
        ["Acme Inc. bought Beta Ltd.", "The deal closed at 5 p.m. on Friday."],
        ["Panic! at the Disco is a band.", "It drew approx. 500 people."],
        ['The song "Stop! In the Name of Love" was a hit.', "It sold well."],
        ["Paris is a city ( Europe ) .", "It lies on the Seine ."],
        ['He said, "It is over."', "Then he left."],
        ["A quote “was left open.", "A bracket (too.", "Neither swallows the rest."],
        ["She is 5'11\" tall.", "He is 6'2\" tall."],
        ["It rained.[1][2]", "It stopped.", "(Nobody minded.)", "Work went on."],
        [
            "The wall is 145 m.",
            "Trains pass at 9 km/h.",
            "Trips take 3 min.",
            "It uses ASP.NET and M.Sc.Eng.",
        ],
        ["the cat sat.", "the dog ran."],
        ["Version 2.1.3 is at example.com/a.b for now.", "Try it."],
    ],
)
def test_sentences_end_only_where_they_should(expected):
    assert texts(" ".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The tower was built by Gustave\nEiffel and opened\nin 1889.",
            ["The tower was built by Gustave Eiffel and opened in 1889."],
        ),
        ("Paris is in France\nBerlin is in Germany", ["Paris is in France", "Berlin is in Germany"]),
        ("paris is big\rberlin is old", ["paris is big", "berlin is old"]),
        ("Name: Ada\nBorn: 1815.", ["Name: Ada", "Born: 1815."]),
        (
            "1. One is odd.\n2) Two is even.\n• Three\n- [x] Four",
            ["One is odd.", "Two is even.", "Three", "Four"],
        ),
        ("It is **not** a [big](http://x.y) `deal` &amp; \\*so\\*.", ["It is not a big deal & *so*."]),
        ("It is 2*3*4 cm, or 10<sup>3</sup>.", ["It is 2*3*4 cm, or 10^3."]),
        ("1889. That was the year.", ["1889.", "That was the year."]),
        ("42.", ["42."]),
        ("[Status]: approved", ["[Status]: approved"]),
        ("    Indented prose. More of\n    it follows.", ["Indented prose.", "More of it follows."]),
        ("```\nport = 80\nhost = a\n```", ["port = 80", "host = a"]),
        ("<div>One &lt; two.</div><p>A List<String> <b>too</b>.</p>", ["One < two.", "A List<String> too."]),
        (
            "| Ship | Built |\n|-|-|\n| Nordlys | **2009** |\n| Havbris | |",
            ["Ship: Nordlys; Built: 2009", "Ship: Havbris"],
        ),
        ("# Only a heading", ["Only a heading"]),
        ("\ufeff# Title\n> Quoted.", ["Quoted."]),
        (" \r\n", []),
    ],
)
def test_layout_and_markup_become_plain_sentences(text, expected):
    assert texts(text) == expected


def test_a_heading_is_the_path_to_a_sentence():
    text = "# Zelvarin\nIt helps.\n## Dose\n### Children\nGive:\n- 5 mg\n\nStop.\n"
    text += "## Storage\n\nTravel Tips\n\nKeep it cool."
    assert [(sentence.heading, sentence.text) for sentence in sentences(text, "Zelvarin")] == [
        ("", "It helps."),
        ("Dose > Children", "Give:"),
        ("Dose > Children > Give:", "5 mg"),
        ("Dose > Children", "Stop."),
        ("Storage > Travel Tips", "Keep it cool."),
    ]


def test_a_span_takes_in_markup_but_no_list_marker():
    text = "- **Paris** is _old_. [It grew.](http://x.y)"
    assert [text[slice(*sentence.span)] for sentence in sentences(text)] == [
        "**Paris** is _old_.",
        "[It grew.](http://x.y)",
    ]


@pytest.mark.parametrize("run", ["word " * 2_000, "x" * 10_000, "# " + "word " * 2_000])
def test_a_run_with_no_end_is_cut_and_kept(run):
    pieces = texts(run)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert [word for piece in pieces for word in piece.split()] == run.lstrip("# ").split() or "".join(
        pieces
    ) == run


PROSE = st.sampled_from(
    ["Zoë left 🎉 early.", "The cafe\u0301 shut!", "Dr. Li paid 3.5 元.", "A 👩‍👩‍👧 came."]
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(PROSE, st.sampled_from([" ", "\n", "\r\n", "\r\n\r\n", "\n- ", "\u00a0"]))))
def test_spans_are_exact(parts):
    text = "".join(sentence + gap for sentence, gap in parts)
    found = sentences(text)
    assert [text[slice(*sentence.span)] for sentence in found] == [sentence for sentence, _ in parts]
    assert [sentence.line for sentence in found] == list(range(len(parts)))


MARKUP = st.sampled_from(
    [
        *'*_`#>|-=[]().!?"\\&\n\r\t\0é🎉',
        "\n\n",
        "    ",
        "1. ",
        "|-|-|\n",
        "\n```\n",
        "<div>",
        "</b>",
        "<!--",
        ". ",
    ]
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(MARKUP | st.just(" Word "), max_size=40))
def test_any_markup_gives_ordered_spans(parts):
    text, position = "".join(parts), 0
    for sentence in sentences(text):
        assert position <= sentence.span[0] < sentence.span[1] <= len(text)
        assert sentence.text
        position = sentence.span[1]
