"""The one error tree. Each kind knows its HTTP status, so it is the same in process and over HTTP."""

from typing import ClassVar


class VeridicError(Exception):
    """A failure whose message names the cause, and the fix where there is one."""

    status: ClassVar[int] = 500


class InvalidInputError(VeridicError):
    """A request, file or setting that cannot be used as it is."""

    status = 422


class TooLargeError(InvalidInputError):
    """An input past one of the stated limits."""

    status = 413


class UnauthorizedError(VeridicError):
    """A missing or wrong API key."""

    status = 401


class OverloadedError(VeridicError):
    """More work than a service accepts at once; worth retrying after `retry_after` seconds."""

    status = 429

    def __init__(self, message: str, retry_after: float = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnavailableError(VeridicError):
    """A stage, an index or a model that cannot be reached or is not ready."""

    status = 503


class DeadlineExceededError(VeridicError):
    """A request that was not answered in time."""

    status = 504
