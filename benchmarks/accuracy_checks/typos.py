"""A seeded typo in a claim's subject."""

import re
from random import Random

from veridic.evaluation.cases import Case


def with_typo(case: Case) -> str:
    """Drops, doubles or swaps an inner letter of the first word of a gold title, or else of a name."""
    words = list(re.finditer(r"[^\W\d_]{4,}", case.claim))
    if not words:
        return case.claim
    titled = {word for page in case.gold_pages for word in page.split("_")}
    word = min(words, key=lambda word: (word[0] not in titled, not word[0][0].isupper()))
    random, text = Random(case.claim), case.claim
    at = random.randrange(word.start() + 1, word.end() - 2)
    first, second = text[at : at + 2]
    slips = [slip for slip in (second, first + first + second, second + first) if slip != first + second]
    return text[:at] + random.choice(slips) + text[at + 2 :]
