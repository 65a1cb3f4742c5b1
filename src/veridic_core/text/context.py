"""The short text that a model needs in order to read a sentence away from its page."""

from veridic_core.pages import Page
from veridic_core.text.names import base_title, words
from veridic_core.text.subjects import points_back

_LONGEST_ANTECEDENT = 200


def contexts(page: Page) -> list[str]:
    """For each sentence its heading and, if it opens with "It" or the like, the sentence behind that.

    Models are shown the title anyway, so a sentence that goes on about the page's subject needs none.
    """
    title = set(words(base_title(page.title)))
    found = []
    heading = antecedent = ""
    needed: str | None = ""
    for position, sentence in enumerate(page.sentences):
        if position and sentence.line != page.sentences[position - 1].line + 1:
            needed = ""
        if not sentence.heading.startswith(heading) or (sentence.heading and not heading):
            needed = ""
        heading = sentence.heading
        if not points_back(sentence.text):
            antecedent, needed = sentence.text, None
            found.append(heading)
            continue
        if needed is None:
            needed = "" if _opens_with(antecedent, title) else _shortened(antecedent)
        found.append(f"{heading}: {needed}" if heading and needed else heading or needed)
    return found


def _opens_with(sentence: str, title: set[str]) -> bool:
    opening = words(sentence[:80])[: len(title) + 3]
    return bool(title) and 2 * len(title.intersection(opening)) >= len(title)


def _shortened(sentence: str) -> str:
    if len(sentence) <= _LONGEST_ANTECEDENT:
        return sentence
    return sentence[:_LONGEST_ANTECEDENT].rsplit(" ", 1)[0] + " …"
