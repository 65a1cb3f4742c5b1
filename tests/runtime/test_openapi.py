"""The OpenAPI document: its examples, its page, a client made from it, and requests made from it."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import jsonschema_rs
import pytest
from playwright.sync_api import sync_playwright

from interfaces.programs import program
from loadtests.fleet import SERVICES, running_fleet

ROUTES = ["/verify", "/verify/batch", "/check", "/predict"]


@pytest.fixture(scope="module")
def document(gateway_url):
    return httpx.get(f"{gateway_url}/openapi.json", trust_env=False, timeout=60).json()


def examples(body):
    for content in body["content"].values():
        named = [example["value"] for example in content.get("examples", {}).values()]
        for value in named or [content["example"]]:
            yield content["schema"], value


@pytest.mark.parametrize("route", ROUTES)
def test_every_error_is_described_and_every_example_is_true(gateway_url, document, route):
    operation = document["paths"][route]["post"]
    assert set(operation["responses"]) >= {"200", "401", "403", "413", "422", "429", "500", "503", "504"}
    pairs = [
        pair
        for body in (operation["requestBody"], *operation["responses"].values())
        for pair in examples(body)
    ]
    [(reply_schema, _)] = examples(operation["responses"]["200"])
    for _, body in examples(operation["requestBody"]):
        reply = httpx.post(gateway_url + route, json=body, trust_env=False, timeout=60)
        pairs.append((reply_schema, reply.raise_for_status().json()))
    for schema, value in pairs:
        jsonschema_rs.validate({**schema, "components": document["components"]}, value)


def try_the_docs_page(url, chromium):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        asked, complaints = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.goto(f"{url}/docs")
        page.get_by_text("Verify one claim").click()
        page.get_by_role("button", name="Execute").click()
        return page.locator(".live-responses-table").inner_text(timeout=60_000), asked, complaints


async def test_the_docs_page_works_with_nothing_from_elsewhere(gateway_url):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    reply, asked, complaints = await asyncio.to_thread(try_the_docs_page, gateway_url, chromium)
    assert "REFUTES" in reply
    assert [url for url in asked if not url.startswith((gateway_url, "data:"))] == []
    assert complaints == []


def run(*command, folder, variables=None):
    result = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_a_generated_typescript_client_gets_a_verdict(gateway_url, document, tmp_path):
    npm, node = program("npm"), program("node")
    shutil.copytree(Path(__file__).with_name("typescript"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    run(npm, "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", folder=tmp_path)
    run(npm, "run", "build", folder=tmp_path)
    result = json.loads(run(node, "client.js", gateway_url, folder=tmp_path))
    assert result == {"label": "REFUTES", "page": "Eiffel_Tower", "status": 422}


def fuzz(url, count, folder):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", f"--checks={checks}"]
    options = [f"--max-examples={count}", "--seed=1", "--suppress-health-check=all", "--request-timeout=60"]
    print(run(*command, *options, folder=folder, variables={**os.environ, "NO_PROXY": "127.0.0.1"}))


@pytest.fixture(scope="module")
def fleet():
    with running_fleet() as running:
        yield running


@pytest.mark.full
@pytest.mark.parametrize("name", SERVICES)
def test_schemathesis_finds_no_server_error(fleet, name, tmp_path):
    fuzz(fleet.services[name].url, 25, tmp_path)
