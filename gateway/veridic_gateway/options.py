"""The gateway's options."""

from veridic_core.http.options import ServerOptions


class GatewayOptions(ServerOptions):
    second_hop: bool = True
    """Whether the sentences of linked entities are ranked too."""
