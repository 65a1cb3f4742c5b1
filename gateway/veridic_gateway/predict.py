"""FEVER's prediction protocol, so that the shared task's tools can score a running gateway."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from veridic_core.contracts import Contract, Stage
from veridic_core.gateway import MAX_BATCH_CLAIMS, BatchReply, BatchRequest, within_batch_size
from veridic_core.pages import Record
from veridic_core.verdicts import Claim, Label, VerifyRequest


class Instance(Record):
    """A claim with any other fields, such as its `id`. They all come back with its prediction."""

    model_config = ConfigDict(extra="allow")

    claim: Claim


def _numbered(instances: object) -> object:
    if not isinstance(instances, list):
        return instances
    return [
        {"id": id_, "claim": item} if isinstance(item, str) else item for id_, item in enumerate(instances)
    ]


class PredictRequest(Record):
    """Claims as objects, or as strings whose ids become 0, 1, ..."""

    instances: Annotated[
        tuple[Instance, ...],
        BeforeValidator(_numbered),
        BeforeValidator(
            within_batch_size,
            json_schema_input_type=Annotated[list[Claim | Instance], Field(max_length=MAX_BATCH_CLAIMS)],
        ),
    ]


class Prediction(Record):
    predicted_label: Label
    predicted_evidence: tuple[tuple[str, int], ...]
    """Up to five pairs of a page's id and a line number, best first."""
    request_instance: Instance


class Predictions(Record):
    predictions: tuple[Prediction, ...]


class PredictReply(Record):
    """A prediction for each instance, in order."""

    result: Literal["success"]
    data: Predictions


class PredictMessage(Record):
    message: str


class PredictFailure(Record):
    """The body is malformed."""

    result: Literal["error"]
    data: PredictMessage


PREDICT = Contract("/predict", PredictRequest, PredictReply)


def failure(message: str) -> PredictFailure:
    return PredictFailure(result="error", data=PredictMessage(message=message))


async def predict(verify_batch: Stage[BatchRequest, BatchReply], request: PredictRequest) -> PredictReply:
    claims = tuple(VerifyRequest(claim=instance.claim) for instance in request.instances)
    reply = await verify_batch(BatchRequest(claims=claims))
    predictions = tuple(
        Prediction(
            predicted_label=verdict.label,
            predicted_evidence=tuple((evidence.page, evidence.line) for evidence in verdict.evidence),
            request_instance=instance,
        )
        for instance, verdict in zip(request.instances, reply.results, strict=True)
    )
    return PredictReply(result="success", data=Predictions(predictions=predictions))
