import gzip
import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic.evaluation.cases import NOT_SUPPORTED, read_cases
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Label, Source


@pytest.fixture
def read(tmp_path):
    def read(*rows, name="claims.jsonl", limit=None):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
        return read_cases(tmp_path / name, limit)

    return read


def test_fevers_annotations_become_groups_with_composed_ids(read):
    decomposed = unicodedata.normalize("NFD", "Beyoncé")
    groups = [[[1, 2, decomposed, 0], [1, 2, "Houston", 3]], [[4, 5, "Texas", 1]]]
    known, unknown = read(
        {"id": 7, "claim": "A.", "label": "SUPPORTS", "evidence": groups},
        {"id": 8, "claim": "B.", "label": "NOT ENOUGH INFO", "evidence": [[[9, None, None, None]]]},
    )
    assert known.evidence == ({("Beyoncé", 0), ("Houston", 3)}, {("Texas", 1)})
    assert known.gold_pages == {"Beyoncé", "Houston", "Texas"}
    assert (unknown.id, unknown.label, unknown.evidence) == (8, Label.NOT_ENOUGH_INFO, ())


def test_a_spreadsheet_reads_as_it_was_typed(read):
    cases = read(
        "My claims",
        "Claim;Label;Sources;Evidence",
        'It rains.; supported ;It rains a lot.;"[[[""0"", 0]]]"',
        ";;;",
        "It snows.;Not_Enough_Info;;See the forecast",
        "It hails.;;;",
        name="claims.csv",
    )
    assert [case.id for case in cases] == [0, 1, 2]
    assert [case.label for case in cases] == [Label.SUPPORTS, Label.NOT_ENOUGH_INFO, None]
    assert [case.sources for case in cases] == [(Source(text="It rains a lot."),), None, None]
    assert [case.evidence for case in cases] == [({("0", 0)},), (), ()]


def test_not_supported_accepts_any_other_verdict(read):
    (case,) = read({"claim": "A.", "label": "NOT SUPPORTED"})
    assert case.label == NOT_SUPPORTED
    assert [label for label in Label if case.accepts(label)] == [Label.REFUTES, Label.NOT_ENOUGH_INFO]


def test_a_limit_stops_reading_a_compressed_file(tmp_path):
    (path := tmp_path / "claims.jsonl.gz").write_bytes(gzip.compress(b'{"claim": "A."}\nbroken'))
    assert [case.claim for case in read_cases(path, limit=1)] == ["A."]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{broken", "not valid JSON"),
        ({"label": "SUPPORTS"}, "claim is missing"),
        ({"claim": " "}, "claim is blank"),
        ({"claim": "A.", "label": False}, "label is 'False', and should be one of SUPPORTS"),
        ({"claim": "A.", "evidence": [["Paris", 0]]}, "evidence should be a list of groups"),
        ({"claim": "A.", "evidence": [[["Paris", "first"]]]}, "valid integer"),
        ({"claim": "A.", "sources": [{"body": "B."}]}, r"sources\[0\].text is missing"),
        ({"claim": "A.", "sources": '[{"text": '}, "sources is not valid JSON"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(read, row, cause):
    with pytest.raises(InvalidInputError, match=rf"claims.jsonl, line 2: .*{cause}"):
        read({"claim": "Fine."}, row)


def test_an_empty_file_is_an_error(read):
    with pytest.raises(InvalidInputError, match="holds no claims"):
        read("")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from(["", "[", "[]", "Paris"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("text"), inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(["id", "label", "evidence", "pages", "sources"]), VALUES)
def test_any_value_gives_a_case_or_an_error_with_its_line(tmp_path_factory, field, value):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text(json.dumps({"claim": "A.", field: value}))
    try:
        answer = read_cases(path)[0].claim
    except InvalidInputError as error:
        answer = str(error)
    assert answer == "A." or f"line 1: {field}" in answer
