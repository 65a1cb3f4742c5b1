"""Flair (Akbik et al., 2019), the recogniser that Liu et al. use."""

from collections.abc import Sequence

from veridic_core.errors import UnavailableError
from veridic_core.text.names import name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.mentions import Mention

_QUANTITIES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})
"""What taggers trained on OntoNotes find besides names."""
_DROPPED = dict.fromkeys([0x200B, 0x200C, 0xFE0F, 0xFEFF, *range(0x80, 0xA0)], " ")
"""Flair deletes these before it counts offsets, so they reach it as spaces."""


class FlairTagger:
    def __init__(self, model: str) -> None:
        try:
            from flair.data import Sentence
            from flair.models import SequenceTagger
        except ImportError as error:
            raise UnavailableError(
                f"Cannot import Flair ({error}). It needs transformers 4, so run the linker as a service "
                "of its own, with the flair dependency group."
            ) from error
        try:
            self._tagger = SequenceTagger.load(model)
        except Exception as error:  # The hub's client, pickle and torch each raise their own.
            cause = type(error).__name__
            raise UnavailableError(f"Cannot load VERIDIC_FLAIR_MODEL, {model} ({cause}).") from error
        self._sentence = Sentence

    def find_mentions(self, texts: Sequence[str]) -> list[list[Mention]]:
        sentences = [self._sentence(text.translate(_DROPPED)) for text in texts]
        self._tagger.predict(sentences)
        mentions: list[list[Mention]] = [[] for _ in texts]
        for text, sentence, found in zip(texts, sentences, mentions, strict=True):
            for span in sentence.get_spans(self._tagger.label_type):
                name = text[span.start_position : span.end_position]
                if span.tag not in _QUANTITIES and (name.isupper() or name.lower() not in STOPWORDS):
                    found.append(Mention(span.start_position, span.end_position, name, name_key(name)))
        return mentions
