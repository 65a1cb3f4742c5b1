"""Runs Docker Compose against Podman, in a network namespace that reaches nothing outside it."""

import json
import os
import secrets
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager

from deploy.checkout import ROOT
from deploy.podman import ENVIRONMENT, STACK, build
from loadtests.processes import Process


class Compose:
    def __init__(self, namespace, variables):
        self.project = f"veridic-test-{secrets.token_hex(3)}"
        self._enter = ["nsenter", f"--net=/proc/{namespace}/ns/net"]
        self._variables = {**os.environ, **ENVIRONMENT, **variables}

    def inside(self, *command, **variables):
        """Runs a command on the machine that the stack is published on, and returns its output."""
        result = subprocess.run(
            [*self._enter, *command],
            env={**self._variables, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
        return result.stdout

    def __call__(self, *arguments, **variables):
        files = ["-f", ROOT / "docker-compose.yml", "-f", STACK / "override.yml"]
        return self.inside(
            "docker-compose", "--progress=quiet", "-p", self.project, *files, *arguments, **variables
        )

    def build(self, *services):
        """Compose builds only with BuildKit, so Podman is given each service's own `build` section."""
        configured = json.loads(self("--profile=*", "config", "--format=json"))["services"]
        for name in services:
            recipe = configured[name]["build"]
            build(configured[name]["image"], recipe["context"], target=recipe["target"], args=recipe["args"])

    def check_health(self, stop):
        """Podman leaves health checks to systemd, which need not be running."""
        filters = [f"--filter=label=com.docker.compose.project={self.project}", "--filter=health=starting"]
        while not stop.wait(4):
            for container in self.inside("podman", "ps", "--quiet", *filters).split():
                command = [*self._enter, "podman", "healthcheck", "run", container]
                subprocess.run(command, env=self._variables, capture_output=True)


@contextmanager
def open_compose(folder, variables):
    socket = folder / "podman.sock"
    service = ["unshare", "--net", "podman", "system", "service", "--time=0", f"unix://{socket}"]
    with ExitStack() as stack:
        podman = stack.enter_context(Process(service, folder / "podman.log", ENVIRONMENT))
        while not socket.exists():
            assert podman.child.poll() is None, podman.log.read_text()
            time.sleep(0.2)
        compose = Compose(podman.child.pid, {**variables, "DOCKER_HOST": f"unix://{socket}"})
        compose.inside("ip", "link", "set", "lo", "up")
        stack.callback(compose, "--profile=*", "down", "--volumes", "--timeout=5")

        stop = threading.Event()
        checker = threading.Thread(target=compose.check_health, args=[stop])
        checker.start()
        stack.callback(checker.join)
        stack.callback(stop.set)
        yield compose
