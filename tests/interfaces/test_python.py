import asyncio
import gc
import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

import veridic
from loadtests.processes import free_port
from veridic import AsyncClient, AsyncVeridic, Client, Label, Source, Veridic

TRUE, FALSE = "The Eiffel Tower is in Paris.", "The Eiffel Tower is in Rome."
BRIDGE = "The Harbour Bridge opened in 1998."


@pytest.fixture(scope="module")
def local():
    with Veridic() as checker:
        yield checker


@pytest.fixture(scope="module")
def client(gateway_url):
    with Client(gateway_url) as checker:
        yield checker


@pytest.fixture(params=["local", "client"])
def checker(request):
    return request.getfixturevalue(request.param)


def test_a_verdict_is_the_same_in_process_and_over_http(local, client):
    here, there = (checker.verify(FALSE) for checker in (local, client))
    assert here.label is there.label is Label.REFUTES
    assert here.model_dump(exclude={"timings_ms"}) == there.model_dump(exclude={"timings_ms"})


def test_many_claims_come_back_in_order_with_their_own_or_the_shared_sources(checker):
    claims = iter([BRIDGE, {"claim": BRIDGE, "sources": "The Harbour Bridge opened in 2011."}])
    assert [verdict.label for verdict in checker.verify_many(claims, BRIDGE)] == ["SUPPORTS", "REFUTES"]
    assert checker.verify_many([]) == []


def test_a_text_is_checked_against_its_passages(checker):
    text = f"Sure! 😀\r\n\r\n{BRIDGE}"
    (claim,) = checker.check(text, sources=["Ferries run daily.", {"id": "b", "text": BRIDGE}]).claims
    assert (claim.label, text[claim.start : claim.end], claim.evidence[0].page) == ("SUPPORTS", BRIDGE, "b")


def test_a_source_may_be_a_text_a_dict_a_source_or_a_path(client, tmp_path):
    (path := tmp_path / "notes.txt").write_text(BRIDGE)
    for source in BRIDGE, {"text": BRIDGE}, Source(text=BRIDGE), path, (path,):
        assert [evidence.text for evidence in client.verify(BRIDGE, source).evidence] == [BRIDGE]


def test_no_sources_are_not_the_index(checker):
    assert checker.verify(TRUE, sources=[]).evidence == ()


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda c: c.verify(" "), veridic.InvalidInputError, "claim is blank"),
        (lambda c: c.verify(None), veridic.InvalidInputError, "claim should be a valid string"),
        (lambda c: c.verify("a" * 2001), veridic.InvalidInputError, "2,000 characters"),
        (lambda c: c.verify("\ud800"), veridic.InvalidInputError, "lone surrogate"),
        (lambda c: c.verify(TRUE, 3), veridic.InvalidInputError, r"sources\[0\] should be an object"),
        (lambda c: c.verify(TRUE, {"body": ""}), veridic.InvalidInputError, r"sources\[0\].text is missing"),
        (lambda c: c.verify(TRUE, ["report.pdf"]), veridic.InvalidInputError, "pathlib.Path"),
        (lambda c: c.verify(TRUE, ["https://a.example"]), veridic.InvalidInputError, "fetches nothing"),
        (lambda c: c.verify(TRUE, Path("missing.txt")), veridic.InvalidInputError, "missing.txt"),
        (lambda c: c.verify(TRUE, [{"id": 1, "text": ""}] * 2), veridic.InvalidInputError, "twice"),
        (lambda c: c.verify(TRUE, "a " * 2_600_000), veridic.TooLargeError, "limit"),
        (lambda c: c.verify_many(TRUE), veridic.InvalidInputError, "list of claims"),
        (lambda c: c.verify_many([TRUE] * 150 + [""]), veridic.InvalidInputError, r"claims\[150\]"),
        (lambda c: c.check(""), veridic.InvalidInputError, "text is blank"),
    ],
)
def test_bad_arguments_fail_alike(checker, call, kind, message):
    with pytest.raises(kind, match=message):
        call(checker)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Veridic(preset="best"),
        lambda: Veridic(devise="cpu"),
        lambda: Client("localhost:8000"),
        lambda: Client(None),
        lambda: Client("http://localhost", timeout=-1),
    ],
)
def test_bad_settings_fail_at_once(make):
    with pytest.raises(veridic.InvalidInputError):
        make()


