"""A reading as the model's row."""

from itertools import accumulate, chain

from veridic_core.errors import TooLargeError
from veridic_models.batching import Row
from veridic_models.options import ModelOptions
from veridic_models.tokens import Vocabulary
from veridic_verifier.config import Architecture
from veridic_verifier.reading import Reading

DESCRIPTION_TOKENS = 100
ALL_DESCRIPTION_TOKENS = 512
EVIDENCE_TOKENS = 1_024
"""Where positions are relative. The best sentence is read whole even past this."""
CLAIM, EVIDENCE = 1, 2


class RowEncoder:
    """The row has one mark for each sentence that fits. Those that do not are left out whole."""

    def __init__(self, architecture: Architecture, options: ModelOptions) -> None:
        self._architecture = architecture
        self._vocabulary = self._entity_vocabulary = Vocabulary(architecture.backbone.fetch(options))
        if architecture.entity_backbone:
            self._entity_vocabulary = Vocabulary(architecture.entity_backbone.fetch(options))

    def __call__(self, reading: Reading) -> Row:
        vocabulary, architecture = self._vocabulary, self._architecture
        separator = [vocabulary.separator]
        claim, *sentences = vocabulary([reading.claim, *reading.sentences])
        if architecture.separators:
            sentences = [separator + sentence for sentence in sentences]
        room = (
            vocabulary.limit - len(claim) - 3 if vocabulary.limit else max(EVIDENCE_TOKENS, len(sentences[0]))
        )
        ends = [end for end in accumulate(map(len, sentences)) if end <= room]
        if not ends:
            raise TooLargeError(
                f"The claim and its best evidence exceed this backbone's {vocabulary.limit} tokens."
            )
        evidence = list(chain.from_iterable(sentences[: len(ends)]))
        if architecture.entity_knowledge == "concatenated":
            evidence += self._descriptions(vocabulary, reading)[: room - len(evidence)]
        if architecture.claim_first:
            first = [vocabulary.start, *claim] + ([] if architecture.separators else separator)
            second, kinds, offset = evidence + separator, (CLAIM, EVIDENCE), len(first)
        else:
            first = [vocabulary.start, *evidence, *separator]
            second, kinds, offset = claim + separator, (EVIDENCE, CLAIM), 1
        row = {
            "tokens": first + second,
            "segments": [kinds[0]] * len(first) + [kinds[1]] * len(second),
            "marks": [0, offset, *(offset + end for end in ends[:-1])],
        }
        if architecture.entity_knowledge == "encoder":
            described = self._descriptions(self._entity_vocabulary, reading)
            row |= {"descriptions": described, "description_mask": [1] * len(described)}
        return row

    @staticmethod
    def _descriptions(vocabulary: Vocabulary, reading: Reading) -> list[int]:
        """Cut as in section 4.3 of the paper."""
        pieces = (tokens[:DESCRIPTION_TOKENS] for tokens in vocabulary(reading.descriptions))
        return list(chain.from_iterable(pieces))[:ALL_DESCRIPTION_TOKENS]
