"""Finds the examples in a page of the manual, and makes one script of those that can run here.

Every `python` block runs, and so does each `veridic`, `curl`, `echo` or `cat` command in an `sh` block,
unless it needs another machine. On the line above a block, `<!-- file: NAME -->` saves it for later
examples, and `<!-- not run: why -->` leaves it out. Port 8000 is a gateway on the starter corpus.
"""

import re
import shlex
from typing import NamedTuple

_BLOCK = re.compile(
    r"^(?:<!-- (?P<note>[^\n]*) -->\n)?```(?P<language>\w*)[^\n]*\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
_GATEWAY = re.compile(r"(?:http://)?(?:localhost|127\.0\.0\.1):8000")
_ELSEWHERE = re.compile(r"://|localhost|127\.0\.0\.1|(?i:index)\W+wikipedia|\(\"wikipedia\"")
_LEFT_ALONE = re.compile(r"veridic (serve|train|calibrate|index fever|--install-completion)")
_RUNNABLE = re.compile(r"(\w+=\S*\s+)*(veridic|curl|echo|cat)\s")
_SHELL = 'set -o pipefail; curl() { command curl --noproxy "*" --fail-with-body "$@"; }; '


class Block(NamedTuple):
    note: str
    language: str
    code: str


def blocks(page):
    return [Block(*match.groups("")) for match in _BLOCK.finditer(page)]


def _is_complete(command):
    if here := re.search(r"<<-?\s*['\"]?(\w+)", command):
        return command.rstrip().endswith(f"\n{here[1]}")
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return False
    return not command.rstrip().endswith(("\\", "|", "&&"))


def commands(block):
    command = ""
    for line in block.code.splitlines(keepends=True) if block.language in ("sh", "bash", "shell") else []:
        command += line
        if _is_complete(command):
            yield command.strip()
            command = ""


def _stays_here(code):
    return not _ELSEWHERE.search(_GATEWAY.sub("", code))


def _can_run(command):
    if command.startswith("curl") and not _GATEWAY.search(command):
        return False
    return _RUNNABLE.match(command) and not _LEFT_ALONE.search(command) and _stays_here(command)


def steps(page, gateway_url):
    """The page's examples, in order, as Python statements."""
    for block in blocks(page):
        if block.note.startswith("file: "):
            yield f"__import__('pathlib').Path({block.note[6:]!r}).write_text({block.code!r}, 'utf-8')"
        elif block.note.startswith("not run"):
            continue
        elif block.language == "python":
            assert _stays_here(block.code), f"Mark this example as not run:\n{block.code}"
            yield _GATEWAY.sub(gateway_url, block.code)
        else:
            for command in filter(_can_run, commands(block)):
                line = _SHELL + _GATEWAY.sub(gateway_url, command)
                yield f"__import__('subprocess').run(['bash', '-c', {line!r}], check=True)"


def veridic_calls(page):
    """The words after `veridic` in every command, whether or not it can run."""
    for command in (command for block in blocks(page) for command in commands(block) if "<<" not in command):
        for part in re.findall(r"(?:^|[|;&]\s*)(?:\w+=\S*\s+)*veridic (.*)", command.replace("\\\n", " ")):
            words = shlex.split(part, comments=True)
            yield words[: next((n for n, word in enumerate(words) if word in ("|", "&&", "&", ";")), None)]
