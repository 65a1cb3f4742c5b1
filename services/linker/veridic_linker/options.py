"""How mentions are found and linked, and where lead sections are cached."""

from typing import Literal

from pydantic import Field, HttpUrl, PositiveFloat, PositiveInt

from veridic_core.options import Options


class LinkerOptions(Options):
    recogniser: Literal["builtin", "flair"] = "builtin"
    """What finds mentions. Flair needs an environment of its own."""
    flair_model: str = "flair/ner-english-fast"
    """A tagger's name on the model hub, or its file. It is a pickle, so name only one that you trust."""
    rel_url: HttpUrl | None = None
    """A REL server, to choose each mention's page in place of the built-in rules."""
    redis_url: str | None = Field(default=None, pattern="^(rediss?|unix)://", repr=False)
    """Moves the cache of lead sections from memory to Redis."""
    redis_timeout: PositiveFloat = 0.1
    """Seconds to wait for Redis before going on without it."""
    lead_cache_seconds: PositiveInt = 3600
    """How long a lead section stays cached."""
    lead_cache_megabytes: PositiveInt = 64
    """About how much memory the cache takes when it is not in Redis."""
