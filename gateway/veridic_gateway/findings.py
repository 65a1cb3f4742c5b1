"""What the stages have found about one claim so far, and the verdict that it becomes."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import get_args

from veridic_core.contracts import Cited, JudgeReply, LinkedEntity, ServiceName, Status
from veridic_core.errors import UnavailableError
from veridic_core.pages import Corpus
from veridic_core.verdicts import Entity, EntityKnowledge, Evidence, Label, Provenance, Verdict
from veridic_gateway.passages import Candidate
from veridic_gateway.sources import SourceCorpus

CONFLICT = "The evidence conflicts: one source supports the claim, and another refutes it."


class Findings:
    corpus: Corpus

    def __init__(self, claim: str, sources: SourceCorpus | None) -> None:
        self.claim, self.sources = claim, sources
        if sources:
            self.corpus = sources.corpus
        self.generation = ""
        self.obstacle: str | None = None
        """Why the claim cannot be judged."""
        self.ranked: list[tuple[Candidate, float]] = []
        self.linked: Sequence[Candidate] = ()
        """The sentences that the linker read, which its positions refer to."""
        self.entities: Sequence[LinkedEntity] = ()
        self.statuses: dict[ServiceName, Status] = {}
        self._timings = dict.fromkeys(get_args(ServiceName), 0.0)

    @property
    def best(self) -> list[Candidate]:
        return [candidate for candidate, _ in self.ranked]

    @contextmanager
    def timing(self, stage: ServiceName) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._timings[stage] += 1000 * (time.perf_counter() - start)

    def add(self, scored: Iterable[tuple[Candidate, float]]) -> None:
        """Merges in ranked sentences. One that is reached twice keeps its better score."""
        merged: dict[tuple[str, int], tuple[Candidate, float]] = {}
        for entry in sorted([*self.ranked, *scored], key=lambda entry: -round(entry[1], 4)):
            merged.setdefault(_place(entry[0]), entry)
        self.ranked = list(merged.values())

    def mentioning(self, entity: LinkedEntity) -> tuple[int, ...]:
        """The positions in `ranked` of the sentences that mention an entity."""
        places = {_place(self.linked[position]) for position in entity.in_evidence}
        return tuple(position for position, candidate in enumerate(self.best) if _place(candidate) in places)

    def verdict(self, judgement: JudgeReply) -> Verdict:
        self.statuses["verifier"] = judgement.status
        return self._verdict(
            judgement.label,
            judgement.probabilities,
            evidence=tuple(self._evidence(cited) for cited in judgement.cited),
            reason=CONFLICT if judgement.conflict else None,
            knowledge=judgement.entity_knowledge,
        )

    def abstention(self) -> Verdict:
        certain = {label: float(label == Label.NOT_ENOUGH_INFO) for label in Label}
        return self._verdict(
            Label.NOT_ENOUGH_INFO, certain, evidence=(), reason=self.obstacle, knowledge="none"
        )

    def _verdict(
        self,
        label: Label,
        probabilities: dict[Label, float],
        *,
        evidence: tuple[Evidence, ...],
        reason: str | None,
        knowledge: EntityKnowledge,
    ) -> Verdict:
        check_agreement(self.statuses)
        return Verdict(
            claim=self.claim,
            label=label,
            confidence=probabilities[label],
            probabilities=probabilities,
            evidence=evidence,
            entities=tuple(_entity(entity) for entity in self.entities),
            corpus=self.corpus,
            conflict=reason == CONFLICT,
            reason=reason,
            pipeline=Provenance(
                preset=self.statuses["verifier"].preset,
                ranker=self.statuses["ranker"].model,
                linker=self.statuses["linker"].model,
                verifier=self.statuses["verifier"].model,
                entity_knowledge=knowledge,
            ),
            timings_ms={stage: round(milliseconds, 2) for stage, milliseconds in self._timings.items()},
        )

    def _evidence(self, cited: Cited) -> Evidence:
        (_, page, sentence), score = self.ranked[cited.index]
        start, end = sentence.span if self.sources and sentence.span else (None, None)
        return Evidence(
            page=page.id,
            line=sentence.line,
            title=page.title,
            text=self.sources.texts[page.id][start:end] if self.sources else sentence.text,
            url=f"{page.url}#{sentence.fragment}" if page.url and sentence.fragment else page.url,
            score=round(0.5 + 0.5 * math.tanh(score / 2), 4),
            used=cited.used,
            start=start,
            end=end,
            stance=cited.stance,
        )


def check_agreement(statuses: Mapping[ServiceName, Status]) -> None:
    if len({status.preset for status in statuses.values()}) > 1:
        presets = ", ".join(f"{name} runs {status.preset}" for name, status in statuses.items())
        raise UnavailableError(f"The stages run different presets: {presets}. Give them one VERIDIC_PRESET.")
    expected, ranker = statuses["verifier"].calibrated_for, statuses["ranker"].model
    if expected not in (None, ranker):
        raise UnavailableError(
            f"The verifier is calibrated for the ranker {expected}, and the ranker is {ranker}. "
            "Run the same release on both, or run `veridic calibrate`."
        )


def _place(candidate: Candidate) -> tuple[str, int]:
    return candidate.page.id, candidate.sentence.line


def _entity(linked: LinkedEntity) -> Entity:
    lead = linked.lead
    return Entity(
        mention=linked.mention, page=lead.id, title=lead.title, description=linked.description, url=lead.url
    )
