"""Exit codes, and the one line that each failure becomes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import typer

from veridic.cli.console import debugging, note
from veridic_core.errors import InvalidInputError, UnauthorizedError, VeridicError


class ExitCode(IntEnum):
    FOUND_PROBLEMS = 1
    """The command ran, and what it examined failed: a refuted claim, a bad row, a broken install."""
    BAD_INPUT = 2
    UNAVAILABLE = 3
    UNAUTHORIZED = 4
    BUG = 70
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def _explain(error: Exception) -> tuple[ExitCode, str]:
    match error:
        case InvalidInputError():
            return ExitCode.BAD_INPUT, str(error)
        case UnauthorizedError():
            return ExitCode.UNAUTHORIZED, str(error)
        case VeridicError() | OSError():
            return ExitCode.UNAVAILABLE, str(error)
        case ExceptionGroup():
            return _explain(error.exceptions[0])
    fix = "This is a bug in Veridic; set VERIDIC_DEBUG=1 to see the traceback."
    return ExitCode.BUG, f"{type(error).__name__}: {error}. {fix}"


@contextmanager
def failures_as_exit_codes() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except KeyboardInterrupt:
        note("Interrupted.")
        raise typer.Exit(ExitCode.INTERRUPTED) from None
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(ExitCode.CLOSED_PIPE) from None
    except (typer.TyperException, typer.Exit, typer.Abort):
        raise
    except Exception as error:
        if debugging():
            sys.__excepthook__(type(error), error, error.__traceback__)
        code, message = _explain(error)
        note(f"Error: {' '.join(message.splitlines())}", "red")
        raise typer.Exit(code) from None
