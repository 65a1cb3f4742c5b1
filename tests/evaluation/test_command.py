import json
import subprocess
import sys

import pytest

CLAIMS = [
    {
        "id": 1,
        "claim": "Marie Curie was born in Warsaw.",
        "label": "SUPPORTS",
        "evidence": [[["Marie_Curie", 1]]],
    },
    {"id": 2, "claim": "The Eiffel Tower is in Rome.", "label": "REFUTES", "evidence": [[["Missing", 0]]]},
    {"id": 3, "claim": "The shop is closed.", "label": "NOT SUPPORTED", "sources": ["The shop is open."]},
]


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(*options, rows=CLAIMS):
        (tmp_path / "claims.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = [sys.executable, "-m", "veridic", "evaluate", "claims.jsonl", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return evaluate


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_in_process_it_scores_and_writes_every_file(evaluate, tmp_path):
    run = evaluate("--json", "--predictions", "out.jsonl", "--errors", "errors.jsonl", "--plot", "plot.svg")
    assert run.returncode == 0, run.stderr
    figures = json.loads(run.stdout)
    assert figures["label_accuracy"]["value"] == 100
    assert figures["fever_score"]["value"] == pytest.approx(200 / 3)
    assert figures["errors"] == {"retrieval": 1}
    assert figures["corpus"]["demo"]
    assert 0 <= figures["calibration_error"] < 0.5
    assert list(figures["timings_ms"]) == ["retrieval", "ranker", "linker", "verifier", "total"]
    assert [(row["id"], row["cause"]) for row in rows_of(tmp_path / "errors.jsonl")] == [(2, "retrieval")]
    assert "on 3 claims" in (tmp_path / "plot.svg").read_text()
    rescored = json.loads(evaluate("--json", "--score", "out.jsonl").stdout)
    assert rescored["fever_score"] == figures["fever_score"]


def test_over_http_it_prints_tables(evaluate, gateway_url):
    run = evaluate("--url", gateway_url, "--limit", "1")
    lines = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert lines[0].startswith("1 claim against Starter corpus (model-written demo)"), run.stderr
    assert "FEVER score 100.0% 20.7 to 100.0 1" in lines
    assert "SUPPORTS 1 0 0" in lines


def test_unlabelled_claims_get_predictions_and_no_score(evaluate, gateway_url, tmp_path):
    (tmp_path / "out.jsonl").write_text("an earlier run\n")
    rows = [{"id": row["id"], "claim": row["claim"]} for row in CLAIMS[:2]]
    run = evaluate("--url", gateway_url, "--predictions", "out.jsonl", "--json", rows=rows)
    assert json.loads(run.stdout)["label_accuracy"] is None
    first, second = rows_of(tmp_path / "out.jsonl")
    assert (first["id"], first["predicted_label"], second["predicted_label"]) == (1, "SUPPORTS", "REFUTES")
    assert ["Marie_Curie", 1] in first["predicted_evidence"]


@pytest.mark.parametrize(
    ("options", "rows", "cause"),
    [
        ((), [{"claim": "A.", "verdict": "SUPPORTS"}], 'no "label" column'),
        (("--predictions", "claims.jsonl"), CLAIMS, "would be overwritten"),
        (("--errors", "missing/errors.jsonl"), CLAIMS, "Cannot write"),
        (("--plot", "plot.png"), CLAIMS, "name it plot.svg"),
    ],
)
def test_a_run_that_would_be_wasted_is_refused(evaluate, tmp_path, options, rows, cause):
    run = evaluate(*options, rows=rows)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert rows_of(tmp_path / "claims.jsonl") == rows
