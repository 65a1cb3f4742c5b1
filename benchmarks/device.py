"""The ranker and the verifier on this machine's device: parity with float32, and speed beside transformers.

    python -m benchmarks.device CLAIMS --index INDEX --limit 2000

Both sides get the rows that the pipeline really makes, all at once. Plain transformers runs the untrained
backbones in float32, in batches of 32 sorted by length. It exits with 1 if over 1% of the answers differ.
"""

import argparse
import asyncio
import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from veridic.evaluation.cases import read_cases
from veridic.settings import load_settings
from veridic.wiring import open_pipeline
from veridic_core.contracts import RANK
from veridic_gateway.pipeline import Pipeline, judge_request
from veridic_models.devices import choose_device, describe_device
from veridic_models.runner import open_runner
from veridic_models.tokens import Vocabulary
from veridic_models.training import tensors
from veridic_ranker import inputs, ranking
from veridic_verifier import judging
from veridic_verifier.inputs import RowEncoder
from veridic_verifier.reading import choose_reading


async def real_rows(settings, claims):
    """For each claim, the ranker's rows and the verifier's row."""
    architecture = judging.model_source(settings)[0].architecture
    vocabulary = Vocabulary(ranking.model_source(settings)[0].backbone.fetch(settings))
    encode, ranked, judged = RowEncoder(architecture, settings), [], []
    async with open_pipeline(settings) as real:

        async def rank(request):
            kept = [request.passages[place] for place in ranking.prefilter(request.claim, request.passages)]
            ranked.append(inputs.encode(vocabulary, request.claim, kept))
            return await real.ranker[RANK](request)

        pipeline = Pipeline(retrieval=real.retrieval, ranker={RANK: rank}, linker=real.linker, verifier={})
        for claim in claims:
            if not (found := await pipeline.gather(claim)).obstacle:
                judged.append([encode(choose_reading(judge_request(found), architecture))])
    return ranked, judged


def seconds(run, rows):
    run(rows)  # Captures graphs and fills caches.
    start = time.perf_counter()
    run(rows)
    return time.perf_counter() - start


def plain_runner(folder, device):
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).to(device)

    def run(rows):
        rows = sorted(({"tokens": row["tokens"]} for row in rows), key=lambda row: len(row["tokens"]))
        for start in range(0, len(rows), 32):
            tokens = tensors(rows[start : start + 32], model)["tokens"]
            model(tokens, attention_mask=tokens != 0).logits.cpu()

    return run


@torch.inference_mode()
def compare(source, backbone, groups, width, settings):
    """A group's answer is its best sentence for the ranker, and its label for the verifier."""
    device, rows = choose_device(settings), [row for group in groups for row in group]
    run, exact = open_runner(source, settings), source.build().to(device)
    ours = [np.array([logits[:width] for logits in run(group)]) for group in groups]
    theirs = [exact(**tensors(group, exact))[:, :width].cpu().numpy() for group in groups]
    pairs = list(zip(ours, theirs, strict=True))
    return {
        "same_answer": float(np.mean([one.argmax() == other.argmax() for one, other in pairs])),
        "mean_logit_gap": float(np.mean([np.abs(one - other).mean() for one, other in pairs])),
        "seconds": seconds(run, rows),
        "plain_seconds": seconds(plain_runner(backbone.fetch(settings), device), rows),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index")
    parser.add_argument("--limit", type=int, default=300)
    arguments = parser.parse_args()
    settings = load_settings(index=arguments.index)
    claims = [case.claim for case in read_cases(arguments.claims, arguments.limit)]
    ranked, judged = asyncio.run(real_rows(settings, claims))
    (ranker, ranker_source), (verifier, source) = (
        ranking.model_source(settings),
        judging.model_source(settings),
    )
    models = {
        "ranker": compare(ranker_source, ranker.backbone, ranked, 1, settings),
        "verifier": compare(source, verifier.architecture.backbone, judged, 3, settings),
    }
    ours, plain = (sum(model[key] for model in models.values()) for key in ("seconds", "plain_seconds"))
    speed = {"claims_per_s": round(len(judged) / ours, 1), "times_plain": round(plain / ours, 2)}
    print(json.dumps({"device": describe_device(settings), **speed, **models}))
    sys.exit(any(model["same_answer"] < 0.99 for model in models.values()))


if __name__ == "__main__":
    main()
