"""Who may ask: bearer keys, and without them, nobody on another site."""

import hmac
from hashlib import sha256
from ipaddress import ip_address

from starlette.requests import Request

from veridic_core.errors import UnauthorizedError
from veridic_core.http.options import ServerOptions
from veridic_core.http.problems import ForbiddenError

# Nobody can register a name under these, so no page on the web is served from one.
_PRIVATE_SUFFIXES = (".localhost", ".local", ".svc", ".internal")


def _digest(key: str) -> bytes:
    """Keys are compared as digests, so that the time taken does not give away their length."""
    return sha256(key.encode(errors="replace")).digest()


def _bearer(request: Request) -> str:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key if scheme.lower() == "bearer" else ""


def _is_private(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_SUFFIXES)
    return True


class Access:
    def __init__(self, options: ServerOptions) -> None:
        self._keys = [_digest(key.get_secret_value()) for key in options.api_key]
        self._origins = options.cors_origins
        self._hosts = options.allowed_hosts

    @property
    def needs_key(self) -> bool:
        return bool(self._keys)

    def identify(self, request: Request, key: str | None = None) -> int | None:
        """Which key the request holds, in its header or as `key`; None if the server has no keys."""
        if not self._keys:
            self.refuse_other_sites(request)
            return None
        if not (given := (key or _bearer(request)).strip()):
            raise UnauthorizedError("this server needs an API key, sent as 'Authorization: Bearer KEY'")
        matches = [hmac.compare_digest(_digest(given), known) for known in self._keys]
        if not any(matches):
            raise UnauthorizedError("the API key is wrong")
        return matches.index(True)

    def refuse_other_sites(self, request: Request) -> None:
        """Without a key, any page that the user visits could reach a server on their machine: by posting
        a form to it, or by pointing the page's own name at its address (DNS rebinding).
        """
        if self._keys:
            return
        authority = request.headers.get("host", "").lower()
        host = (authority[1:].partition("]") if authority.startswith("[") else authority.partition(":"))[0]
        if not _is_private(host := host.removesuffix(".")) and host not in self._hosts:
            raise ForbiddenError(
                f"a server without an API key does not answer to the name {host!r:.100}: "
                "list it in VERIDIC_ALLOWED_HOSTS, or set VERIDIC_API_KEY"
            )
        origin = request.headers.get("origin", "").lower()
        if not origin or origin in self._origins or request.headers.get("sec-fetch-site") == "same-origin":
            return
        if origin.partition("://")[2] != authority:
            raise ForbiddenError(f"the origin {origin!r:.100} is not listed in VERIDIC_CORS_ORIGINS")
