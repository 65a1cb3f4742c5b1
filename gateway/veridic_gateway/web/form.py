"""The form's fields, and the request that they make."""

from dataclasses import dataclass, field
from itertools import zip_longest

from starlette.exceptions import HTTPException
from starlette.requests import Request

from veridic_core.checks import CheckRequest
from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.gateway import MAX_BODY_BYTES
from veridic_core.http.parsing import parse
from veridic_core.verdicts import VerifyRequest

MAX_FIELDS = 1_000
SMALL_FORM_BYTES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Form:
    text: str = ""
    question: str = ""
    sources: list[dict[str, str]] = field(default_factory=list)
    as_claim: bool = False
    """Whether to verify the text as it stands, and not look for claims in it."""
    key: str = field(default="", repr=False)

    def verify_request(self) -> VerifyRequest:
        return parse(VerifyRequest, {"claim": self.text, "sources": self._numbered_sources()})

    def check_request(self) -> CheckRequest:
        question = self.question.strip() or None
        return parse(
            CheckRequest, {"text": self.text, "sources": self._numbered_sources(), "question": question}
        )

    def _numbered_sources(self) -> list[dict[str, str]] | None:
        """Each keeps the number that the page gives it, even after one that was left blank."""
        numbered = enumerate(self.sources, 1)
        return [{"id": str(number), **source} for number, source in numbered if _filled(source)] or None


def _filled(source: dict[str, str]) -> bool:
    return any(value.strip() for value in source.values())


async def parse_form(request: Request, size: int) -> Form:
    # The page posts multipart. URL-encoding is slow to undo, and the key has not been seen yet.
    if size > SMALL_FORM_BYTES and not request.headers.get("content-type", "").startswith("multipart/"):
        raise TooLargeError(f"a form of over {SMALL_FORM_BYTES:,} bytes must be sent as multipart/form-data")
    try:
        posted = await request.form(max_files=0, max_fields=MAX_FIELDS, max_part_size=MAX_BODY_BYTES)
    except HTTPException as error:
        raise InvalidInputError(f"the form cannot be read: {error.detail}") from None

    def values(name: str) -> list[str]:
        # A browser sends each line break as CRLF, which would count twice against the limits.
        return [str(value).replace("\r\n", "\n") for value in posted.getlist(name)]

    pairs = zip_longest(values("source_title"), values("source_text"), fillvalue="")
    sources = [{"title": title.strip(), "text": text} for title, text in pairs]
    while sources and not _filled(sources[-1]):
        sources.pop()
    return Form(
        text="\n".join(values("text")),
        question=" ".join(values("question")),
        sources=sources,
        as_claim="as_claim" in posted,
        key="".join(values("key")).strip(),
    )
