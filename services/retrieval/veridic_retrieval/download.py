"""Downloads the FEVER dump, carrying on from wherever an earlier attempt stopped."""

import hashlib
import re
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from veridic_core.errors import InvalidInputError, UnavailableError

_ATTEMPTS = 4
"""In a row that bring no new bytes."""
_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")

Progress = Callable[[int, int | None], None]
"""Takes the bytes so far, and the whole size if the server gave it."""


def download_zip(url: str, folder: Path, progress: Progress, *, pause: float = 0.5) -> Path:
    """The zip at `url`, kept under `folder`. It has its final name only once it is whole."""
    target = folder / hashlib.sha256(url.encode()).hexdigest()[:12] / "wiki-pages.zip"
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(target.with_suffix(".lock"), timeout=0):
            if not target.exists():
                _complete(url, target, progress, pause)
    except Timeout:
        raise UnavailableError(f"Another process is downloading to {target.parent}.") from None
    return target


def _complete(url: str, target: Path, progress: Progress, pause: float) -> None:
    part, version = target.with_suffix(".part"), target.with_suffix(".version")
    part.touch()
    failures, furthest = 0, part.stat().st_size
    with httpx.Client(follow_redirects=True, timeout=60, headers={"Accept-Encoding": "identity"}) as client:
        while cause := _attempt(client, url, part, version, progress):
            failures = 1 if part.stat().st_size > furthest else failures + 1
            furthest = max(furthest, part.stat().st_size)
            if failures == _ATTEMPTS:
                raise UnavailableError(f"Cannot download {url}: {cause}. Run the command again to resume.")
            time.sleep(pause * 2 ** (failures - 1))
    version.unlink(missing_ok=True)
    if not zipfile.is_zipfile(part):
        part.unlink()
        raise UnavailableError(f"{url} did not give a whole zip file. Check the address, and try again.")
    part.replace(target)


def _attempt(client: httpx.Client, url: str, part: Path, version: Path, progress: Progress) -> str | None:
    """None once the file is whole; otherwise why another attempt is needed."""
    done = part.stat().st_size
    headers = {"Range": f"bytes={done}-"} if done else {}
    if done and version.exists() and (validator := version.read_text()):
        headers["If-Range"] = validator  # If the file has changed, the server sends all of it.
    try:
        with client.stream("GET", url, headers=headers) as response:
            return _receive(response, url, part, version, progress)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise InvalidInputError(f"{url!r} is not an http or https address.") from None
    except httpx.HTTPError as error:
        return str(error).rstrip(".") or type(error).__name__


def _receive(response: httpx.Response, url: str, part: Path, version: Path, progress: Progress) -> str | None:
    status, headers, done = response.status_code, response.headers, part.stat().st_size
    served = _CONTENT_RANGE.fullmatch(headers.get("Content-Range", ""))
    if status == 416 and headers.get("Content-Range") == f"bytes */{done}":
        return None
    if status == 416 or (status == 206 and not (served and int(served[1]) == done)):
        part.write_bytes(b"")
        return "the server would not resume"
    if status == 429 or status >= 500:
        return f"HTTP {status}"
    if status not in (200, 206):
        raise UnavailableError(f"Cannot download {url}: HTTP {status}. VERIDIC_FEVER_URL sets the address.")
    resumed = served if status == 206 else None
    total = int(resumed[2]) if resumed else int(headers.get("Content-Length", 0)) or None
    with part.open("ab" if resumed else "wb") as file:
        if not resumed:
            tag = headers.get("ETag", "W/")  # A weak one cannot vouch for a range.
            version.write_text(headers.get("Last-Modified", "") if tag.startswith("W/") else tag)
        for chunk in response.iter_raw():
            file.write(chunk)
            progress(file.tell(), total)
        return "the connection closed early" if total and file.tell() < total else None
