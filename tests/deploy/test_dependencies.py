"""The dependency lists hold everything that the code imports, for a plain install and for each image."""

import sys
from importlib.metadata import packages_distributions

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from deploy.checkout import PYPROJECT

GROUPS = PYPROJECT["dependency-groups"]
PACKAGES = PYPROJECT["tool"]["importlinter"]["root_packages"]
NOT_DECLARED = {"flair", "pydantic_core", "starlette"}  # An option; and parts of pydantic and FastAPI.


def requirements(group):
    for entry in GROUPS[group]:
        yield from [entry] if isinstance(entry, str) else requirements(entry["include-group"])


@pytest.fixture(scope="module")
def undeclared():
    """The libraries that a package reaches, by any import, and that a list of requirements lacks."""
    graph = grimp.build_graph(
        *PACKAGES, include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    providers = packages_distributions()

    def find(package, listed):
        names = {canonicalize_name(Requirement(line).name) for line in listed}
        reached = {
            module.partition(".")[0] for module in graph.find_upstream_modules(package, as_package=True)
        }
        libraries = reached - {*PACKAGES, *sys.stdlib_module_names, *NOT_DECLARED}
        return {
            name for name in libraries if names.isdisjoint(map(canonicalize_name, providers.get(name, ())))
        }

    return find


def test_a_plain_install_is_every_group_that_can_share_an_environment():
    shared = {line for group in GROUPS.keys() - {"flair"} for line in requirements(group)}
    assert set(PYPROJECT["project"]["dependencies"]) == shared


@pytest.mark.parametrize("package", PACKAGES)
def test_a_plain_install_holds_every_import(undeclared, package):
    assert undeclared(package, PYPROJECT["project"]["dependencies"]) == set()


@pytest.mark.parametrize(
    ("package", "group"),
    [
        ("veridic_gateway", "gateway"),
        ("veridic_retrieval", "retrieval"),
        ("veridic_linker", "linker"),
        ("veridic_ranker", "models"),
        ("veridic_verifier", "models"),
    ],
)
def test_an_image_holds_every_import_of_its_service(undeclared, package, group):
    assert undeclared(package, requirements(group)) == set()
