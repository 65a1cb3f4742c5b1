"""Options that several commands share. None means not given, so the environment or the default applies."""

from pathlib import Path
from typing import Annotated

import typer

from veridic_core import verdicts

Index = Annotated[
    str | None,
    typer.Option(
        "--index",
        metavar="INDEX",
        help="A folder, elasticsearch+URL, opensearch+URL, mediawiki+URL or 'wikipedia' (VERIDIC_INDEX).",
    ),
]
Preset = Annotated[
    verdicts.Preset | None,
    typer.Option("--preset", case_sensitive=False, help="Which system runs (VERIDIC_PRESET)."),
]
Url = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="Ask this running gateway, with VERIDIC_API_KEY if it is set."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Sources = Annotated[
    list[Path] | None,
    typer.Option("--source", metavar="FILE", help="Check against this document, not the index. Repeatable."),
]
