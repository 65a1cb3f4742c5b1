"""The runs of words in a claim that could be a page's name."""

from collections.abc import Iterable, Iterator

from veridic_core.text.names import WORD, base_title, name_key, words
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.interface import Card

MAX_NAME_WORDS = 20

Span = tuple[int, int]
"""A run of a claim's words: the first one's position, and the position after the last."""


class ClaimWords:
    def __init__(self, claim: str) -> None:
        self.claim = claim
        found = [(word, match) for match in WORD.finditer(claim) for word in words(match[0])]
        self.words = [word for word, _ in found]
        self.offsets = [match.span() for _, match in found]
        self.capitalised = [not match[0].islower() and not match[0].isdigit() for _, match in found]
        self.content = [word for word in dict.fromkeys(self.words) if word not in STOPWORDS]

    def spans(self) -> Iterator[Span]:
        for start in range(len(self.words)):
            for end in range(start + 1, min(start + MAX_NAME_WORDS, len(self.words)) + 1):
                yield start, end

    def key(self, span: Span) -> str:
        return " ".join(self.words[span[0] : span[1]])

    def text(self, span: Span) -> str:
        return self.claim[self.offsets[span[0]][0] : self.offsets[span[1] - 1][1]]

    def only_stopwords(self, span: Span) -> bool:
        return STOPWORDS.issuperset(self.words[span[0] : span[1]])


def nested(span: Span, others: Iterable[Span]) -> bool:
    return any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in others)


def card_names(card: Card) -> set[str]:
    return {name_key(name) for name in {card.title, base_title(card.title), *card.aliases}}
