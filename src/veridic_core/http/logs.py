"""One line for each event, with the id that a request keeps across hops."""

import json
import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from veridic_core.http.options import ServerOptions

REQUEST_ID_HEADER = "X-Request-ID"

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def _details(record: logging.LogRecord) -> dict[str, object]:
    details: dict[str, object] = {"request_id": request_id.get(), **getattr(record, "details", {})}
    if record.exc_info and record.exc_info[0]:
        # The kind and the place, but not the message: a library's may quote the claim.
        details["exception"] = record.exc_info[0].__name__
        frames = traceback.extract_tb(record.exc_info[2])
        details["stack"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    return {name: value for name, value in details.items() if value is not None}


class _JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
        }
        return json.dumps(line | _details(record))


class _TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        details = (f"{name}={json.dumps(value)}" for name, value in _details(record).items())
        return " ".join([self.formatTime(record, "%H:%M:%S"), record.getMessage(), *details])


def start_logging(service: str, options: ServerOptions) -> None:
    as_text = options.log_format == "text" or (options.log_format == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_TextLines() if as_text else _JsonLines(service))
    # Only our own loggers are let through: HTTP clients log URLs, and a live wiki's URLs hold the claim.
    handler.addFilter(lambda record: record.name.startswith("veridic") or record.levelno >= logging.ERROR)
    logging.basicConfig(level=options.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for client in ("httpx", "httpcore"):  # Spares each hop a record that the filter would drop.
        logging.getLogger(client).setLevel(logging.ERROR)
