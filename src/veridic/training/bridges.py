"""Model-labelled claims that only an entity's description can decide, made from the corpus's own sentences.

"Titanic was directed by James Cameron" and "James Cameron is a Canadian filmmaker" give "Titanic was directed
by a Canadian filmmaker". The entity is renamed and its country drawn at random, so memory cannot help.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from veridic.training.slots import invented_word
from veridic_core.contracts import LinkedEntity, Passage
from veridic_core.text.names import base_title
from veridic_core.verdicts import Label
from veridic_verifier.reading import Reading
from veridic_verifier.training import Example

_NATIONALITIES = """
    Argentine=Argentina Australian=Australia Austrian=Austria Belgian=Belgium Brazilian=Brazil
    Canadian=Canada Chinese=China Colombian=Colombia Cuban=Cuba Danish=Denmark Dutch=the_Netherlands
    English=England Ethiopian=Ethiopia French=France German=Germany Greek=Greece Hungarian=Hungary
    Indian=India Iranian=Iran Irish=Ireland Israeli=Israel Italian=Italy Mexican=Mexico Moroccan=Morocco
    Nigerian=Nigeria Norwegian=Norway Pakistani=Pakistan Polish=Poland Romanian=Romania Russian=Russia
    Spanish=Spain Swedish=Sweden Swiss=Switzerland Thai=Thailand Turkish=Turkey Vietnamese=Vietnam
    American=the_United_States British=Britain
"""
_COUNTRIES = dict(pair.replace("_", " ").split("=") for pair in _NATIONALITIES.split())
_STOP = r"(?=[,.;]| (?:and|in|of|on|at|from|by|for|with|who|that|which|best|\w+ed|known|born)\b)"
_KIND = re.compile(
    rf"\b(?:is|was) an? (?:\d+ )?(?:[A-Z][\w-]+ )?((?:[a-z-]+ ){{0,2}}?[a-z]+(?<!ly)(?<!ed)){_STOP}"
)
_PLACES = re.compile(
    r"\b(city|town|village|university|college|school|island|county|borough|hospital|museum)$"
)
_SETTLEMENT = re.compile(r"\bis (?:a|the) [^.,]{0,40}?\b(city|town|village|university)\b")
_LEADS_TO_ENTITY = re.compile(
    r" (by|with|to|for|in|at|from|on|joined|married|stars|starring|founded)(?: the)? $"
)
_ANY_COUNTRY = re.compile("|".join([*_COUNTRIES, *_COUNTRIES.values()]))
_MAX_CLAIM_WORDS = 16
_MAX_SENTENCE_CHARACTERS = 170


@dataclass(frozen=True)
class Bridge:
    passage: Passage
    mention: str
    stem: str
    """The sentence up to the mention, with its subject named."""
    kind: str
    """What the description says that the entity is, such as "film director"."""


def find_bridges(passages: Sequence[Passage], entities: Sequence[LinkedEntity]) -> Iterator[Bridge]:
    for entity in entities:
        kind = _SETTLEMENT.search(entity.description[:200]) or _KIND.search(entity.description[:300])
        for passage in (passages[place] for place in entity.in_evidence):
            text = re.sub(r" \([^()]*\)", "", passage.text)
            before, found, after = text.partition(entity.mention)
            stem = re.sub(
                r"^(?:He|She|It|They|The film)\b", base_title(passage.title).replace("\\", ""), before
            )
            short = len(text) <= _MAX_SENTENCE_CHARACTERS and 3 <= len(stem.split()) <= _MAX_CLAIM_WORDS
            whole = re.match(r"[,.]| (?:and|in|from) ", after) and base_title(passage.title) in stem[:60]
            clean = entity.lead.id != passage.page and not _ANY_COUNTRY.search(
                before[-25:] + entity.mention + after
            )
            if kind and found and short and whole and clean and _LEADS_TO_ENTITY.search(stem):
                plain = passage.model_copy(update={"text": text, "context": "", "links": (), "via": ""})
                yield Bridge(plain, entity.mention, stem.removesuffix("the "), kind[1])


def bridge_example(bridge: Bridge, random: Random) -> Example:
    name, stranger = (" ".join(invented_word(random) for _ in range(random.choice((1, 2)))) for _ in range(2))
    claimed, other = random.sample(sorted(_COUNTRIES), 2)
    label = random.choice(list(Label))
    origin = {Label.SUPPORTS: claimed, Label.REFUTES: other}.get(label)
    descriptions = [f"{name} is {_phrase(bridge.kind, origin, random)}."]
    if label == Label.NOT_ENOUGH_INFO and random.random() < 0.3:
        descriptions = []
    if random.random() < 0.3:  # Someone else's description decides nothing.
        descriptions.append(f"{stranger} is {_phrase(bridge.kind, random.choice((claimed, other)), random)}.")
    located = _PLACES.search(bridge.kind) and bridge.stem.endswith((" in ", " at ")) and random.random() < 0.7
    ending = (
        f"{bridge.stem[:-3]}in {_COUNTRIES[claimed]}"
        if located
        else bridge.stem + _phrase(bridge.kind, claimed, random, bare=True)
    )
    passage = bridge.passage.model_copy(update={"text": bridge.passage.text.replace(bridge.mention, name)})
    reading = Reading(f"{ending}.", (0,), (passage,), tuple(random.sample(descriptions, len(descriptions))))
    return Example(reading, label, (True,))


def _phrase(kind: str, nationality: str | None, random: Random, *, bare: bool = False) -> str:
    if nationality and random.random() < (0.15 if _PLACES.search(kind) else 0.5):
        phrase = f"{nationality} {kind}"
    elif nationality:
        link = "in" if _PLACES.search(kind) else random.choice(("from", "from", "based in"))
        phrase = f"{kind} {link} {_COUNTRIES[nationality]}"
    else:
        phrase = kind
    if not bare and random.random() < 0.5:
        year = random.randrange(1890, 2015)
        phrase += random.choice(
            (f", known since {year}", f", first mentioned in {year}", " that few have heard of")
        )
    return f"{'an' if phrase[0].lower() in 'aeiou' and not phrase.startswith('uni') else 'a'} {phrase}"
