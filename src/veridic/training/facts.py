"""Sentence frames, and the facts about invented subjects that filling them gives. All are model-written.

A text file in `frames/` holds topics parted by blank lines. A topic's first line is
`name patterns | short name | pronoun | document titles`. Each further line is a frame,
`sentence | predicate | negated predicate | rewording`, whose last three parts refer to the sentence's slots
by number; `{1:up/down}` rewords a choice.

No frame of a topic implies or rules out another, so a frame that the evidence lacks is unknown.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import count
from random import Random

from veridic.training.slots import Value, draw, invented_word, person

_SLOT = re.compile(r"\{(?!S\})([^}]+)\}")
_REFERENCE = re.compile(r"\{(\d)(?::([^}]+))?\}")


@dataclass(frozen=True)
class Frame:
    """One fact, worded four ways."""

    slots: tuple[str, ...]
    sentence: str
    predicate: str
    negated: str
    rewording: str


@dataclass(frozen=True)
class Subject:
    name: str
    short_name: str
    pronoun: str


@dataclass(frozen=True)
class Topic:
    """A kind of subject, and what can be said of one."""

    names: tuple[str, ...]
    short_name: str
    pronoun: str
    documents: tuple[str, ...]
    frames: tuple[Frame, ...]

    def subject(self, random: Random) -> Subject:
        if self.names == ("{person}",):
            pronoun = random.choice(("she", "he"))
            name = person(random, pronoun)
            return Subject(name, name.split()[-1], pronoun)
        name = random.choice(self.names).format(word=invented_word(random))
        return Subject(name, self.short_name, self.pronoun)


@dataclass(frozen=True)
class Fact:
    """A frame with values in its slots."""

    frame: Frame
    values: Mapping[int, Value]

    @classmethod
    def drawn(cls, frame: Frame, random: Random) -> "Fact":
        return cls(frame, {number: draw(slot, random) for number, slot in enumerate(frame.slots, 1)})

    def stated(self, wording: str) -> str:
        """A wording with the values spelt as the evidence spells them."""
        return self.worded(wording, {number: value.text for number, value in self.values.items()})

    def worded(self, wording: str, changes: Mapping[int, str] | None = None) -> str:
        """A wording with the true values, but for `changes`. The subject stays `{S}`."""

        def fill(reference: re.Match[str]) -> str:
            value = self.values[int(reference[1])]
            text = (changes or {}).get(int(reference[1]), value.restated)
            return reference[2].split("/")[value.choices.index(text)] if reference[2] else text

        return _REFERENCE.sub(fill, wording)


def slots_in(wording: str) -> list[int]:
    return sorted({int(number) for number, _ in _REFERENCE.findall(wording)})


@cache
def topics() -> tuple[Topic, ...]:
    paths = sorted(
        (path for path in (files("veridic.training") / "frames").iterdir() if path.name.endswith(".txt")),
        key=str,
    )
    return tuple(_topic(block) for path in paths for block in path.read_text("utf-8").strip().split("\n\n"))


def _topic(block: str) -> Topic:
    header, *lines = block.splitlines()
    names, short_name, pronoun, documents = header.split(" | ")
    frames = tuple(map(_frame, lines))
    return Topic(tuple(names.split("; ")), short_name, pronoun, tuple(documents.split("; ")), frames)


def _frame(line: str) -> Frame:
    sentence, predicate, negated, rewording = line.split(" | ")
    numbers = count(1)
    numbered = _SLOT.sub(lambda _: f"{{{next(numbers)}}}", sentence)
    return Frame(tuple(_SLOT.findall(sentence)), numbered, predicate, negated, rewording)
