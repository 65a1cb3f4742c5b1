"""Real servers as child processes on loopback, to start, signal and start again."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import httpx
import psutil

_OPENSEARCH = Path(__file__).parents[1] / "scripts" / "opensearch"
_FIRST_START_SECONDS = 900  # It may have to download and export the models.


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return port


class Process:
    """A server that is started on entry and killed on exit. Its output goes to `log`."""

    def __init__(self, command: Sequence[str], log: Path, variables: Mapping[str, str] | None = None) -> None:
        self.log = log
        self._command = command
        self.variables = {**os.environ, **(variables or {})}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(self._command, env=self.variables, stdout=log, stderr=log)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()

    def send_signal(self, number: int) -> None:
        self.child.send_signal(number)


class Redis(Process):
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        command = [
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            str(port),
            "--save",
            "",
            "--dir",
            str(folder),
        ]
        super().__init__(command, folder / "redis.log")


class OpenSearch(Process):
    """The script starts it in the background, so it is known by its pid and is not our child."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"opensearch+http://127.0.0.1:{port}/drill"
        self._home = folder / "opensearch"
        folder.chmod(0o711)  # Under root it runs as nobody.
        super().__init__([str(_OPENSEARCH), "start", str(port), str(self._home)], folder / "opensearch.log")

    def start(self) -> None:
        super().start()
        if self.child.wait():
            raise RuntimeError(self.log.read_text())
        self._server = psutil.Process(int((self._home / "pid").read_text()))

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._server.kill()
            while self._server.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)

    def send_signal(self, number: int) -> None:
        self._server.send_signal(number)


class ServiceProcess(Process):
    """`veridic serve NAME`, which keeps its port when it is started again."""

    def __init__(self, name: str, folder: Path, variables: Mapping[str, str] | None = None) -> None:
        port = free_port()
        self.name = name
        self.url = f"http://127.0.0.1:{port}"
        command = [sys.executable, "-m", "veridic", "serve", name, "--host", "127.0.0.1", "--port", str(port)]
        super().__init__(command, folder / f"{name}-{port}.log", variables)

    def wait_until_ready(self, seconds: float = _FIRST_START_SECONDS) -> None:
        deadline = time.monotonic() + seconds
        with httpx.Client(trust_env=False, timeout=10) as client:
            while self.child.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get(f"{self.url}/ready").is_success:
                        return
                time.sleep(0.2)
        raise RuntimeError(f"The {self.name} did not become ready:\n{self.log.read_text()[-2000:]}")
