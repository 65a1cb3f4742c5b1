"""Files of claims, against a real gateway."""

import csv
import json
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import pytest

from veridic.claims_file.results import open_results
from veridic.claims_file.verifying import verify_file
from veridic.wiring import open_remote_gateway
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_core.gateway import VERIFY
from veridic_core.verdicts import Source

CLAIMS = ["Zoë's café opened in 1999.", 'It sells "tea",\nand cake.', "=1+1 is two."]


@pytest.fixture
def run(gateway_url):
    """With no sources to read the models have nothing to do, which keeps these tests quick."""
    return lambda claims, out, sources=(), **options: verify_file(
        lambda: open_remote_gateway(gateway_url), claims, out, sources=sources, **options
    )


@pytest.fixture
def claims(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text("".join(json.dumps({"id": n, "claim": claim}) + "\n" for n, claim in enumerate(CLAIMS)))
    return path


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


async def test_rows_bring_their_own_sources_or_take_the_shared_ones(run, tmp_path):
    claims, out = tmp_path / "claims.csv", tmp_path / "out.jsonl"
    claims.write_text(
        "ID;Claim;Sources\na;Acme opened in 1999.;Acme opened in 1950.\nb;Acme opened in 1999.;\n"
    )
    await run(claims, out, (Source(text="Acme opened in 1999."),))
    assert [(row["id"], row["label"]) for row in read(out)] == [("a", "REFUTES"), ("b", "SUPPORTS")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
async def test_text_has_a_claim_on_each_line(run, tmp_path, encoding):
    claims, out = tmp_path / "claims.txt", tmp_path / "out.csv"
    claims.write_bytes("[1] Zoë, a chef, cooks.\r\n\r\n2. Bob sings.\r\n".encode(encoding))
    await run(claims, out)
    assert [(row["line"], row["claim"]) for row in read(out)] == [
        ("1", "[1] Zoë, a chef, cooks."),
        ("3", "Bob sings."),
    ]


async def test_a_formula_stays_text(run, claims, tmp_path):
    await run(claims, tmp_path / "out.csv")
    assert [row["claim"] for row in read(tmp_path / "out.csv")] == [*CLAIMS[:2], "'=1+1 is two."]


async def test_bad_rows_are_reported_and_the_rest_go_on(run, tmp_path):
    claims, out, reported = tmp_path / "claims.jsonl", tmp_path / "out.jsonl", []
    twice = {"claim": "Twice.", "sources": [{"id": "a", "text": "A"}, {"id": "a", "text": "B"}]}
    rows = [
        '"Good."',
        "{broken",
        '{"id": 3}',
        '{"claim": 7}',
        json.dumps("x" * 2_001),
        json.dumps(twice),
        '"Last."',
    ]
    claims.write_text("\n".join(rows))
    summary = await run(claims, out, on_bad_row=reported.append)
    assert ["error" in row for row in read(out)] == [False, True, True, True, True, True, False]
    assert (summary.total, summary.bad) == (7, 5)
    assert reported[1] == f"{claims}, line 3: has no claim."


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
async def test_it_resumes_from_a_cut_anywhere(run, claims, tmp_path, name):
    out = tmp_path / name
    await run(claims, out)
    whole, expected = out.read_bytes(), [(row["id"], row["claim"]) for row in read(out)]
    line_ends = [n + step for n, byte in enumerate(whole) if byte == 10 for step in (0, 1, 2)]
    for cut in (0, 1, 20, *line_ends):
        out.write_bytes(whole[:cut])
        summary = await run(claims, out)
        assert [(row["id"], row["claim"]) for row in read(out)] == expected
        assert summary.done == 3
    assert summary.resumed == 3


def test_it_resumes_after_a_kill(gateway_url, tmp_path):
    claims, out = tmp_path / "claims.jsonl", tmp_path / "out.jsonl"
    claims.write_text("".join(f'{{"id": {n}, "claim": "Claim {n}.", "sources": []}}\n' for n in range(120)))
    command = [
        sys.executable,
        "-m",
        "veridic",
        "verify",
        "--file",
        claims,
        "--out",
        out,
        "--url",
        gateway_url,
    ]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (out.exists() and out.stat().st_size):
            time.sleep(0.005)
        process.kill()
    assert 0 < out.read_bytes().count(b"\n") < 120
    subprocess.run(command, check=True)
    assert [row["id"] for row in read(out)] == list(range(120))


def test_standard_input_goes_to_standard_output(gateway_url):
    command = [sys.executable, "-m", "veridic", "verify", "--file", "-", "--url", gateway_url]
    done = subprocess.run(
        command, input=b"id,claim\n7,Paris is in France.\n", capture_output=True, check=True
    )
    assert [(row["id"], row["claim"]) for row in map(json.loads, done.stdout.splitlines())] == [
        ("7", "Paris is in France.")
    ]


async def test_an_outage_is_raised_and_not_recorded(run, gateway_url, claims, tmp_path):
    @asynccontextmanager
    async def failing_at_the_second_claim():
        async with open_remote_gateway(gateway_url) as gateway:

            async def verify(request):
                if request.claim == CLAIMS[1]:
                    raise UnavailableError("The verifier is down.")
                return await gateway[VERIFY](request)

            yield {VERIFY: verify}

    out = tmp_path / "out.jsonl"
    with pytest.raises(UnavailableError):
        await verify_file(failing_at_the_second_claim, claims, out, sources=())
    assert [row["id"] for row in read(out)] == [0]
    assert (await run(claims, out)).resumed == 1
    assert [row["id"] for row in read(out)] == [0, 1, 2]


@pytest.mark.parametrize("change", ["claims", "fewer", "sources", "setup"])
async def test_results_of_other_input_are_left_alone(run, claims, tmp_path, change):
    out = tmp_path / "out.jsonl"
    await run(claims, out)
    before, text = out.read_bytes(), claims.read_text()
    claims.write_text(
        {"claims": text.replace("1999", "2000"), "fewer": text.splitlines()[0]}.get(change, text)
    )
    options = {"sources": {"sources": (Source(text="Other."),)}, "setup": {"setup": "other"}}.get(change, {})
    with pytest.raises(InvalidInputError, match="left as it is"):
        await run(claims, out, **options)
    assert out.read_bytes() == before


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize("content", ["my notes", "id,claim\n1,a\n", '{"claim": "a"}\n', "[" * 9_999 + "\n"])
async def test_an_unrelated_file_is_left_alone(run, claims, tmp_path, name, content):
    out = tmp_path / name
    out.write_text(content)
    with pytest.raises(InvalidInputError, match="other than Veridic's results"):
        await run(claims, out)
    assert out.read_text() == content


async def test_two_runs_never_share_a_file(run, claims, tmp_path):
    with open_results(tmp_path / "out.jsonl", b""), pytest.raises(UnavailableError, match="Another run"):
        await run(claims, tmp_path / "out.jsonl")
