"""How a service listens, whom it answers and how much it takes on."""

import re
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    IPvAnyNetwork,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
)

from veridic_core.options import Options


def _split(value: object) -> object:
    if not isinstance(value, str):
        return value
    if items := [item.strip() for item in value.split(",") if item.strip()]:
        return items
    raise ValueError("is blank")


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _sendable(key: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise ValueError("must be ASCII without spaces, to fit in a header")
    return key


def _origin(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\s]+", origin := text.lower().removesuffix("/")):
        raise ValueError("must be an origin with no path or wildcard, such as https://news.example")
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin)  # As browsers send it.


def _host_name(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+", text):
        raise ValueError("must be a host name with no scheme, port or wildcard, such as facts.example")
    return text.lower()


CommaSeparated = BeforeValidator(_split)


class ServerOptions(Options):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] | None = None
    """By default each service has its own."""
    api_key: Annotated[tuple[Annotated[SecretStr, AfterValidator(_sendable)], ...], CommaSeparated] = ()
    """Every key that is accepted. The first is the one sent to other services."""
    cors_origins: Annotated[tuple[Annotated[str, AfterValidator(_origin)], ...], CommaSeparated] = ()
    allowed_hosts: Annotated[tuple[Annotated[str, AfterValidator(_host_name)], ...], CommaSeparated] = ()
    """Public names that a server without a key answers to."""
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], CommaSeparated] = ()
    """Whose `X-Forwarded-For` is believed."""
    timeout: float = Field(default=30, gt=0, le=86_400)
    """Seconds that one claim may take, through every stage."""
    max_in_flight: PositiveInt | None = None
    """Claims accepted at once. By default a stage takes as many as four gateways can send."""
    rate_limit: PositiveInt = 500
    """Requests a second from one client of the gateway."""
    drain_seconds: NonNegativeInt = 0
    """How long to go on accepting requests after SIGTERM, while a load balancer learns of it."""
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)] = "info"
    log_format: Annotated[Literal["auto", "json", "text"], BeforeValidator(_lower)] = "auto"
    """`auto` is text on a terminal, and JSON anywhere else."""

    @property
    def own_key(self) -> str | None:
        return self.api_key[0].get_secret_value() if self.api_key else None
