"""What the OpenAPI document says about the public routes. The figures in the examples are illustrative."""

from veridic_core.gateway import MAX_BATCH_CLAIMS
from veridic_core.http.routes import Manual

INTRODUCTION = """\
Send a claim, and get SUPPORTS, REFUTES or NOT ENOUGH INFO with the sentences that decide it.
Errors are RFC 9457 problem documents: a failure is never answered with a verdict.

Any request may send `Veridic-Timeout`, the seconds after which to give up with 504, and `X-Request-ID`,
an id to find it by in the logs.
"""

_CLAIM = "The Eiffel Tower is in Rome."
_SENTENCE = "The Eiffel Tower is an iron tower in Paris."
_SOURCES = [{"id": "guide", "title": "Eiffel Tower", "text": _SENTENCE}]
_VERDICT = {
    "claim": _CLAIM,
    "label": "REFUTES",
    "confidence": 0.97,
    "probabilities": {"SUPPORTS": 0.01, "REFUTES": 0.97, "NOT ENOUGH INFO": 0.02},
    "evidence": [
        {
            "page": "Eiffel_Tower",
            "line": 0,
            "title": "Eiffel Tower",
            "text": _SENTENCE,
            "url": "https://en.wikipedia.org/wiki/Eiffel_Tower",
            "score": 0.98,
            "used": True,
        }
    ],
    "entities": [
        {"mention": "Rome", "page": "Rome", "title": "Rome", "description": "Rome is the capital of Italy."}
    ],
    "corpus": {"name": "Wikipedia", "pages": 5_416_537, "as_of": "2017-06", "licence": "CC BY-SA 3.0"},
    "conflict": False,
    "reason": None,
    "pipeline": {
        "preset": "default",
        "ranker": "ranker-name",
        "linker": "linker-name",
        "verifier": "verifier-name",
        "entity_knowledge": "concatenated",
    },
    "timings_ms": {"retrieval": 2, "ranker": 15, "linker": 1, "verifier": 70},
}
_INSTANCE = {"id": 7, "claim": _CLAIM}

VERIFY_MANUAL = Manual(
    "verify",
    "Verify one claim",
    "Checks the claim against the index or, when `sources` is given, against those alone.",
    requests={
        "Against the index": {"claim": _CLAIM},
        "Against sources": {"claim": _CLAIM, "sources": _SOURCES},
    },
    replies={"Refuted": _VERDICT},
)
BATCH_MANUAL = Manual(
    "verifyBatch",
    "Verify many claims",
    f"Takes up to {MAX_BATCH_CLAIMS:,} claims, each a string or a `/verify` body. If one fails, all do.",
    requests={
        "Both forms": {"claims": [_CLAIM, {"claim": "The tower is made of iron.", "sources": _SOURCES}]}
    },
    replies={"One claim": {"results": [_VERDICT]}},
)
CHECK_MANUAL = Manual(
    "check",
    "Check every claim in a text",
    "Gives a verdict for each checkable sentence, with its `start` and `end` in code points.",
    requests={"An answer and its sources": {"text": f"{_CLAIM} It is made of iron.", "sources": _SOURCES}},
    replies={
        "One sentence": {
            "claims": [{**_VERDICT, "text": _CLAIM, "start": 0, "end": len(_CLAIM)}],
            "skipped": [],
            "counts": {"SUPPORTS": 0, "REFUTES": 1, "NOT ENOUGH INFO": 0},
        }
    },
)
PREDICT_MANUAL = Manual(
    "predict",
    "Predict by FEVER's protocol",
    "The shared task's own API. A malformed body gets that protocol's 400.",
    requests={"Objects": {"instances": [_INSTANCE]}, "Strings": {"instances": [_CLAIM]}},
    replies={
        "Refuted": {
            "result": "success",
            "data": {
                "predictions": [
                    {
                        "predicted_label": "REFUTES",
                        "predicted_evidence": [["Eiffel_Tower", 0]],
                        "request_instance": _INSTANCE,
                    }
                ]
            },
        }
    },
)
