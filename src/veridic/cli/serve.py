"""`veridic serve`."""

from typing import Annotated, Literal

import typer

from veridic.cli.options import Index, Preset


def serve(
    service: Annotated[
        Literal["gateway", "retrieval", "ranker", "linker", "verifier"],
        typer.Argument(help="The gateway also runs each stage that has no VERIDIC_<STAGE>_URL."),
    ] = "gateway",
    host: Annotated[
        str | None, typer.Option(help="The address to listen on (VERIDIC_HOST; by default 127.0.0.1).")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="By default 8000, and 8001 to 8004 for the stages (VERIDIC_PORT).")
    ] = None,
    index: Index = None,
    preset: Preset = None,
) -> None:
    """Serve the HTTP API and the web page, or one stage of the fleet."""
    from veridic.serving import serve_gateway, serve_stage
    from veridic.settings import load_settings

    settings = load_settings(host=host, port=port, index=index, preset=preset)
    if service == "gateway":
        serve_gateway(settings)
    else:
        serve_stage(settings, service)
