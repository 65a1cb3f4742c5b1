"""The public routes of a real `veridic serve`."""

import json

import httpx
import pytest

from veridic.wiring import open_remote_gateway
from veridic_core.errors import InvalidInputError
from veridic_core.gateway import MAX_BATCH_CLAIMS, MAX_BODY_BYTES, VERIFY
from veridic_core.verdicts import VerifyRequest

TRUE, FALSE = "Paris is the capital of France.", "The Eiffel Tower is in Rome."
SOURCES = [{"id": "memo", "text": "The Quorvale bridge opened in 1931."}]


@pytest.fixture(scope="module")
def client(gateway_url):
    with httpx.Client(base_url=gateway_url, trust_env=False, timeout=120) as client:
        yield client


def assert_problem(reply, status, cause):
    assert (reply.status_code, reply.headers["Content-Type"]) == (status, "application/problem+json")
    assert reply.json()["status"] == status
    assert cause in reply.json()["detail"]
    assert len(reply.content) < 1000


async def test_http_gives_the_verdict_of_the_pipeline(gateway_url, pipeline):
    async with open_remote_gateway(gateway_url) as gateway:
        remote = await gateway[VERIFY](VerifyRequest(claim=FALSE))
        with pytest.raises(InvalidInputError, match="claim is blank"):
            await gateway[VERIFY](VerifyRequest.model_construct(claim=" "))
    local = await pipeline.verify(FALSE)
    assert remote.label == "REFUTES"
    assert remote.model_dump(exclude={"timings_ms"}) == local.model_dump(exclude={"timings_ms"})


def test_a_batch_keeps_its_order_and_each_claim_its_sources(client):
    bridge = "The Quorvale bridge opened in 1931."
    claims = [
        FALSE,
        {"claim": bridge, "sources": SOURCES},
        TRUE,
        {"claim": TRUE, "sources": []},
        {"claim": FALSE},
    ]
    results = client.post("/verify/batch", json={"claims": claims}).json()["results"]
    assert [(result["claim"], result["label"], result["corpus"]["demo"]) for result in results] == [
        (FALSE, "REFUTES", True),
        (bridge, "SUPPORTS", False),
        (TRUE, "SUPPORTS", True),
        (TRUE, "NOT ENOUGH INFO", False),
        (FALSE, "REFUTES", True),
    ]
    assert client.post("/verify/batch", json={"claims": []}).json() == {"results": []}
    assert 'veridic_verdicts_total{label="REFUTES"} 0' not in client.get("/metrics").text


def test_predict_speaks_fevers_protocol(client):
    instance = {"id": 91, "claim": FALSE, "verifiable": None}
    reply = client.post("/predict", json={"instances": [instance, TRUE]}).json()
    first, second = reply["data"]["predictions"]
    assert reply["result"] == "success"
    assert (first["predicted_label"], first["request_instance"]) == ("REFUTES", instance)
    assert (second["predicted_label"], second["request_instance"]) == ("SUPPORTS", {"id": 1, "claim": TRUE})
    assert ["Eiffel_Tower", 0] in first["predicted_evidence"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"{", "not valid JSON"), (b'{"instances": [{"id": 1}]}', "instances[0].claim is missing")],
)
def test_predict_refuses_in_fevers_way(client, body, cause):
    reply = client.post("/predict", content=body)
    assert (reply.status_code, reply.json()["result"]) == (400, "error")
    assert cause in reply.json()["data"]["message"]


BAD_BODIES = {
    "empty": (b"", "not valid JSON"),
    "form": (b"claim=Water", "not valid JSON"),
    "list": (b"[]", "the body should be an object"),
    "missing": (b"{}", "claim is missing"),
    "blank": (b'{"claim": " \\n\\u200b"}', "claim is blank"),
    "number": (b'{"claim": 7}', "claim should be a valid string"),
    "long": (b'{"claim": "%b"}' % (b"a" * 2001), "limit of 2,000 characters"),
    "latin-1": (b'{"claim": "Zo\xeb"}', "not valid UTF-8 at byte 13"),
    "high surrogate": (b'{"claim": "a\\ud83d"}', "surrogate"),
    "low surrogate": (b'{"claim": "a\\ude00"}', "surrogate"),
    "nested": (b'{"claim": %b}' % (b"[" * 100_000), "too deep"),
    "nan": (b'{"claim": "a", "sources": [{"id": NaN, "text": "b"}]}', "not valid JSON"),
    "huge number": (b'{"claim": %b}' % (b"9" * 100_000), "out of range"),
    "misspelt": (b'{"claim": "a", "source": []}', "source is not a known field"),
    "long field": (b'{"claim": "a", "%b": 1}' % (b"b" * 100_000), "is not a known field"),
    "many faults": (b'{"claim": "a", "sources": %b}' % json.dumps([1] * 9000).encode(), "and 8,995 more"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_malformed_body_is_refused_with_its_cause(client, name):
    body, cause = BAD_BODIES[name]
    assert_problem(client.post("/verify", content=body), 422, cause)


def test_a_fault_in_a_batch_names_its_place(client):
    assert_problem(client.post("/verify/batch", json={"claims": [TRUE, ""]}), 422, "claims[1].claim is blank")


def test_a_body_as_a_shell_sends_it_is_read(client):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    body = json.dumps({"claim": "Zoë", "sources": []}, ensure_ascii=False).encode("utf-8-sig")
    assert client.post("/verify", content=body, headers=headers).json()["claim"] == "Zoë"


def test_size_limits(client):
    def bringing(text):
        return {"claim": TRUE, "sources": [{"text": text}]}

    many = [TRUE] * (MAX_BATCH_CLAIMS + 1)
    assert_problem(client.post("/verify", json=bringing("é" * 2_500_001)), 413, "5000000")
    assert_problem(client.post("/verify/batch", json={"claims": many}), 413, "limit is 1000")
    assert_problem(client.post("/predict", json={"instances": many}), 413, "limit is 1000")
    together = [bringing(letter * 3_000_000) for letter in "ab"]
    assert_problem(client.post("/verify/batch", json={"claims": together}), 413, "5000000")


def test_the_body_limit_holds_whether_or_not_the_length_is_declared(client):
    chunks = [b" " * (MAX_BODY_BYTES // 20)] * 21
    for content in (b"".join(chunks), iter(chunks)):
        assert_problem(client.post("/verify", content=content), 413, "20,000,000 bytes")


@pytest.mark.parametrize("seconds", ["soon", "nan", "-1", "inf"])
def test_a_malformed_timeout_is_refused(client, seconds):
    reply = client.post("/verify", json={"claim": TRUE}, headers={"Veridic-Timeout": seconds})
    assert_problem(reply, 422, "Veridic-Timeout")


def test_a_wrong_route_or_method_is_a_problem_too(client):
    assert_problem(client.post("/verify/"), 404, "no such route")
    assert_problem(client.get("/verify"), 405, "takes POST")
