"""Requests to Elasticsearch or OpenSearch through each one's own client, with one set of errors."""

import base64
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic_core import to_json

from veridic_core.errors import DeadlineExceededError, InvalidInputError, UnavailableError
from veridic_retrieval.options import RetrievalOptions

Json = dict[str, Any]
_Send = Callable[[str, str, Mapping[str, str], bytes | None, dict[str, str], float], Json]

_INDEX_NAME = re.compile("[a-z0-9][a-z0-9._-]{0,199}")


class RefusedError(UnavailableError):
    """The server's own error, for a request or for one item of it."""

    def __init__(self, location: str, code: int, error: object) -> None:
        # Only the kind is shown: a reason may quote a claim's words, or the credentials.
        self.kind = str(error.get("type", "error")) if isinstance(error, dict) else "error"
        self.code = code
        advice = " Check its credentials." if code in (401, 403) else ""
        super().__init__(f"The search server at {location} answered {code} ({self.kind}).{advice}")


class ServerClient:
    def __init__(self, options: RetrievalOptions) -> None:
        self.kind, _, address = (options.index or "").partition("+")
        self._url, self.name, user, password = _parse(address, self.kind)
        self.location = f"{self.kind}+{self._url}/{self.name}"
        self._timeout = options.search_timeout
        self._headers = {"accept": "application/json"} | _authorization(options, user, password)
        certificates = options.search_ca_file
        if certificates and not certificates.is_file():
            raise InvalidInputError(f"The search server's certificate file {certificates} does not exist.")
        trusted = {"ca_certs": str(certificates)} if certificates and self._url.startswith("https") else {}
        connect = self._elasticsearch if self.kind == "elasticsearch" else self._opensearch
        self._send, self.close = connect(trusted)

    def request(
        self, method: str, path: str, body: Json | bytes | None = None, *, wait: float = 0, **params: str
    ) -> Json:
        """`body` is one document or ready-made JSON Lines; `wait` allows longer than a query gets."""
        media_type = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        encoded = to_json(body) if isinstance(body, dict) else body
        headers = self._headers | {"content-type": media_type}
        reply = self._send(method, path, params, encoded, headers, max(wait, self._timeout))
        if not isinstance(reply, dict):
            raise self._unreachable("what answered is not a search server")
        return reply

    def _elasticsearch(self, trusted: Json) -> tuple[_Send, Callable[[], None]]:
        import elasticsearch

        client = elasticsearch.Elasticsearch(self._url, max_retries=0, **trusted)

        def send(
            method: str, path: str, params: Mapping[str, str], body: bytes | None, headers: Json, wait: float
        ) -> Json:
            try:
                request = client.options(request_timeout=wait).perform_request
                reply: Json = request(method, path, params=params, headers=headers, body=body).body
            except elasticsearch.ConnectionTimeout:
                raise self._timed_out(wait) from None
            except elasticsearch.UnsupportedProductError:
                raise self._unreachable("it is not Elasticsearch; for OpenSearch use opensearch+") from None
            except elasticsearch.ApiError as error:
                raise self._refused(error.status_code, error.body) from None
            except elasticsearch.TransportError as error:
                raise self._unreachable(type(error).__name__) from None
            return reply

        return send, client.close

    def _opensearch(self, trusted: Json) -> tuple[_Send, Callable[[], None]]:
        import opensearchpy

        client = opensearchpy.OpenSearch(self._url, max_retries=0, pool_maxsize=10, **trusted)

        def send(
            method: str, path: str, params: Mapping[str, str], body: bytes | None, headers: Json, wait: float
        ) -> Json:
            try:
                reply: Json = client.transport.perform_request(method, path, params, body, wait, (), headers)
            except opensearchpy.ConnectionTimeout:
                raise self._timed_out(wait) from None
            except (opensearchpy.ConnectionError, opensearchpy.SerializationError) as error:
                raise self._unreachable(type(error).__name__) from None
            except opensearchpy.TransportError as error:
                raise self._refused(int(error.status_code), error.info) from None
            return reply

        return send, client.close

    def _refused(self, code: int, body: object) -> RefusedError:
        return RefusedError(self.location, code, body.get("error") if isinstance(body, dict) else None)

    def _unreachable(self, cause: str) -> UnavailableError:
        return UnavailableError(f"Cannot reach the search server at {self.location} ({cause}).")

    def _timed_out(self, seconds: float) -> DeadlineExceededError:
        return DeadlineExceededError(f"The search server at {self.location} did not answer in {seconds:g} s.")


def _parse(address: str, kind: str) -> tuple[str, str, str | None, str | None]:
    """The server's URL without credentials, the index's name, the user and the password."""
    malformed = InvalidInputError(  # The address is never quoted: it may hold a password.
        f"Give the index as {kind}+http://HOST:9200/NAME, or with https. NAME takes lower-case letters, "
        "digits, '.', '_' and '-'. Percent-encode any symbols in a password."
    )
    try:
        parts = urlsplit(address)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise malformed from None
    prefix, _, name = parts.path.rstrip("/").rpartition("/")
    stray = parts.query or parts.fragment or "@" in prefix
    if (
        stray
        or parts.scheme not in ("http", "https")
        or not parts.hostname
        or not _INDEX_NAME.fullmatch(name)
    ):
        raise malformed
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    user, password = (part and unquote(part) for part in (parts.username, parts.password))
    return f"{parts.scheme}://{host}:{port}{prefix}", name, user, password


def _authorization(options: RetrievalOptions, user: str | None, password: str | None) -> dict[str, str]:
    if options.search_api_key:
        if not re.fullmatch("[!-~]+", key := options.search_api_key.get_secret_value().strip()):
            raise InvalidInputError("The search server's API key must be its encoded form, on one line.")
        return {"authorization": f"ApiKey {key}"}
    password = password or (options.search_password.get_secret_value() if options.search_password else None)
    if user := user or options.search_username:
        return {"authorization": "Basic " + base64.b64encode(f"{user}:{password or ''}".encode()).decode()}
    if password:
        raise InvalidInputError("The search server's password needs a user name to go with it.")
    return {}
