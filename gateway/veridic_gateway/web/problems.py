"""Each error, in words for someone who is looking at the form."""

import math
from typing import NamedTuple

from veridic_core.errors import OverloadedError, VeridicError

_UNAVAILABLE = (
    "Veridic can't answer right now",
    "This says nothing about the claim. Try again, or ask whoever runs this server to try “veridic doctor”.",
)
_WORDS = {
    401: ("That API key wasn't accepted", "Enter the key that you were given by whoever runs this server."),
    403: ("That request came from another site", "Use the form on this page."),
    413: ("That's too much at once", "Check it in parts, or have long sources added with “veridic index”."),
    422: ("That can't be checked as it is", "Change it above, and check again."),
    429: ("Veridic is busy", "Nothing was checked."),
    504: ("That took too long", "This says nothing about the claim. Try again, or try a shorter text."),
}


class Problem(NamedTuple):
    title: str
    cause: str
    advice: str

    @classmethod
    def of(cls, error: VeridicError) -> "Problem":
        title, advice = _WORDS.get(error.status, _UNAVAILABLE)
        if isinstance(error, OverloadedError):
            advice += f" Try again in {math.ceil(error.retry_after)} s."
        # The API's own message is about a header, which the form doesn't have.
        cause = "this server needs a valid key" if error.status == 401 else str(error).rstrip(".")
        return cls(title, f"{cause[:1].upper()}{cause[1:]}.", advice)