def test_an_outage_is_an_error(tmp_path):
    with pytest.raises(veridic.UnavailableError, match="no index"):
        Veridic(tmp_path / "missing")
    with Client(f"http://127.0.0.1:{free_port()}") as client, pytest.raises(veridic.UnavailableError):
        client.verify(TRUE)


def test_the_key_is_given_or_comes_from_the_environment(newsroom, monkeypatch):
    assert Client(newsroom.url, api_key=newsroom.key).verify(BRIDGE).label is Label.SUPPORTS
    monkeypatch.setenv("VERIDIC_API_KEY", newsroom.key)
    assert Client(newsroom.url).verify(BRIDGE).label is Label.SUPPORTS
    with pytest.raises(veridic.UnauthorizedError):
        Client(newsroom.url, api_key="").verify(BRIDGE)


def test_a_busy_gateway_is_asked_again_when_it_says(gateway_url, serving):
    asked = []

    def busy_once(path, body):
        asked.append(time.monotonic())
        if len(asked) == 1:
            return 429, {"Retry-After": "1"}, b""
        return 200, {}, httpx.post(gateway_url + path, json=json.loads(body), trust_env=False).content

    with serving(busy_once) as url, Client(url) as client:
        assert client.verify(TRUE).label is Label.SUPPORTS
    assert asked[1] - asked[0] >= 1


def test_a_wait_beyond_the_clients_patience_is_an_error(serving):
    with (
        serving(lambda *_: (429, {"Retry-After": "3600"}, b"")) as url,
        pytest.raises(veridic.OverloadedError) as refusal,
    ):
        Client(url).verify(TRUE)
    assert refusal.value.retry_after == 3600


def test_more_claims_than_a_batch_holds(client):
    claims = [f"Claim number {number}." for number in range(1_001)]
    assert [verdict.claim for verdict in client.verify_many(claims, sources=[])] == claims


async def test_blocking_calls_work_inside_a_running_loop_and_from_threads(checker):
    assert checker.verify(TRUE).label is Label.SUPPORTS
    with ThreadPoolExecutor(4) as threads:
        labels = [verdict.label for verdict in threads.map(checker.verify, [TRUE, FALSE] * 2)]
    assert labels == [Label.SUPPORTS, Label.REFUTES] * 2


async def test_the_async_twins(gateway_url):
    for twin in AsyncVeridic(), AsyncClient(gateway_url):
        abandoned = asyncio.create_task(twin.verify(TRUE))
        await asyncio.sleep(0.01)
        abandoned.cancel()
        async with twin:
            one, (many,), text = await asyncio.gather(
                twin.verify(TRUE), twin.verify_many([FALSE]), twin.check(TRUE)
            )
        assert [one.label, many.label, text.claims[0].label] == ["SUPPORTS", "REFUTES", "SUPPORTS"]
        with pytest.raises(veridic.UnavailableError, match="closed"):
            await twin.verify(TRUE)


def test_a_script_may_change_loops_fork_and_exit_without_closing(gateway_url):
    script = f"""
import asyncio, os, sys, veridic
assert not {{"torch", "transformers", "onnxruntime", "numpy", "fastapi", "httpx"}} & set(sys.modules)
client = veridic.AsyncClient({gateway_url!r})
print(*(asyncio.run(client.verify({TRUE!r})).label for _ in range(2)), flush=True)
if hasattr(os, "fork"):
    if os.fork() == 0:
        os._exit(asyncio.run(client.verify({TRUE!r})).label != "SUPPORTS")
    assert os.wait()[1] == 0
checker = veridic.Veridic()
print(checker.verify({FALSE!r}).label)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert (run.returncode, run.stdout.split(), run.stderr) == (0, ["SUPPORTS", "SUPPORTS", "REFUTES"], "")


def test_a_checker_that_is_dropped_leaves_no_thread(gateway_url):
    before = set(threading.enumerate())
    Client(gateway_url).verify(TRUE)
    gc.collect()
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
    assert set(threading.enumerate()) <= before


def test_results_display_readably_and_stay_text(client):
    claim = "The <script>bridge</script> opened in 1998.\x1b[2J"
    source = {"title": "<i>Notes</i>\nREFUTES", "text": claim}
    for result in client.verify(claim, source), client.check(claim, source):
        printed, shown = str(result), result._repr_html_()
        assert "<i>Notes</i> REFUTES (source 0)" in printed
        assert "&lt;i&gt;Notes" in shown
        assert not any(unsafe in shown for unsafe in ("<script", "<i>"))
        assert "\x1b" not in printed
