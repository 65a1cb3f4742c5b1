"""Model-labelled training claims that differ in one number, name, date or negation, and so in label.

FEVER's claims are about Wikipedia's subjects, and their wording hints at their label. These are about
invented subjects in other domains, and every form of claim comes with every label.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from veridic.training.facts import Fact, Subject, slots_in, topics
from veridic_core.contracts import Passage
from veridic_core.verdicts import Label

_DENIALS = (
    "{S} %s.",
    "Contrary to some reports, {S} %s.",
    "The records make clear that {S} %s.",
    "In fact, {S} %s.",
    "Despite what is often said, {S} %s.",
)
_NEGATIONS = ("It is not true that %s", "It is false that %s", "It isn't the case that %s")


@dataclass(frozen=True)
class Contrast:
    claim: str
    label: Label
    evidence: tuple[Passage, ...]
    """One to three sentences. A title may be the subject's name, a document's, or empty."""
    kind: str
    """The skill that it teaches."""


@dataclass(frozen=True)
class _Triple:
    """Evidence, and a claim for each label. `{S}` stands for the subject."""

    evidence: list[str]
    supported: str
    refuted: str
    unknown: str


class _Scene:
    """One subject, three facts that the evidence may state, and one that it never does."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.topic = random.choice(topics())
        self.subject, self.neighbour, self.stranger = self._subjects()
        self.fact, self.second, self.aside, self.unmentioned = (
            Fact.drawn(frame, random) for frame in random.sample(self.topic.frames, 4)
        )
        self.sentence = self.fact.stated(self.fact.frame.sentence)

    def _subjects(self) -> list[Subject]:
        subjects = [self.topic.subject(self.random) for _ in range(3)]
        return subjects if len({subject.name for subject in subjects}) == 3 else self._subjects()

    def plain(self, fact: Fact) -> str:
        return self.random.choice((f"{{S}} {fact.frame.predicate}.", fact.frame.rewording))

    def negative(self, fact: Fact) -> str:
        if self.random.random() < 0.15:
            return self.random.choice(_NEGATIONS) % f"{{S}} {fact.frame.predicate}."
        return f"{{S}} {fact.frame.negated}."

    def changed(self, fact: Fact, wording: str) -> str | None:
        """The wording with one value replaced by its rival, if it has one to replace."""
        if not (slots := [slot for slot in slots_in(wording) if fact.values[slot].rival]):
            return None
        slot = self.random.choice(slots)
        return fact.worded(wording, {slot: fact.values[slot].rival})

    def unknown(self, claim: str, wording: Callable[[Fact], str]) -> str:
        """The claim said of a stranger, or a fact that the evidence lacks, in the same form."""
        if self.random.random() < 0.45:
            return claim.replace("{S}", self.stranger.name)
        return self.unmentioned.worded(wording(self.unmentioned))

    def passages(self, sentences: list[str]) -> tuple[Passage, ...]:
        """The sentences among distractors, with the subject shortened where a reader could tell who it is."""
        random = self.random
        if random.random() < 0.4:
            sentences = [*sentences, self.aside.stated(self.aside.frame.sentence)]
        heading = random.choices(("name", "document", ""), (45, 15, 40))[0]
        document = random.choice(self.topic.documents) if heading else ""

        def passage(subject: Subject, sentence: str) -> Passage:
            name, page = subject.name, subject.name.removeprefix("the ")
            if heading == "name" and random.random() < 0.4:
                name = subject.pronoun if sentence.startswith("{S} ") else subject.short_name
            title = page if heading == "name" else document
            return Passage(page=page, title=title, text=_sentence(sentence, name), named=heading == "name")

        passages = [passage(self.subject, sentence) for sentence in sentences]
        if len(passages) < 3 and random.random() < 0.25:
            alike = Fact.drawn(self.fact.frame, random)
            passages.append(passage(self.neighbour, alike.stated(alike.frame.sentence)))
        return tuple(random.sample(passages, len(passages)))


def _sentence(text: str, subject: str) -> str:
    text = text.replace("{S}", subject)
    return text[0].upper() + text[1:]


