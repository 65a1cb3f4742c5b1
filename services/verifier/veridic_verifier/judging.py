"""The verdict: read, run the model, calibrate, and look for conflicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from veridic_core.contracts import Cited, JudgeReply, JudgeRequest, Status
from veridic_core.verdicts import MAX_EVIDENCE, Label
from veridic_models.options import ModelOptions
from veridic_models.runner import ModelSource, open_runner
from veridic_models.weights import fingerprint, read_config
from veridic_verifier import calibration, conflicts
from veridic_verifier.config import LABELS, VerifierConfig
from veridic_verifier.inputs import RowEncoder
from veridic_verifier.reading import Reading, choose_reading, choose_shown

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"


def weights_folder(options: ModelOptions) -> Path:
    return options.verifier_weights or SHIPPED_WEIGHTS / options.preset


def model_source(options: ModelOptions) -> tuple[VerifierConfig, ModelSource]:
    folder = weights_folder(options)
    config = read_config(folder, VerifierConfig)
    example = {"tokens": [1] * 20, "segments": [1] * 20, "marks": [0, 3, 6]}
    if config.architecture.entity_knowledge == "encoder":
        example |= {"descriptions": [1] * 14, "description_mask": [1] * 14}
    return config, ModelSource(
        name=f"{Path(config.architecture.backbone.name).name}-{fingerprint(folder, config.architecture)}",
        loader="veridic_verifier.model:load_model",
        arguments=(config.architecture, folder, options),
        example=[example] * 2,
    )


@dataclass(frozen=True)
class Opinion:
    """What the model makes of one reading."""

    reading: Reading
    features: list[float]
    probabilities: dict[Label, float]


class Judge:
    def __init__(self, options: ModelOptions) -> None:
        self.config, source = model_source(options)
        self.status = Status(
            preset=options.preset, model=source.name, calibrated_for=self.config.calibrated_for
        )
        self._encode = RowEncoder(self.config.architecture, options)
        self._run = open_runner(source, options)

    def __call__(self, requests: Sequence[JudgeRequest]) -> list[JudgeReply]:
        architecture = self.config.architecture
        plans = [
            [
                choose_reading(request, architecture),
                *([] if architecture.read_all else conflicts.witnesses(request)),
            ]
            for request in requests
        ]
        asked = [
            (request, reading) for request, plan in zip(requests, plans, strict=True) for reading in plan
        ]
        opinions = iter(self.opinions(asked))
        return [
            self._reply(request, *islice(opinions, len(plan)))
            for request, plan in zip(requests, plans, strict=True)
        ]

    def opinions(self, asked: Sequence[tuple[JudgeRequest, Reading]]) -> list[Opinion]:
        rows = {reading: self._encode(reading) for _, reading in asked}
        logits = dict(zip(rows, self._run(list(rows.values())), strict=True))
        opinions = []
        for request, reading in asked:
            fitted = len(rows[reading]["marks"]) - 1
            read = replace(reading, places=reading.places[:fitted], passages=reading.passages[:fitted])
            features = calibration.features(request, read, logits[reading])
            fit = self.config.sources_calibration if request.from_sources else self.config.index_calibration
            chances = calibration.probabilities(features, fit).tolist()
            opinions.append(Opinion(read, features, dict(zip(LABELS, chances, strict=True))))
        return opinions

    def _reply(self, request: JudgeRequest, joint: Opinion, *witnesses: Opinion) -> JudgeReply:
        chances, used = joint.probabilities, joint.reading.places
        stances: dict[int, Label] = {}
        if found := conflicts.disagreement(
            [w.reading for w in witnesses], [w.probabilities for w in witnesses]
        ):
            supporting, refuting, both = found
            stances = dict.fromkeys(supporting.places, Label.SUPPORTS) | dict.fromkeys(
                refuting.places, Label.REFUTES
            )
            chances = {label: both if label == Label.NOT_ENOUGH_INFO else (1 - both) / 2 for label in Label}
            used = tuple(stances)
        shown = (
            range(len(request.evidence))[:MAX_EVIDENCE]
            if self.config.architecture.read_all
            else choose_shown(request, used)
        )
        return JudgeReply(
            label=max(chances, key=chances.__getitem__),
            probabilities={label: round(chances[label], 4) for label in Label},
            cited=tuple(Cited(index=place, used=place in used, stance=stances.get(place)) for place in shown),
            conflict=bool(stances),
            entity_knowledge=self.config.architecture.entity_knowledge,
            status=self.status,
        )
