"""What an index says about itself."""

import secrets
from collections.abc import Iterable

from pydantic import Field, ValidationError

from veridic_core.errors import UnavailableError
from veridic_core.pages import Corpus, Record

FORMAT = 1
_NAMES_SHOWN = 3


class Part(Record):
    """One of the corpora that were added to an index."""

    name: str
    as_of: str | None = None
    licence: str | None = None


class _Versioned(Record):
    format: int


class Manifest(_Versioned):
    generation: str = Field(pattern="^[0-9a-f]{16}$")
    """New on every write."""
    written: str
    """When, in ISO 8601."""
    pages: int
    parts: tuple[Part, ...]
    demo: bool = False

    @property
    def corpus(self) -> Corpus:
        names = [part.name for part in self.parts]
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        return Corpus(
            name=" + ".join(names[:_NAMES_SHOWN]) + more,
            pages=self.pages,
            as_of=_listed(part.as_of for part in self.parts),
            licence=_listed(part.licence for part in self.parts),
            demo=self.demo,
        )


def new_generation() -> str:
    return secrets.token_hex(8)


def parse_manifest(text: str | bytes, location: str) -> Manifest:
    try:
        if (found := _Versioned.model_validate_json(text).format) == FORMAT:
            return Manifest.model_validate_json(text)
        problem = f"has format {found}, and this version of Veridic reads format {FORMAT}"
    except ValidationError:
        problem = "has a damaged manifest"
    raise UnavailableError(
        f"The index at {location} {problem}. Build it again with `veridic index --rebuild`."
    )


def _listed(values: Iterable[str | None]) -> str | None:
    return ", ".join(dict.fromkeys(filter(None, values))) or None
