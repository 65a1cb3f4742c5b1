"""A claim and its passages as the cross-encoder's rows."""

from collections.abc import Sequence

from veridic_core.contracts import Passage
from veridic_models.batching import Row
from veridic_models.tokens import Vocabulary

ROLES = 9
"""Padding, then each mix of `named`, `opening` and second hop."""
KINDS = 3
"""Padding; a token that the other side lacks; one that it has too."""
_LIMIT = 512


def encode(vocabulary: Vocabulary, claim: str, passages: Sequence[Passage]) -> list[Row]:
    """`[CLS] claim via [SEP] passage [SEP]`.

    A pair past the backbone's 512 positions is ranked by each side's opening. The verifier reads it whole.
    """
    vias = list(dict.fromkeys(passage.via for passage in passages))
    claim_tokens, *encoded = vocabulary([claim, *vias, *(passage.reading for passage in passages)])
    via_tokens = dict(zip(vias, encoded, strict=False))
    claimed = set(claim_tokens)
    rows: list[Row] = []
    for passage, tokens in zip(passages, encoded[len(vias) :], strict=True):
        left = (claim_tokens + via_tokens[passage.via])[: max(_LIMIT // 2, _LIMIT - 3 - len(tokens))]
        right = tokens[: _LIMIT - 3 - len(left)]
        present = set(right)
        role = 1 + passage.named + 2 * passage.opening + 4 * bool(passage.via)
        rows.append(
            {
                "tokens": [vocabulary.start, *left, vocabulary.separator, *right, vocabulary.separator],
                "segments": [0] * (len(left) + 2) + [1] * (len(right) + 1),
                "matches": [
                    1,
                    *(1 + (t in present) for t in left),
                    1,
                    *(1 + (t in claimed) for t in right),
                    1,
                ],
                "roles": [role] * (len(left) + len(right) + 3),
            }
        )
    return rows
