"""`veridic models`."""

import typer

from veridic.cli import options
from veridic.cli.console import note

app = typer.Typer(help="Manage the models.", no_args_is_help=True)


@app.command()
def fetch(preset: options.Preset = None) -> None:
    """Download and export the models now, so that Veridic then starts with no internet."""
    import asyncio

    from veridic.settings import load_settings
    from veridic.wiring import open_stage
    from veridic_core.contracts import STATUS, ServiceName, StatusRequest

    settings = load_settings(preset=preset)

    async def load(name: ServiceName) -> None:
        async with open_stage(settings, name) as service:
            note(f"The {name} is ready: {(await service[STATUS](StatusRequest())).model}")

    asyncio.run(load("ranker"))
    asyncio.run(load("verifier"))
