"""Checks away from FEVER: invented entities, claims that bring their sources, and scientific abstracts."""

from dataclasses import replace
from random import Random
from statistics import fmean

from benchmarks.accuracy_checks.bench import Bench, Figures, accuracy_by_label, percent
from benchmarks.accuracy_checks.stock import run_stock
from veridic.evaluation.cases import read_cases
from veridic.evaluation.outcomes import Outcome
from veridic_core.contracts import JUDGE, JudgeReply, JudgeRequest, Service

_REPORTED = {"symmetric_dev": 1.0, "fool_me_twice_dev": 0.5, "wice_dev": 0.5}
"""How much of each set is for reporting. The rest may have been tuned on."""


async def bridge(bench: Bench) -> Figures:
    """Accuracy by label on claims that need a linked entity's description."""
    pipeline = await bench.pipeline(await bench.index_of("grounding/bridge_dev_corpus.jsonl"))
    requests: dict[str, JudgeRequest] = {}

    async def recording(request: JudgeRequest) -> JudgeReply:
        requests[request.claim] = request
        reply: JudgeReply = await pipeline.verifier[JUDGE](request)
        return reply

    watched = replace(pipeline, verifier={**pipeline.verifier, JUDGE: recording})
    outcomes = await bench.run("bridge", watched, bench.cases("grounding/bridge_dev.jsonl"))
    figures = {"second_hop": pipeline.second_hop, **accuracy_by_label(outcomes)}
    if bench.arguments.shuffle_descriptions:
        figures["shuffled"] = accuracy_by_label(await _shuffled(pipeline.verifier, requests, outcomes))
    return figures


async def _shuffled(
    verifier: Service, requests: dict[str, JudgeRequest], outcomes: list[Outcome]
) -> list[Outcome]:
    """Judges each claim's own evidence again, with another claim's descriptions."""
    order = Random(0).sample(list(requests.values()), len(requests))
    labels = {}
    for request, donor in zip(order, order[1:] + order[:1], strict=True):
        cited = range(len(request.evidence))
        descriptions = tuple(
            entity.model_copy(update={"in_evidence": tuple(at for at in entity.in_evidence if at in cited)})
            for entity in donor.descriptions
        )
        reply = await verifier[JUDGE](request.model_copy(update={"descriptions": descriptions}))
        labels[request.claim] = reply.label
    return [Outcome(old.case, labels.get(old.case.claim, old.label), old.evidence) for old in outcomes]


async def grounding(bench: Bench) -> Figures:
    """Accuracy on Symmetric and the first halves of Fool Me Twice and WiCE; with --stock, the baseline's."""
    pipeline, figures = await bench.pipeline(), {}
    for name, part in _REPORTED.items():
        path = bench.arguments.data / f"grounding/{name}.jsonl"
        cases = read_cases(path)
        cases = cases[: int(part * len(cases))][: bench.arguments.limit]
        outcomes = await bench.run(name, pipeline, cases)
        figures[name] = accuracy_by_label(outcomes)
        figures[name]["abstained"] = percent(outcome.label == "NOT ENOUGH INFO" for outcome in outcomes)
        if bench.arguments.stock:
            figures[name]["stock"] = run_stock(bench.arguments.stock, path, len(cases))["label_accuracy"]
    means = {"mean": fmean(found["label_accuracy"]["value"] for found in figures.values())}
    if bench.arguments.stock:
        means["stock_mean"] = fmean(found["stock"] for found in figures.values())
    return {**means, **figures}


async def scifact(bench: Bench) -> Figures:
    """How often a gold abstract is among the evidence, for SciFact's claims that have one."""
    pipeline = await bench.pipeline(await bench.index_of("scifact/corpus.jsonl.gz"))
    cases = [case for case in bench.cases("scifact/claims.jsonl") if case.pages]
    outcomes = await bench.run("scifact", pipeline, cases)
    return {
        "gold_abstract": percent(outcome.page_right for outcome in outcomes),
        **accuracy_by_label(outcomes),
    }
