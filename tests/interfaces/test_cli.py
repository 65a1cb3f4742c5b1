import csv
import json
import os
import signal
import socket
import subprocess
import sys
from functools import partial

import pytest
from typer.testing import CliRunner

from loadtests.processes import free_port
from veridic.cli.main import build_app

TRUE, FALSE = "The Eiffel Tower is in Paris.", "The Eiffel Tower is in Rome."
BRIDGE = "The Harbour Bridge opened in 1998."
VERIDIC = [sys.executable, "-m", "veridic"]


def run(*arguments, stdin=None, **variables):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), input=stdin, env=variables)


@pytest.fixture
def ask(gateway_url):
    return lambda *arguments, **options: run(*arguments, "--url", gateway_url, **options)


def test_a_first_verdict_is_readable_and_says_how_to_get_a_real_corpus():
    result = subprocess.run([*VERIDIC, "verify", FALSE], capture_output=True, text=True)
    assert result.returncode == 0
    assert all(words in result.stdout for words in ("REFUTES", "Deciding evidence", "Paris", "A model wrote"))
    assert "veridic index fever" in result.stderr
    assert "warn" not in result.stderr.lower()


def test_json_from_standard_input(ask):
    result = ask("verify", "--json", stdin=f"\ufeff{TRUE}\r\n".encode())
    assert json.loads(result.stdout).items() >= {"claim": TRUE, "label": "SUPPORTS"}.items()


def test_a_text_is_marked_in_words_and_can_fail_a_job(ask, tmp_path):
    (notes := tmp_path / "notes.txt").write_text(BRIDGE)
    (draft := tmp_path / "draft.md").write_bytes(
        f"# Draft\r\n\r\n- {BRIDGE}\r\n- It opened in 2011.\r\n".encode()
    )
    result = ask("check", draft, "--source", notes, "--fail-on", "refuted")
    assert f"# Draft\n\n- {BRIDGE} [1 SUPPORTS]\n- It opened in 2011. [2 REFUTES]\n" in result.stdout
    assert "2 claims: 1 supported, 1 refuted, 0 not enough info." in result.stdout
    assert (result.exit_code, result.stderr) == (1, "")

    reply = json.loads(ask("check", draft, "--source", notes, "--json").stdout)
    text = draft.read_bytes().decode()
    assert [text[claim["start"] : claim["end"]] for claim in reply["claims"]] == [
        BRIDGE,
        "It opened in 2011.",
    ]


@pytest.mark.parametrize(("fail_on", "code"), [("refuted", 0), ("unsupported", 1)])
def test_not_enough_info_fails_only_when_asked(ask, fail_on, code):
    assert ask("verify", "Zzyzx qwfp.", "--fail-on", fail_on).exit_code == code


def test_a_question_gives_an_answer_its_meaning(ask):
    result = ask("check", "-", "--question", "Where is the Eiffel Tower?", "--json", stdin="In Paris.")
    assert "Eiffel Tower" in json.loads(result.stdout)["claims"][0]["claim"]


def test_a_file_of_claims_goes_on_past_a_bad_row(ask, tmp_path):
    (claims := tmp_path / "claims.csv").write_text(f"id,claim\n1,{TRUE}\n2,{'a' * 2001}\n3,{FALSE}\n")
    result = ask("verify", "--file", claims, "--out", tmp_path / "results.csv")
    rows = csv.DictReader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines())
    assert [row["label"] for row in rows] == ["SUPPORTS", "", "REFUTES"]
    assert result.exit_code == 1
    assert "line 3" in result.stderr


def test_results_from_before_the_index_changed_are_not_resumed(tmp_path):
    (notes := tmp_path / "notes.txt").write_text(BRIDGE)
    verify = "verify", "--file", notes, "--out", tmp_path / "results.jsonl"
    data = {"VERIDIC_DATA_DIR": str(tmp_path / "data")}
    assert "veridic index fever" in run(*verify, **data).stderr
    assert "1 row came from an earlier run" in run(*verify, **data).stderr
    assert run("index", notes, **data).exit_code == 0
    assert run(*verify, **data).exit_code == 2


