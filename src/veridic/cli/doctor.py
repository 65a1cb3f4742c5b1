"""`veridic doctor`."""

import asyncio
import json

import typer

from veridic.cli import options
from veridic.cli.asking import refuse_with_url
from veridic.cli.console import out, plain
from veridic.cli.exits import ExitCode
from veridic.cli.progress import spinner

_STYLES = {"ok": "green", "note": "yellow", "fail": "bold red"}


def doctor(
    as_json: options.Json = False,
    index: options.Index = None,
    preset: options.Preset = None,
    url: options.Url = None,
) -> None:
    """Find what is wrong, and say how to fix it.

    It examines the models, the index, the device and each service.
    """
    from veridic.cli.diagnosis import Finding, examine_gateway, examine_installation
    from veridic.settings import load_settings

    refuse_with_url(url, index, preset)
    settings = load_settings(index=index, preset=preset)

    async def examine() -> list[Finding]:
        examination = examine_installation(settings) if url is None else examine_gateway(url)
        return [finding async for finding in examination]

    with spinner("Examining"):
        findings = asyncio.run(examine())
    if as_json:
        typer.echo(json.dumps([finding._asdict() for finding in findings]))
    else:
        for subject, state, detail, fix in findings:
            out.print(plain(f"{state:<5}", _STYLES[state]), f"{subject:<13}{detail}", soft_wrap=True)
            if fix:
                out.print(f"{'':<19}{fix}", soft_wrap=True)
    if any(finding.state == "fail" for finding in findings):
        raise typer.Exit(ExitCode.FOUND_PROBLEMS)
