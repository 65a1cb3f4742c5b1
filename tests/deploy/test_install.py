"""Installed outside the checkout, from a wheel or from a git URL, Veridic gives a verdict."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from deploy.checkout import PYPROJECT, ROOT, require

OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
PACKAGES = [Path(path) for path in PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(tmp_path):
    """A repository of the files as they are now, committed or not."""
    require("git")
    repository = tmp_path / "repository"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, repository / package)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Test"]):
        subprocess.run([*git, "-c", "core.compression=0", *command], check=True, capture_output=True)
    return f"git+{repository.as_uri()}"


def test_the_wheel_holds_every_file_of_every_package(wheel):
    expected = {
        path.relative_to(ROOT / package.parent).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_an_installed_copy_gives_a_verdict(request, tmp_path, origin):
    prefix = tmp_path / "environment"
    venv.create(prefix, symlinks=True)
    # The libraries are borrowed as a plain folder, which leaves out the link to the checkout.
    packages = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", *OFFLINE, "--ignore-installed", "--no-compile"]
    subprocess.run(
        [prefix / "bin/python", "-m", "pip", *install, request.getfixturevalue(origin)], check=True
    )

    def run(program, *arguments):
        return subprocess.check_output([prefix / "bin" / program, *arguments], cwd=tmp_path, text=True)

    assert str(ROOT / "src") not in run("python", "-c", "import sys; print(sys.path)")
    verdict = json.loads(run("veridic", "verify", "Marie Curie was born in Poland.", "--json"))
    assert verdict["label"] == "SUPPORTS"
    assert verdict["evidence"]
