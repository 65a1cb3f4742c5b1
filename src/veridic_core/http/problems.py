"""The error tree as RFC 9457 problem documents."""

from http import HTTPStatus

from veridic_core.errors import (
    DeadlineExceededError,
    InvalidInputError,
    OverloadedError,
    TooLargeError,
    UnauthorizedError,
    UnavailableError,
    VeridicError,
)
from veridic_core.pages import Record

PROBLEM_TYPE = "application/problem+json"


class ForbiddenError(UnauthorizedError):
    """A request that another site made through a browser."""

    status = 403


class SlowBodyError(DeadlineExceededError):
    """A body that took too long to arrive, which is no outage of the server's."""

    status = 408


KINDS: dict[int, type[VeridicError]] = {
    kind.status: kind
    for kind in (
        UnauthorizedError,
        ForbiddenError,
        TooLargeError,
        InvalidInputError,
        OverloadedError,
        VeridicError,
        UnavailableError,
        DeadlineExceededError,
    )
}


class Problem(Record):
    """An RFC 9457 problem document. A failure is never answered with a verdict."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """The cause, and the fix where there is one."""
    request_id: str | None = None
    """Finds this request in every service's log."""

    @classmethod
    def of(cls, status: int, detail: str, request_id: str | None) -> "Problem":
        return cls(title=HTTPStatus(status).phrase, status=status, detail=detail, request_id=request_id)
