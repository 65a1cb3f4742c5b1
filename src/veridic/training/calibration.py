"""`veridic calibrate`: fits the verifier's probabilities to labelled claims."""

import asyncio
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from veridic.cli.progress import progress
from veridic.settings import Settings
from veridic.training.gold import Labelled, read_labelled
from veridic.training.verifier_examples import open_gatherer
from veridic_core.contracts import STATUS, StatusRequest
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import MAX_EVIDENCE, Label, Preset, Source
from veridic_gateway.findings import Findings
from veridic_gateway.pipeline import judge_request
from veridic_gateway.sources import SourceCorpus
from veridic_models.weights import CARD, CONFIG, TENSORS, write_config
from veridic_verifier.calibration_fit import Observation, fit_calibration
from veridic_verifier.config import LABELS, Calibration
from veridic_verifier.judging import Judge, weights_folder
from veridic_verifier.reading import choose_reading

MIN_PER_LABEL = 10
GOLD_REMOVED_SHARE = 0.4
GOLD_REMOVED_WEIGHT = 0.5
AS_SOURCES_SHARE = 0.3
AS_SOURCES_WEIGHT = 1.0
_UNKNOWN = tuple(label == Label.NOT_ENOUGH_INFO for label in LABELS)


@dataclass
class Observations:
    ranker: str = ""
    index: list[Observation] = field(default_factory=list)
    sources: list[Observation] = field(default_factory=list)


def calibrate(
    settings: Settings, paths: Sequence[Path], out: Path, *, limit: int | None, command: str
) -> int:
    """Writes the verifier's weights with a new calibration to `out`, and returns how many claims it used."""
    if settings.preset == Preset.TANIGUCHI2018:
        raise InvalidInputError(
            "taniguchi2018 decides by a threshold, which `veridic train verifier` searches."
        )
    folder = weights_folder(settings)
    in_place = out.resolve() == folder.resolve()
    if not in_place and out.exists() and any(out.iterdir()) and not _same_weights(folder, out):
        raise InvalidInputError(f"{out} is not empty. Choose another --out.")
    claims = [labelled for path in paths for labelled in read_labelled([path], Random(0))[:limit]]
    _check_labels(claims)
    judge = Judge(settings)
    with progress("Judging", total=len(claims), unit="claims") as bar:
        seen = asyncio.run(observe(settings, judge, claims, bar.advance))
    changes = {
        "calibrated_for": seen.ranker,
        "index_calibration": _refit(seen.index, judge.config.index_calibration),
        "sources_calibration": _refit(seen.sources, judge.config.sources_calibration),
    }
    card = (folder / CARD).read_text(encoding="utf-8") if (folder / CARD).exists() else "# Verifier\n"
    out.mkdir(parents=True, exist_ok=True)
    if not in_place:
        shutil.copyfile(folder / TENSORS, out / TENSORS)
    write_config(out, judge.config.model_copy(update=changes))
    (out / CARD).write_text(
        f"{card}\nCalibrated on {len(claims):,} claims by:\n\n    {command}\n", encoding="utf-8"
    )
    return len(claims)


async def observe(
    settings: Settings, judge: Judge, claims: Sequence[Labelled], advance: Callable[[], None]
) -> Observations:
    """Each claim as it is. Some also with their gold pages removed, or their evidence passed as sources."""
    random, seen = Random(0), Observations()

    def note(found: Findings, right: tuple[bool, ...], weight: float = 1) -> None:
        if not found.obstacle:
            request = judge_request(found)
            [opinion] = judge.opinions([(request, choose_reading(request, judge.config.architecture))])
            (seen.sources if found.sources else seen.index).append(
                Observation(opinion.features, right, weight)
            )

    async with open_gatherer(settings) as gather:
        seen.ranker = (await gather.pipeline.ranker[STATUS](StatusRequest())).model
        for labelled in claims:
            right = tuple(labelled.case.accepts(label) for label in LABELS)
            found = await gather(labelled)
            note(found, right)
            if labelled.case.sources is None and random.random() < AS_SOURCES_SHARE:
                sources = _as_sources(found, titled=random.random() < 0.5)
                note(await gather.pipeline.gather(found.claim, sources), right, AS_SOURCES_WEIGHT)
            if labelled.case.gold_pages and random.random() < GOLD_REMOVED_SHARE:
                note(await gather(labelled, gold_removed=True), _UNKNOWN, GOLD_REMOVED_WEIGHT)
            advance()
    return seen


def _as_sources(found: Findings, *, titled: bool) -> SourceCorpus:
    best = found.best[:MAX_EVIDENCE]
    return SourceCorpus([Source(title=c.page.title if titled else None, text=c.sentence.text) for c in best])


def _check_labels(claims: Sequence[Labelled]) -> None:
    for label in Label:
        if (count := sum(labelled.case.label == label for labelled in claims)) < MIN_PER_LABEL:
            raise InvalidInputError(
                f"{count} claims are labelled {label}. Calibration needs {MIN_PER_LABEL} of each label, "
                "or it would learn never to give that one."
            )


def _refit(observations: Sequence[Observation], current: Calibration | None) -> Calibration | None:
    """Keeps the current one where the claims say too little about some label."""
    counts = [sum(o.right[place] and sum(o.right) == 1 for o in observations) for place in range(len(LABELS))]
    return fit_calibration(observations, current) if min(counts) >= MIN_PER_LABEL else current


def _same_weights(one: Path, other: Path) -> bool:
    whole = (other / CONFIG).exists() and (other / TENSORS).exists()
    return whole and (one / TENSORS).read_bytes() == (other / TENSORS).read_bytes()
