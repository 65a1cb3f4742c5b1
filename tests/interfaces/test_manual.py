import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from interfaces.examples import steps, veridic_calls
from interfaces.programs import program
from veridic.cli.exits import ExitCode
from veridic.cli.main import COMMANDS, build_app

ROOT = Path(__file__).parents[2]
each_page = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)


@each_page
def test_the_examples_run(page, gateway_url, tmp_path):
    script = "\n".join(steps(page.read_text("utf-8"), gateway_url))
    if "; curl " in script:
        program("curl")
    variables = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "VERIDIC_DATA_DIR": str(tmp_path / "data"),
    }
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=variables, input="", capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-3000:]


@each_page
def test_the_commands_and_options_exist(page):
    for words in veridic_calls(page.read_text("utf-8")):
        command = typer.main.get_command(build_app())
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= {*known, "--help"}


@each_page
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_and_exit_code_is_documented():
    page = (ROOT / "docs/cli.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"`veridic {name}" not in page] == []
    assert [code for code in ExitCode if f"\n| {code:d} |" not in page] == []


def test_only_examples_that_stay_on_this_machine_are_run():
    page = """
```sh
veridic verify "A
claim." --url http://localhost:8000
veridic verify "A claim." --index wikipedia
veridic serve
curl localhost:9200
curl facts.example
rm -r notes
```
<!-- not run: it needs a file -->
```python
open("missing")
```
"""
    (step,) = steps(page, "http://gateway")
    assert 'A\\nclaim." --url http://gateway' in step
