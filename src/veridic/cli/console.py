"""The terminal. Results go to standard output, and everything else to standard error."""

import logging
import os
import warnings
from typing import Any

from rich.console import Console
from rich.text import Text

from veridic_core.display.wording import printable

_QUIET_LIBRARIES = {
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_NO_ADVISORY_WARNINGS": "1",
    "TRANSFORMERS_VERBOSITY": "error",
}


def plain(text: object, style: str = "") -> Text:
    """Text from a user or a corpus, made safe to print: never markup, and never a terminal escape."""
    return Text(printable(str(text)), style)


class _Console(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Every bare string passes through here, table cells included."""
        return plain(text, options.get("style") or "")

    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means a refuted claim."""
        self.quiet = True
        raise BrokenPipeError


out: Console = _Console(markup=False, emoji=False, highlight=False)
err: Console = _Console(markup=False, emoji=False, highlight=False, stderr=True)


def note(message: object, style: str = "") -> None:
    """One line on standard error, left unwrapped so that a command in it can be copied."""
    err.print(plain(message, style), soft_wrap=True)


def debugging() -> bool:
    """Whether the user asked for tracebacks and library warnings."""
    return os.environ.get("VERIDIC_DEBUG", "") not in ("", "0")


def quieten_libraries() -> None:
    """Silences warnings that only a library's own developers could act on."""
    if not debugging():
        warnings.simplefilter("ignore")
        for name, value in _QUIET_LIBRARIES.items():
            os.environ.setdefault(name, value)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if debugging():
            note(self.format(record), "dim")
        elif record.name.startswith("veridic"):
            warning = record.levelno >= logging.WARNING
            note(f"{'Warning: ' if warning else ''}{record.getMessage()}", "yellow" if warning else "dim")


def show_logs() -> None:
    """Shows Veridic's own warnings, and the slow steps of fetching a model, as lines on standard error."""
    logging.basicConfig(handlers=[_Notes()], format="%(name)s: %(message)s")
    logging.getLogger("veridic_models").setLevel(logging.INFO)
