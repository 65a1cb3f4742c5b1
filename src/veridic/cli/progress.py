"""Progress on standard error: a bar on a terminal, and an occasional plain line in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from veridic.cli.console import err, note, plain

if TYPE_CHECKING:
    from rich.progress import Progress

LOG_EVERY_SECONDS = 10


class Bar:
    """How far a job has come. It may be moved from any thread, and as often as once a row."""

    def __init__(self, display: "Progress", description: str, total: float | None, unit: str) -> None:
        self._display = display
        self._description = plain(description).plain
        self._total = total
        self._unit = unit
        self._completed = 0.0
        self._task = display.add_task(self._description, total=total, count="")
        self._interval = 0.1 if err.is_terminal else LOG_EVERY_SECONDS
        self._shown = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        self.update(self._completed + amount)

    def update(self, completed: float, total: float | None = None) -> None:
        self._completed = completed
        self._total = total or self._total
        if time.monotonic() - self._shown >= self._interval:
            self._show()

    def _show(self) -> None:
        self._shown = time.monotonic()
        scale, unit = (1e6, "MB") if self._unit == "bytes" else (1, self._unit)
        of_total = f" of {self._total / scale:,.0f}" if self._total else ""
        count = f"{self._completed / scale:,.0f}{of_total} {unit}".strip()
        if err.is_terminal:
            self._display.update(self._task, completed=self._completed, total=self._total, count=count)
        else:
            note(f"{self._description}: {count}")


@contextmanager
def progress(description: str, *, total: float | None = None, unit: str = "") -> Iterator[Bar]:
    """A bar that goes when the job ends. `unit` is a plural noun, and "bytes" are shown as megabytes."""
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    display = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}", markup=False),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=err,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,  # Or each frame of the model hub's own bar would become a line.
        disable=not err.is_terminal,
    )
    with display:
        yield Bar(display, description, total, unit)


@contextmanager
def spinner(description: str) -> Iterator[None]:
    """Shows, on a terminal, that a step of unknown length is under way."""
    if not err.is_terminal:
        yield
        return
    with err.status(plain(description, "dim")):
        yield
