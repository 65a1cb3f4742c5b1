"""Fine-tunes the cross-encoder on gold sentences, against the hardest others that retrieval returned."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from veridic_core.contracts import Passage
from veridic_core.text.names import stems
from veridic_models.batching import Row, by_budget
from veridic_models.options import ModelOptions
from veridic_models.schedule import Schedule
from veridic_models.tokens import Vocabulary
from veridic_models.training import LENGTH_MULTIPLE, Task, fit, tensors, token_budget
from veridic_models.weights import write_config
from veridic_ranker import tfidf
from veridic_ranker.config import RankerConfig
from veridic_ranker.inputs import encode
from veridic_ranker.model import RankerModel

POSITIVES = 2
NEGATIVES = 7


@dataclass(frozen=True)
class Ranking:
    claim: str
    gold: Sequence[Passage]
    others: Sequence[Passage]


def with_hard_negatives(ranking: Ranking, random: Random) -> Ranking:
    """A few passages of each kind. Others are drawn by likeness to the claim, and from the gold pages."""
    pages = {passage.page for passage in ranking.gold}
    likeness = tfidf.similarities(
        stems(ranking.claim), [stems(passage.reading) for passage in ranking.others]
    )
    weights = [
        (0.05 + score) * (4 if passage.page in pages else 1) * (2 if passage.named or passage.via else 1)
        for score, passage in zip(likeness, ranking.others, strict=True)
    ]
    drawn = sorted(range(len(weights)), key=lambda place: random.expovariate(weights[place]))[:NEGATIVES]
    gold = random.sample(ranking.gold, min(POSITIVES, len(ranking.gold)))
    return Ranking(ranking.claim, gold, [ranking.others[place] for place in drawn])


def train_ranker(
    config: RankerConfig,
    examples: Sequence[Ranking],
    tune: Sequence[Ranking],
    *,
    schedule: Schedule,
    folder: Path,
    options: ModelOptions,
    report: Callable[[int, int], None],
) -> list[float]:
    """Returns recall@1 on `tune` at each evaluation."""
    torch.manual_seed(schedule.seed)
    model, vocabulary = RankerModel(config, options), Vocabulary(config.backbone.fetch(options))

    def scores(batch: Sequence[Ranking]) -> list[Tensor]:
        rows = [encode(vocabulary, ranking.claim, [*ranking.gold, *ranking.others]) for ranking in batch]
        return list(
            torch.split(_run(model, [row for group in rows for row in group], budget), list(map(len, rows)))
        )

    def loss(batch: Sequence[Ranking]) -> Tensor:
        return torch.stack([_loss(s, len(r.gold)) for s, r in zip(scores(batch), batch, strict=True)]).mean()

    def recall() -> float:
        return statistics.mean(int(scores([ranking])[0].argmax()) < len(ranking.gold) for ranking in tune)

    budget = token_budget(options)
    write_config(folder, config)
    task = Task(model=model, examples=examples, length=lambda _: 0, loss=loss, score=recall)
    return fit(task, schedule, folder, options, report)


def _run(model: RankerModel, rows: Sequence[Row], budget: int) -> Tensor:
    groups = list(by_budget([len(row["tokens"]) for row in rows], budget))
    scores = torch.cat(
        [model(**tensors([rows[place] for place in group], model, LENGTH_MULTIPLE))[:, 0] for group in groups]
    )
    return scores.float()[torch.tensor([place for group in groups for place in group]).argsort()]


def _loss(scores: Tensor, gold: int) -> Tensor:
    """Each gold sentence against the others, which orders them; and each alone, which fixes the scale."""
    order = functional.softplus(scores[gold:].logsumexp(0) - scores[:gold]).mean()
    return order + 0.5 * (
        functional.softplus(-scores[:gold]).mean() + functional.softplus(scores[gold:]).mean()
    )