def test_corpus_text_is_never_markup_or_an_escape(newsroom):
    claim = "Zorvan Gate [/red] is shut :smile:\x1b]0;title\x07"
    result = run("verify", claim, "--url", newsroom.url, VERIDIC_API_KEY=newsroom.key)
    assert "[bold]Zorvan Gate" in result.stdout
    assert "[/red] is shut :smile:" in result.stdout
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    ("arguments", "stdin", "code", "cause"),
    [
        (["verify", " "], None, 2, "claim is blank"),
        (["verify"], f"{TRUE}\n{FALSE}\n", 2, "--file -"),
        (["verify", TRUE, "--file", "claims.txt"], None, 2, "not both"),
        (["verify", TRUE, "--out", "results.csv"], None, 2, "--file"),
        (["verify", TRUE, "--source", "[missing].txt"], None, 2, "[missing].txt"),
        (["verify", TRUE, "--url", "http://localhost", "--index", "folder"], None, 2, "--url"),
        (["verify", TRUE, "--index", "missing-folder"], None, 3, "no index"),
        (["verify", TRUE, "--url", f"http://127.0.0.1:{free_port()}"], None, 3, "cannot reach"),
        (["check", "missing.md"], None, 2, "missing.md"),
        (["check", "-"], "", 2, "text is blank"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_failure_is_one_line_and_an_exit_code(arguments, stdin, code, cause):
    result = run(*arguments, stdin=stdin)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert cause in result.stderr


def test_a_wrong_key_has_its_own_exit_code(newsroom):
    assert run("verify", BRIDGE, "--url", newsroom.url, VERIDIC_API_KEY="wrong").exit_code == 4


@pytest.mark.parametrize("style", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(gateway_url, style):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*VERIDIC, "verify", TRUE, "--url", gateway_url, *style]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_ctrl_c_ends_a_wait():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        arguments = [*VERIDIC, "verify", TRUE, "--url", f"http://127.0.0.1:{silent.getsockname()[1]}"]
        # A test run in the background ignores SIGINT, and so would its children.
        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with (
            subprocess.Popen(arguments, stderr=subprocess.PIPE, preexec_fn=listen) as command,
            silent.accept()[0],
        ):
            command.send_signal(signal.SIGINT)
            assert (command.communicate(timeout=30)[1], command.returncode) == (b"Interrupted.\n", 130)


def test_help_loads_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-Ximporttime", *VERIDIC[1:], "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "doctor" in result.stdout
    assert not loaded & {"torch", "transformers", "onnxruntime", "numpy", "fastapi", "httpx", "tantivy"}


def test_the_shell_completes_commands():
    variables = {
        **os.environ,
        "_VERIDIC_COMPLETE": "complete_bash",
        "COMP_WORDS": "veridic do",
        "COMP_CWORD": "1",
    }
    assert subprocess.run(VERIDIC, env=variables, capture_output=True, text=True).stdout.split() == ["doctor"]


def test_the_doctor_passes_a_working_installation(gateway_url, ask):
    result = run("doctor", "--json")
    states = {finding["subject"]: finding["state"] for finding in json.loads(result.stdout)}
    assert states.items() >= {"device": "ok", "index": "note", "verifier": "ok", "pipeline": "ok"}.items()
    assert result.exit_code == ask("doctor").exit_code == 0


def test_the_doctor_finds_every_fault_and_its_fix(tmp_path):
    nobody = f"127.0.0.1:{free_port()}"
    remote = {f"VERIDIC_{name}_URL": f"http://{nobody}" for name in ("RANKER", "VERIFIER")}
    result = run(
        "doctor", "--json", "--index", tmp_path / "x", VERIDIC_REDIS_URL=f"redis://{nobody}", **remote
    )
    fixes = {item["subject"]: item["fix"] for item in json.loads(result.stdout) if item["state"] == "fail"}
    assert set(fixes) == {"redis", "retrieval", "ranker", "verifier"}
    assert "veridic serve ranker" in fixes["ranker"]
    assert result.exit_code == 1
