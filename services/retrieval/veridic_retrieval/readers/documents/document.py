"""A document as Markdown, and the page that it becomes."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from veridic_core.files import plain_name
from veridic_core.pages import Page
from veridic_core.text.sentences import page_from_text

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=^\d{3})[.)]|(?<=^\d{4})[.)]")
_OPENING_TITLE = re.compile(
    r"""\s*(?:
        ---\n (?:[^\n]*\n){0,50}? title:[ \t]* ["']? (?P<front>[^\n]{1,200}?) ["']? [ \t]*\n
      | (?:---\n (?:[^\n]*\n){0,50}? ---\s+)? \#[ \t]+ (?P<marked>[^\n]{1,200}) (?:\n|$)
      | (?P<underlined>[^\n]{1,200}) \n ={3,}
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Document:
    text: str
    title: str = ""
    """The title that the file declares outside its text."""
    verbatim: bool = False
    """Whether `text` is the file's own, so that offsets into it mean something to the user."""
    page_starts: tuple[int, ...] = ()
    """Where in `text` each page of a PDF begins."""
    omission: str | None = None
    """What could not be read, as a sentence."""

    def titled(self, name: str) -> str:
        """Its opening heading, or else its declared title, or else its file's name."""
        opening = "\n".join(self.text[:10_000].splitlines())
        if (found := _OPENING_TITLE.match(opening)) and found.lastgroup:
            heading = page_from_text("", "", f"# {found[found.lastgroup]}").sentences
            if heading:
                return heading[0].text
        return " ".join((self.title or re.sub(r"_|(?<!\d)-|-(?!\d)", " ", plain_name(name).stem)).split())

    def page(self, id: str, name: str, url: str) -> Page:
        page = page_from_text(id, self.titled(name), self.text, url)
        if self.verbatim:
            return page
        sentences = [
            sentence.model_copy(update={"span": None, "fragment": self._fragment(sentence.span)})
            for sentence in page.sentences
        ]
        return page.model_copy(update={"sentences": tuple(sentences)})

    def _fragment(self, span: tuple[int, int] | None) -> str:
        return f"page={bisect_right(self.page_starts, span[0])}" if self.page_starts and span else ""


def escaped(line: str) -> str:
    """A line of plain text as Markdown that reads the same."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(line.replace("\xad", "").split()))
