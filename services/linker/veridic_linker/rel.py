"""REL (van Hulst et al., 2020), the linker that Liu et al. use: a server that picks mentions' pages."""

from collections.abc import Sequence

import httpx
from pydantic import TypeAdapter, ValidationError

from veridic_core.errors import DeadlineExceededError, UnavailableError
from veridic_core.text.names import name_key
from veridic_linker.mentions import Mention

TIMEOUT_SECONDS = 30
_ROWS = TypeAdapter(list[tuple[int, int, str, str, object, object, object]])
"""Start, length, mention and title, then confidences that are zero unless REL has a model for them."""


class Rel:
    def __init__(self, url: str) -> None:
        self._client = httpx.AsyncClient(timeout=TIMEOUT_SECONDS, trust_env=False)
        self._url = url

    async def aclose(self) -> None:
        await self._client.aclose()

    async def choose_titles(
        self, texts: Sequence[str], mentions: Sequence[Sequence[Mention]]
    ) -> list[list[Mention]]:
        """The mentions that REL knows, with their titles. It reads all the texts as one document."""
        places: dict[tuple[int, int], tuple[int, Mention]] = {}
        offset = 0
        for number, (text, found) in enumerate(zip(texts, mentions, strict=True)):
            places.update({(offset + each.start, len(each.text)): (number, each) for each in found})
            offset += len(text) + 1
        titled: list[list[Mention]] = [[] for _ in texts]
        # With no spans, REL would look for mentions itself.
        rows = await self._ask(" ".join(texts), list(places)) if places else []
        for start, length, title in rows:
            if (start, length) in places:
                number, mention = places[start, length]
                titled[number].append(mention._replace(key=name_key(title), title=title))
        return titled

    async def check(self) -> None:
        await self._ask("Paris", [(0, 5)])

    async def _ask(self, text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int, str]]:
        # REL shortens "&amp;" before it applies spans. This has the same length, and stays as it is.
        body = {"text": text.replace("&amp;", "&    "), "spans": spans}
        try:
            reply = await self._client.post(self._url, json=body)
            # Its errors come as HTTP 200, so only a body that parses is a success.
            rows = _ROWS.validate_json(reply.raise_for_status().content)
        except httpx.ReadTimeout:
            raise DeadlineExceededError("The REL server did not answer in time.") from None
        except httpx.HTTPError as error:
            cause = type(error).__name__
            raise UnavailableError(f"Cannot use the REL server at VERIDIC_REL_URL ({cause}).") from error
        except ValidationError:
            raise UnavailableError("The REL server at VERIDIC_REL_URL answered with an error.") from None
        return [(start, length, title.replace("_", " ")) for start, length, _, title, *_ in rows]