def _reworded(scene: _Scene) -> _Triple | None:
    wording = scene.plain(scene.fact)
    true, false = scene.fact.worded(wording), scene.changed(scene.fact, wording)
    return _Triple([scene.sentence], true, false, scene.unknown(true, scene.plain)) if false else None


def _copied(scene: _Scene) -> _Triple | None:
    false = scene.changed(scene.fact, scene.fact.frame.sentence)
    unknown = scene.unknown(scene.sentence, lambda fact: fact.frame.sentence)
    return _Triple([scene.sentence], scene.sentence, false, unknown) if false else None


def _negated_claim(scene: _Scene) -> _Triple:
    fact, wording = scene.fact, scene.negative(scene.fact)
    true = scene.changed(fact, wording) if scene.random.random() < 0.5 else None
    false = fact.worded(wording)
    true = true or fact.worded(f"{{S}} {fact.frame.predicate}.")
    return _Triple([scene.sentence], true, false, scene.unknown(false, scene.negative))


def _negated_evidence(scene: _Scene) -> _Triple:
    fact = scene.fact
    denial = fact.stated(scene.random.choice(_DENIALS) % fact.frame.negated)
    true, false = fact.worded(scene.negative(fact)), fact.worded(f"{{S}} {fact.frame.predicate}.")
    unknown = scene.unknown(*scene.random.choice([(true, scene.negative), (false, scene.plain)]))
    return _Triple([denial], true, false, unknown)


def _bounded(scene: _Scene) -> _Triple | None:
    fact, wording = scene.fact, scene.plain(scene.fact)
    if not (slots := [slot for slot in slots_in(wording) if fact.values[slot].implied]):
        return None
    slot = scene.random.choice(slots)
    true = fact.worded(wording, {slot: fact.values[slot].implied})
    false = fact.worded(wording, {slot: fact.values[slot].excluded})
    return _Triple([scene.sentence], true, false, scene.unknown(true, scene.plain))


def _two_facts(scene: _Scene) -> _Triple:
    first, second, unknown = (
        fact.worded(fact.frame.predicate) for fact in (scene.fact, scene.second, scene.unmentioned)
    )
    frame = scene.second.frame
    false = scene.changed(scene.second, frame.predicate) or scene.second.worded(frame.negated)
    relative = "which" if scene.subject.pronoun == "it" else "who"
    join = scene.random.choice(("{S} %s and %s.", "{S} %s, and %s.", f"{{S}}, {relative} %s, %s."))
    order = scene.random.choice((1, -1))
    claims = (join % (first, other)[::order] for other in (second, false, unknown))
    return _Triple([scene.sentence, scene.second.stated(frame.sentence)], *claims)


def _added_detail(scene: _Scene) -> _Triple | None:
    """The evidence is the short wording, so the full sentence says more than is known."""
    fact, short = scene.fact, f"{{S}} {scene.fact.frame.predicate}."
    false = scene.changed(fact, short)
    if not false or slots_in(short) == slots_in(fact.frame.sentence):
        return None
    return _Triple([fact.stated(short)], fact.worded(short), false, scene.sentence)


_KINDS: dict[Callable[[_Scene], _Triple | None], int] = {
    _reworded: 22,
    _copied: 12,
    _negated_claim: 17,
    _negated_evidence: 10,
    _bounded: 32,
    _two_facts: 15,
    _added_detail: 10,
}
"""How often each is tried. Those that suit few frames are tried more."""


def contrast_cases(count: int, seed: int) -> Iterator[Contrast]:
    """`count` claims, in threes that share their evidence and have one label each."""
    return islice(_contrasts(Random(seed)), count)


def _contrasts(random: Random) -> Iterator[Contrast]:
    while True:
        scene, kind = _Scene(random), random.choices(list(_KINDS), list(_KINDS.values()))[0]
        if triple := kind(scene):
            evidence = scene.passages(triple.evidence)
            for label, wording in zip(Label, (triple.supported, triple.refuted, triple.unknown), strict=True):
                claim = _sentence(wording, scene.subject.name)
                marked = tuple(
                    passage.model_copy(update={"named": passage.named and passage.page in claim})
                    for passage in evidence
                )
                yield Contrast(claim, label, marked, kind.__name__.strip("_").replace("_", " "))
