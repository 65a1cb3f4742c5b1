"""The two ways to order passages: a cross-encoder behind a TF-IDF prefilter, and TF-IDF alone."""

import math
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from veridic_core.contracts import Passage, Ranked, RankReply, RankRequest, Status
from veridic_core.text.names import stems, words
from veridic_core.verdicts import MAX_EVIDENCE
from veridic_models.options import ModelOptions
from veridic_models.runner import ModelSource, open_runner
from veridic_models.tokens import Vocabulary
from veridic_models.weights import fingerprint, read_config
from veridic_ranker import tfidf
from veridic_ranker.config import RankerConfig
from veridic_ranker.inputs import encode

SHIPPED_WEIGHTS = Path(__file__).parent / "weights" / "default"
PREFILTER_KEEPS = 80
CROSS_ENCODER_RETURNS = 8
TFIDF_RETURNS = 30


def model_source(options: ModelOptions) -> tuple[RankerConfig, ModelSource]:
    folder = options.ranker_weights or SHIPPED_WEIGHTS
    config = read_config(folder, RankerConfig)
    return config, ModelSource(
        name=f"{Path(config.backbone.name).name}-{fingerprint(folder, config)}",
        loader="veridic_ranker.model:load_model",
        arguments=(config, folder, options),
        example=[dict.fromkeys(("tokens", "segments", "matches", "roles"), [1] * 12)] * 2,
    )


class CrossEncoderRanker:
    def __init__(self, options: ModelOptions) -> None:
        config, source = model_source(options)
        self.status = Status(preset=options.preset, model=source.name)
        self._vocabulary = Vocabulary(config.backbone.fetch(options))
        self._run = open_runner(source, options)

    def __call__(self, requests: Sequence[RankRequest]) -> list[RankReply]:
        kept = [prefilter(request.claim, request.passages) for request in requests]
        rows = [
            row
            for request, places in zip(requests, kept, strict=True)
            for row in encode(self._vocabulary, request.claim, [request.passages[place] for place in places])
        ]
        scores = (float(logits[0]) for logits in self._run(rows))
        return [
            _reply(
                request,
                dict(zip(places, islice(scores, len(places)), strict=True)),
                self.status,
                CROSS_ENCODER_RETURNS,
            )
            for request, places in zip(requests, kept, strict=True)
        ]


class TfidfRanker:
    def __init__(self, options: ModelOptions) -> None:
        self.status = Status(preset=options.preset, model="tf-idf")

    def __call__(self, requests: Sequence[RankRequest]) -> list[RankReply]:
        replies = []
        for request in requests:
            cosines = tfidf.similarities(words(request.claim), [words(p.reading) for p in request.passages])
            logits = {place: math.log((c + 1e-6) / (1 - c + 1e-6)) for place, c in enumerate(cosines)}
            replies.append(_reply(request, logits, self.status, TFIDF_RETURNS))
        return replies


def prefilter(claim: str, passages: Sequence[Passage]) -> list[int]:
    """The positions worth a cross-encoder's time. Named pages are favoured, and their openings more."""
    if len(passages) <= PREFILTER_KEEPS:
        return list(range(len(passages)))
    scores = tfidf.similarities(stems(claim), [stems(passage.reading) for passage in passages], pivot=20)
    boosted = {
        place: score * (1 + passage.named) * (1 + (passage.named and passage.opening))
        for place, (score, passage) in enumerate(zip(scores, passages, strict=True))
    }
    return _best(boosted, passages, PREFILTER_KEEPS)


def _best(scores: dict[int, float], passages: Sequence[Passage], count: int) -> list[int]:
    """Ties go by the text, so that the order of the sources does not matter."""
    return sorted(scores, key=lambda place: (-round(scores[place], 4), passages[place].text))[:count]


def _reply(request: RankRequest, scores: dict[int, float], status: Status, count: int) -> RankReply:
    """The best `count`. Where the claim names no page, also the best of a few pages that those crowd out."""
    order = _best(scores, request.passages, len(scores))
    chosen = order[:count]
    if not any(passage.named for passage in request.passages):
        leaders: dict[str, int] = {}
        for place in order:
            leaders.setdefault(request.passages[place].page, place)
        chosen += [place for place in islice(leaders.values(), MAX_EVIDENCE) if place not in chosen]
    return RankReply(
        ranked=tuple(Ranked(index=place, score=scores[place]) for place in chosen), status=status
    )
