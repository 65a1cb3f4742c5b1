"""The entry point. It imports only the command that was named, so that each starts quickly."""

import io
import os
import sys
import threading
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from veridic.cli.console import quieten_libraries, show_logs
from veridic.cli.exits import ExitCode, failures_as_exit_codes

COMMANDS = {
    "verify": "verify:verify",
    "check": "check:check",
    "serve": "serve:serve",
    "index": "index:index",
    "describe": "index:describe",
    "remove": "index:remove",
    "evaluate": "evaluate:evaluate",
    "calibrate": "calibrate:calibrate",
    "doctor": "doctor:doctor",
    "train": "train:app",
    "models": "models:app",
}


class _Group(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with failures_as_exit_codes():
            return super().invoke(ctx)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"veridic {version('veridic')}")
        raise typer.Exit


def _veridic(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Check claims against Wikipedia or your own documents, and see the sentences that decide them."""
    quieten_libraries()
    if context.invoked_subcommand != "serve":  # A server writes its own logs.
        show_logs()


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="veridic",
        cls=_Group,
        callback=_veridic,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        epilog='Try: veridic verify "The Eiffel Tower is in Rome."',
    )
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        command = getattr(import_module(f"veridic.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A legacy code page can't show every name in a corpus.
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        build_app(named or COMMANDS)(prog_name="veridic")
    except SystemExit as ending:
        # A download on another thread can't be cancelled, and Python would wait for it to end.
        if ending.code == ExitCode.INTERRUPTED and threading.active_count() > 1:
            sys.stdout.flush()
            os._exit(ExitCode.INTERRUPTED)
        raise
