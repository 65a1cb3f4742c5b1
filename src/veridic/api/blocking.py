"""`Veridic` and `Client`."""

from collections.abc import Iterable
from os import PathLike
from typing import Self

from veridic.api.arguments import ClaimLike, SourcesLike, check_request, verify_request, verify_requests
from veridic.api.gateways import RETRY_SECONDS, local_gateway, remote_gateway
from veridic.api.jobs import ask, ask_in_batches, be_open
from veridic.api.session import Job, Opener, ResultT, Session
from veridic_core.checks import CheckReply
from veridic_core.gateway import CHECK, VERIFY
from veridic_core.verdicts import Preset, Verdict


class Checker:
    """What `Veridic` and `Client` both do. One may be shared between threads.

    `sources` replace the index for one call. Each is a text, a `pathlib.Path` to a document, a `Source`,
    or a dict with `text` and optionally `id` and `title`. Every failure is a `VeridicError`.
    """

    def __init__(self, opener: Opener) -> None:
        self._session = Session(opener)
        try:
            self._run(be_open)
        except BaseException:
            self._session.close()
            raise

    def verify(self, claim: str, sources: SourcesLike = None) -> Verdict:
        """The verdict on one claim."""
        return self._run(ask(VERIFY, verify_request(claim, sources)))

    def verify_many(self, claims: Iterable[ClaimLike], sources: SourcesLike = None) -> list[Verdict]:
        """A verdict for each claim, in order. A claim may be a dict with `claim` and its own `sources`."""
        return self._run(ask_in_batches(verify_requests(claims, sources)))

    def check(self, text: str, sources: SourcesLike = None, *, question: str | None = None) -> CheckReply:
        """A verdict for each claim in a text. `question` gives a short answer its meaning."""
        return self._run(ask(CHECK, check_request(text, sources, question)))

    def close(self) -> None:
        """Frees the models or the connections now. Otherwise they go when this object does."""
        if closing := self._session.close():
            closing.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    def _run(self, job: Job[ResultT]) -> ResultT:
        future = self._session.submit(job)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C, or a notebook's stop button, the work stops too.


class Veridic(Checker):
    """Veridic in this process. Making one loads the models, so keep it.

    `index` is a folder, a search server's address, or "wikipedia". Any other setting is a keyword,
    such as `device="cpu"`. What is not given comes from the `VERIDIC_` variables.
    """

    def __init__(
        self,
        index: str | PathLike[str] | None = None,
        *,
        preset: Preset | str | None = None,
        **settings: object,
    ) -> None:
        super().__init__(local_gateway(index, preset=preset, **settings))


class Client(Checker):
    """Veridic over HTTP, at the gateway at `url`.

    `api_key` is by default `VERIDIC_API_KEY`. `timeout` is the seconds that one request may take, and
    by default suits its size. A busy gateway is asked again when it says to, for up to `retry_for` seconds.
    """

    def __init__(
        self,
        url: str,
        *,
        api_key: str | None = None,
        timeout: float | None = None,
        retry_for: float = RETRY_SECONDS,
    ) -> None:
        super().__init__(remote_gateway(url, api_key, timeout, retry_for))
