import bz2
import csv
import gzip
import io
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readers.samples import saved
from veridic_core import files, tables
from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.tables import read_rows, stream_rows

CLEAN = 'id,claim\n1,"Zoë paid €5, then left."\n2,It rained.\n'
FIELDS = [{"id": "1", "claim": "Zoë paid €5, then left."}, {"id": "2", "claim": "It rained."}]
JSON = '{"id": "1", "claim": "Zoë paid €5, then left."}\n{"ID": "2", "Claim": "It rained."}\n'


def rows(folder, name, content):
    return list(read_rows(saved(folder, name, content), ["claim"]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", CLEAN.encode("utf-8-sig")),
        ("a.csv", CLEAN.encode("utf-16")),
        ("a.csv", CLEAN.encode("cp1252")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", "sep=;\r\n ID ;CLAIM;\r\n1;Zoë paid €5, then left.;\r\n;;\r\n\r\n2;It rained.;\r\n"),
        ("a.csv", 'Claim\n\nid,claim\n1, "Zoë paid €5, then left."\nid,claim\n2,It rained.'),
        ("a.txt", "Our claims, 2024\n\nid\tclaim\n1\tZoë paid €5, then left.\n2\tIt rained.\n"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())),
        ("a.csv.bz2", bz2.compress(CLEAN.encode())),
        ("a.xz", lzma.compress(JSON.encode())),
        ("a.jsonl", JSON.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.jsonl", JSON.encode("utf-16")),
        ("a.json", "[\n" + JSON.replace("\n", ",\n", 1) + "]"),
        ("a.jsonl", JSON.replace("{", "{\n  ")),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_files_as_people_save_them_give_the_same_rows(tmp_path, name, content):
    assert [(row.fields, row.problem) for row in rows(tmp_path, name, content)] == [(f, None) for f in FIELDS]


def test_a_single_column_keeps_its_commas(tmp_path):
    found = rows(tmp_path, "a.csv", 'claim\nParis, Texas is small.\n"Rome, Italy; big."\n')
    assert [row.fields["claim"] for row in found] == ["Paris, Texas is small.", "Rome, Italy; big."]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.csv", 'id,claim\n1,"open\n2,Fine.\n', "quote"),
        ("a.csv", "id,claim\n1,Paris, Texas\n2,Fine.\n", "3 cells under 2 columns"),
        ("a.jsonl", '\n{"claim": \n{"claim": "Fine."}', "not valid JSON"),
        ("a.jsonl", b'\n{"claim": "\xff"}\n{"claim": "Fine."}', "not valid UTF-8"),
        ("a.jsonl", '\n{"claim": "\\ud800"}\n{"claim": "Fine."}', "not valid JSON"),
        ("a.jsonl", '\n{"claim": ' + "[" * 9999 + '\n{"claim": "Fine."}', "not valid JSON"),
        ("a.jsonl", '\n[1, 2\n{"claim": "Fine."}', "not valid JSON"),
        ("a.json", '[\n7,\n"Fine."]', "expected an object"),
    ],
    ids=range(8),
)
def test_a_bad_row_names_its_line_and_costs_no_other(tmp_path, name, content, problem):
    bad, good = rows(tmp_path, name, content)
    assert f"{name}, line 2: " in str(bad.error())
    assert problem in bad.problem
    assert (good.line, good.fields["claim"]) == (3, "Fine.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,statement\n1,x\n", 'column named "claim"'),
        ("a.csv", "claim,Claim\na,b\n", "two columns"),
        ("a.csv", b"\0\1\2\3", "not text"),
        ("a.csv", CLEAN.encode() + b"3,\xff\n", "line 4: not valid UTF-8"),
        ("a.json", '[\n{"claim": "a"},\n{"claim" 1}]', "line 3"),
        ("a.json", '[\n{"claim": "a"},\n{"claim": "b"}', "line 3"),
        ("a.json", "[" * 100_000 + "]" * 100_000, "nested too deeply"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "cut short"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        rows(tmp_path, name, content)


def test_a_long_file_with_long_cells_is_read_to_its_end(tmp_path):
    cell = "é" * 150_001
    found = rows(tmp_path, "a.csv", "id,claim\n" + f"1,{cell}\n" * 9)
    assert [row.fields["claim"] for row in found] == [cell] * 9


def test_a_bomb_is_refused_before_its_first_row(tmp_path):
    path = saved(tmp_path, "a.jsonl.gz", gzip.compress(b'"A claim."\n' * 1_000_000) * 20)
    with pytest.raises(TooLargeError, match="expands"):
        next(read_rows(path, ["claim"]))


def test_a_repetitive_file_within_the_limit_is_read_whole(tmp_path):
    content = gzip.compress(b'{"claim": "%s"}\n' % (b"a" * 70_001) * 50)
    assert [len(row.fields["claim"]) for row in rows(tmp_path, "a.jsonl.gz", content)] == [70_001] * 50


def test_limits_refuse_and_never_truncate(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION_BYTES", 10_000)
    with pytest.raises(TooLargeError, match="expands"):
        rows(tmp_path, "a.jsonl.bz2", bz2.compress(b"\n" * 2_000_000))
    monkeypatch.setattr(tables, "MAX_ROW_CHARACTERS", 20)
    with pytest.raises(TooLargeError, match="line 1"):
        rows(tmp_path, "a.jsonl", JSON)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text('ab é",;|\t\n', min_size=1).map(str.strip).filter(bool)), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_comes_back(claims, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "claim"), *enumerate(claims)])
    stream = io.BufferedReader(io.BytesIO(text.getvalue().encode()))
    assert [row.fields["claim"] for row in stream_rows(stream, "a.csv", ["claim"])] == claims
