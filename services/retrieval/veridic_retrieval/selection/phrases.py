"""The runs of words in a claim that could be a page's name."""

from collections.abc import Iterable, Iterator, Mapping

from veridic_core.text.names import WORD, base_title, name_key, words
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.interface import Card

MAX_NAME_WORDS = 20

Span = tuple[int, int]
"""A run of a claim's words: the first one's position, and the position after the last."""


class ClaimWords:
    def __init__(self, text: str, corrections: Mapping[int, str] | None = None) -> None:
        found = [(word, match) for match in WORD.finditer(text) for word in words(match[0])]
        self._text = text
        self._offsets = [match.span() for _, match in found]
        self.words = [(corrections or {}).get(at, word) for at, (word, _) in enumerate(found)]
        self.content = [word for word in dict.fromkeys(self.words) if word not in STOPWORDS]
        self.cased = not text.islower() and not text.isupper()
        """Whether capitals tell names from other words."""
        self.capitalised = [self.cased and match[0] != match[0].lower() for _, match in found]
        self.first_content = next((at for at, word in enumerate(self.words) if word not in STOPWORDS), 0)

    def spans(self, longest: int = MAX_NAME_WORDS) -> Iterator[Span]:
        for start in range(len(self.words)):
            for end in range(start + 1, min(start + longest, len(self.words)) + 1):
                yield start, end

    def key(self, span: Span) -> str:
        return " ".join(self.words[span[0] : span[1]])

    def text(self, span: Span) -> str:
        """The span as the claim spells it, with any bracket that it opens closed."""
        start, end = self._offsets[span[0]][0], self._offsets[span[1] - 1][1]
        closes = self._text.startswith(")", end) and "(" in self._text[start:end]
        return self._text[start : end + closes]

    def only_stopwords(self, span: Span) -> bool:
        return STOPWORDS.issuperset(self.words[span[0] : span[1]])

    def opens(self, span: Span) -> bool:
        return span[0] <= self.first_content

    def lower_case(self, span: Span) -> bool:
        """Whether the claim's capitals say that this is no name."""
        return self.cased and not any(self.capitalised[span[0] : span[1]])

    def fragment(self, span: Span) -> bool:
        """Whether a name seems to run on past the span, as it does past "Alice" in "Alice Cooper"."""
        return self._joined(span[0] - 1, outside=span[0] - 1) or self._joined(span[1] - 1, outside=span[1])

    def _joined(self, left: int, outside: int) -> bool:
        if left < 0 or left + 1 >= len(self.words) or self.words[outside] in STOPWORDS:
            return False
        between = self._text[self._offsets[left][1] : self._offsets[left + 1][0]]
        return self.capitalised[left] and self.capitalised[left + 1] and between in (" ", "-")


def nested(span: Span, others: Iterable[Span]) -> bool:
    return any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in others)


def card_names(card: Card) -> list[str]:
    """A page's keys: its title's first, then its aliases', then its title's without the qualifier."""
    return [name_key(name) for name in dict.fromkeys((card.title, *card.aliases, base_title(card.title)))]


def longest_name(names: Iterable[str], spans: Mapping[str, Span]) -> str:
    """The name with the longest span, or "" if none has one."""
    present = [name for name in names if name in spans]
    return max(present, key=lambda name: spans[name][1] - spans[name][0], default="")
