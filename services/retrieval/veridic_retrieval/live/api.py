"""MediaWiki's query API, used as https://www.mediawiki.org/wiki/API:Etiquette asks."""

import asyncio
import ssl
from importlib.metadata import version
from typing import Any

import httpx

from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_retrieval.options import RetrievalOptions

WIKIPEDIA_API = "https://en.wikipedia.org/w/api.php"

_COMMON = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 10
"""A wiki that asks for a longer one is left alone for that long, and requests fail meanwhile."""
_LONGEST_QUERY = 6_000
_MOST_CONTINUATIONS = 50
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")


class _Busy(Exception):
    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.seconds = int(retry_after) if retry_after.isdecimal() else None


class Api:
    """One request at a time, with a User-Agent, `maxlag`, and a pause whenever the wiki asks for one."""

    def __init__(self, options: RetrievalOptions) -> None:
        self._url = _address(options.index or "")
        self.location = str(self._url.copy_with(userinfo=b"", query=None))
        contact = options.wiki_contact or "self-hosted fact checker"
        agent = f"Veridic/{version('veridic')} ({contact}) httpx/{httpx.__version__}"
        if options.search_ca_file and not options.search_ca_file.is_file():
            raise InvalidInputError(f"The certificate file {options.search_ca_file} does not exist.")
        self._client = httpx.AsyncClient(
            headers={"User-Agent": agent},
            timeout=options.search_timeout,
            follow_redirects=True,
            verify=ssl.create_default_context(cafile=options.search_ca_file)
            if options.search_ca_file
            else True,
        )
        self._turn = asyncio.Lock()
        self._quiet_until = 0.0

    async def aclose(self) -> None:
        await self._client.aclose()

    async def query(self, **parameters: str | int) -> dict[str, Any]:
        """The first part of a query's result."""
        return dict((await self._reply(parameters)).get("query", {}))

    async def query_all(self, **parameters: str | int) -> list[dict[str, Any]]:
        """Every part of a query's result."""
        parts = []
        onward: dict[str, str] = {}
        for _ in range(_MOST_CONTINUATIONS):
            reply = await self._reply({**parameters, **onward})
            parts.append(reply.get("query", {}))
            if not (onward := reply.get("continue", {})):
                return parts
        raise self.failure("never finished its reply")

    def failure(self, cause: str) -> UnavailableError:
        return UnavailableError(f"The wiki at {self.location} {cause}.")

    async def _reply(self, parameters: dict[str, str | int]) -> dict[str, Any]:
        clock = asyncio.get_running_loop().time
        cause = "is busy"
        async with self._turn:
            for attempt in range(_ATTEMPTS):
                if (wait := self._quiet_until - clock()) > _LONGEST_WAIT_SECONDS:
                    raise self.failure(f"{cause}, and asked for {wait:.0f} s without requests")
                await asyncio.sleep(max(wait, 0))
                try:
                    return await self._send({**_COMMON, **parameters})
                except _Busy as busy:
                    cause = str(busy)
                    self._quiet_until = clock() + (
                        0.25 * 2**attempt if busy.seconds is None else busy.seconds
                    )
        raise self.failure(cause)

    async def _send(self, parameters: dict[str, str | int]) -> dict[str, Any]:
        try:
            if len(str(httpx.QueryParams(parameters))) > _LONGEST_QUERY:
                response = await self._client.post(self._url, data=parameters)
            else:
                response = await self._client.get(self._url, params=parameters)
        except httpx.TimeoutException:
            raise self.failure("did not answer in time") from None
        except httpx.HTTPError as error:
            raise _Busy(f"cannot be reached ({str(error) or type(error).__name__})") from None
        retry_after = response.headers.get("Retry-After", "")
        if response.status_code == 429 or response.is_server_error:
            raise _Busy(f"answered HTTP {response.status_code}", retry_after)
        if not response.is_success:
            raise self.failure(f"answered HTTP {response.status_code}")
        try:
            reply = dict(response.json())
            code = reply["error"]["code"] if "error" in reply else None
        except (ValueError, TypeError, KeyError):
            raise self.failure("did not answer as an API does. The address should end in api.php") from None
        if code in _BUSY:
            raise _Busy(f"is busy ({code})", retry_after)
        if code or not reply.keys() & {
            "query",
            "batchcomplete",
        }:  # The code alone: its text may quote the claim.
            raise self.failure(f"refused the query ({code or 'no result'})")
        return reply


def _address(index: str) -> httpx.URL:
    try:
        url = httpx.URL(WIKIPEDIA_API if index == "wikipedia" else index.removeprefix("mediawiki+"))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InvalidInputError("A wiki's address looks like mediawiki+https://HOST/w/api.php.")
    return url
