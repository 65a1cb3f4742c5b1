"""The `taniguchi2018` preset's verifier."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from veridic_core.contracts import JudgeReply, JudgeRequest, Status
from veridic_core.errors import InvalidInputError
from veridic_core.verdicts import Preset
from veridic_models.batching import Logits, run_batched
from veridic_models.devices import choose_device, thread_count
from veridic_models.options import ModelOptions
from veridic_models.weights import TENSORS, fingerprint, read_config
from veridic_verifier.deiste.config import DeisteConfig
from veridic_verifier.deiste.model import Deiste
from veridic_verifier.deiste.rule import decide, label_probabilities
from veridic_verifier.deiste.vocabulary import WordIds

SHIPPED = Path(__file__).parents[1] / "weights" / Preset.TANIGUCHI2018
BATCH_WORDS = 2048


class DeisteJudge:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.config = read_config(folder, DeisteConfig)
        self.name = f"DEISTE {fingerprint(folder, self.config)}"
        self.status = Status(preset=Preset.TANIGUCHI2018, model=self.name)
        self._ids = WordIds(self.config.words.split())
        self._model = Deiste(self.config).eval().to(device)
        try:
            self._model.load_state_dict(load_file(folder / TENSORS))
        except (SafetensorError, RuntimeError) as error:
            raise InvalidInputError(f"{folder / TENSORS} is damaged, or is another model's.") from error

    def __call__(self, requests: Sequence[JudgeRequest]) -> list[JudgeReply]:
        return [self.judge(request) for request in requests]

    def read(self, claim: str, sentences: Sequence[str]) -> Logits:
        """Each sentence's probabilities, (sentences, 3)."""
        claim_ids = self._ids(claim)
        rows = [{"claim": claim_ids, "tokens": self._ids(sentence)} for sentence in sentences]
        return np.stack(run_batched(self._model.predict, rows, BATCH_WORDS))

    def judge(self, request: JudgeRequest) -> JudgeReply:
        rule = self.config.rule
        nearest = request.evidence[: rule.sentences]
        probabilities = self.read(request.claim, [scored.passage.text for scored in nearest])
        decision = decide(probabilities, rule)
        return JudgeReply(
            label=decision.label,
            probabilities=label_probabilities(probabilities, rule),
            cited=decision.cited,
            entity_knowledge="none",
            status=self.status,
        )


def open_judge(options: ModelOptions) -> DeisteJudge:
    torch.set_num_threads(thread_count(options))
    return DeisteJudge(options.verifier_weights or SHIPPED, choose_device(options))
