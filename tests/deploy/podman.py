"""Builds images with Podman on a machine that can install packages but cannot pull images."""

import ast
import os
import subprocess
import sys
import tempfile
from pathlib import Path

STACK = Path(__file__).parent / "stack"
BASE_IMAGE = "localhost/veridic-test-base"
ENVIRONMENT = {"CONTAINERS_CONF": str(STACK / "containers.conf")}


def host_pip_settings():
    """Where this machine's pip finds packages, and whom it trusts."""
    listing = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    pairs = (line.split("=", 1) for line in listing.splitlines())
    settings = {name.rpartition(".")[2]: ast.literal_eval(value) for name, value in pairs}
    return {name: settings[name] for name in ("index-url", "find-links", "cert") if name in settings}


def build(tag, context, *, target=None, args=None):
    """Builds on the stand-in base, with the host's pip settings mounted and kept out of the image."""
    subprocess.run([STACK / "base-image", BASE_IMAGE], env=os.environ | ENVIRONMENT, check=True)
    settings = host_pip_settings()
    with tempfile.NamedTemporaryFile("w") as config:
        config.write("[global]\n" + "".join(f"{name} = {value}\n" for name, value in settings.items()))
        config.flush()
        paths = [path for value in settings.values() for path in value.split() if Path(path).exists()]
        command = ["podman", "build", "--layers", "--pull-never", "--network=host", f"--tag={tag}"]
        command += [f"--volume={config.name}:/etc/pip.conf:ro"]
        command += [f"--volume={path}:{path}:ro" for path in paths]
        command += [f"--build-arg={k}={v}" for k, v in {**(args or {}), "BASE_IMAGE": BASE_IMAGE}.items()]
        command += [f"--target={target}"] if target else []
        subprocess.run([*command, context], env=os.environ | ENVIRONMENT, check=True)
