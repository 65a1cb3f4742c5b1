"""Trains the `taniguchi2018` verifier: examples, DEISTE, the search for its rule, and a model card."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch

from veridic.cli.progress import progress
from veridic.evaluation.cases import Case, page_id
from veridic.settings import Settings
from veridic.training.taniguchi_examples import Finder, examples_of, read_claims
from veridic.training.taniguchi_rule import Reading, fever_scores, search_rule
from veridic.wiring import open_stage
from veridic_core.contracts import STATUS, StatusRequest
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Label, Preset
from veridic_gateway.passages import Candidate
from veridic_models.backbones import Backbone
from veridic_models.devices import choose_device, thread_count
from veridic_models.weights import CARD, write_config
from veridic_retrieval.backends.choice import open_backend
from veridic_verifier.deiste.config import DeisteConfig, Rule
from veridic_verifier.deiste.fitting import Example, Recipe, check_folder, fit
from veridic_verifier.deiste.judge import DeisteJudge
from veridic_verifier.deiste.vectors import read_glove, reduce_backbone
from veridic_verifier.deiste.vocabulary import commonest_words

VECTOR_BACKBONE = Backbone(
    name="sentence-transformers/all-MiniLM-L6-v2", revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)

Nearest = list[tuple[Case, list[Candidate]]]


def train_taniguchi(
    settings: Settings,
    *,
    claims: Path,
    tune: Path,
    out: Path,
    glove: Path | None = None,
    recipe: Recipe | None = None,
    limit: int | None = None,
    command: str = "",
) -> float:
    """Writes weights to `out`, and returns their FEVER score on `tune`. Run again, it resumes."""
    settings, recipe = settings.model_copy(update={"preset": Preset.TANIGUCHI2018}), recipe or Recipe()
    torch.set_num_threads(thread_count(settings))
    device = choose_device(settings)
    if glove and not glove.is_file():
        raise InvalidInputError(f"There is no GloVe file at {glove}.")
    check_folder(out)
    examples, nearest, corpus = asyncio.run(_gather(settings, claims, tune, limit))

    words = commonest_words((text for each in examples for text in (each.claim, each.evidence)), recipe.words)
    if glove:
        vectors, source = read_glove(glove, words), glove.name
    else:
        vectors = reduce_backbone(VECTOR_BACKBONE.fetch(settings), words, recipe.dimensions)
        source = f"the embedding table of {VECTOR_BACKBONE.name} (Apache-2.0), on its principal components"
    config = DeisteConfig(
        vectors=source, dimensions=vectors.shape[1], filters=recipe.filters, words=" ".join(words)
    )
    with progress("Training DEISTE", unit="steps") as bar:
        fit(out, config, vectors, examples, recipe, device=device, on_step=bar.update)

    readings = _read(DeisteJudge(out, device), nearest)
    rule, score = search_rule(readings)
    write_config(out, config.model_copy(update={"rule": rule}))
    counts = Counter(example.label for example in examples)
    card = _CARD.format(
        config=config,
        rule=rule,
        recipe=recipe,
        words=len(words),
        examples=", ".join(f"{counts[label]:,} {label}" for label in Label),
        claims=claims.name,
        tune=f"{len(readings):,} claims of `{tune.name}`",
        corpus=corpus,
        score=score,
        paper_score=fever_scores(readings, Rule().sentences, [Rule().threshold])[0],
        command=command or f"veridic train verifier --preset {Preset.TANIGUCHI2018}",
    )
    (out / CARD).write_text(card, encoding="utf-8")
    return score


async def _gather(
    settings: Settings, claims: Path, tune: Path, limit: int | None
) -> tuple[list[Example], Nearest, str]:
    tuning = [case for case, _ in read_claims(tune, limit)]
    training = read_claims(claims, limit)
    examples: list[Example] = []
    nearest: Nearest = []
    async with open_stage(settings, "retrieval") as retrieval, open_stage(settings, "ranker") as ranker:
        finder = Finder(retrieval, ranker)
        corpus = (await retrieval[STATUS](StatusRequest())).corpus
        total = len(training) + len(tuning)
        with closing(open_backend(settings)) as index, progress("Finding evidence", total=total) as bar:
            for case, texts in training:
                examples += await examples_of(case, texts, finder, index)
                bar.advance()
            for case in tuning:
                nearest.append((case, await finder.nearest(case.claim)))
                bar.advance()
    if missing := set(Label).difference(example.label for example in examples):
        raise InvalidInputError(
            f"{claims} gives no {min(missing)} example. Does it have such claims, and the index their pages?"
        )
    return examples, nearest, f"{corpus.name} ({corpus.pages:,} pages)"


def _read(judge: DeisteJudge, nearest: Sequence[tuple[Case, Sequence[Candidate]]]) -> list[Reading]:
    readings = []
    with progress("Searching for the threshold", total=len(nearest), unit="claims") as bar:
        for case, candidates in nearest:
            places = [(page_id(candidate.page.id), candidate.sentence.line) for candidate in candidates]
            texts = [candidate.passage.text for candidate in candidates]
            probabilities = judge.read(case.claim, texts) if texts else np.empty((0, len(Label)), np.float32)
            readings.append(Reading(case, places, probabilities))
            bar.advance()
    return readings


_CARD = """\
# DEISTE, for the `taniguchi2018` preset

Labels a claim and one English sentence as SUPPORTS, REFUTES or NOT ENOUGH INFO (Yin, Schütze and Roth,
2018), as the verifier of Taniguchi et al. (2018). It is a research baseline: it reads one sentence at a
time, without its page's title, and leans on the claim's wording.

| | |
|---|---|
| Word vectors | {words:,} words, {config.dimensions} dimensions, trained further from {config.vectors} |
| Filters | {config.filters} |
| Examples | {examples}, from `{claims}` |
| Training | Adam at {recipe.learning_rate}, batches of {recipe.batch_size}; epochs: {recipe.epochs} |
| Corpus | {corpus} |
| Rule | {rule.sentences} sentences, threshold {rule.threshold}, searched on {tune} |
| FEVER score on those claims and that corpus | {score:.1%}; {paper_score:.1%} with the paper's 15 and 0.93 |

FEVER's claims are by Thorne et al. (2018), and its text by Wikipedia's contributors, both CC BY-SA 3.0.

    {command}
"""
