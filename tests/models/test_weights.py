import json
import os
import socket
import subprocess
import sys

import pytest

from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_models.backbones import Backbone
from veridic_models.options import ModelOptions
from veridic_models.weights import read_config
from veridic_ranker.ranking import SHIPPED_WEIGHTS
from veridic_verifier.config import VerifierConfig


def test_weights_that_cannot_be_used_are_named_with_the_cause(tmp_path):
    with pytest.raises(InvalidInputError, match="No such file"):
        read_config(tmp_path, VerifierConfig)
    with pytest.raises(InvalidInputError, match="another model's"):
        read_config(SHIPPED_WEIGHTS, VerifierConfig)
    (tmp_path / "config.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InvalidInputError, match="newer Veridic"):
        read_config(tmp_path, VerifierConfig)


def test_a_folder_of_backbones_says_what_it_lacks(tmp_path):
    with pytest.raises(UnavailableError, match=r"owner/name lacks config\.json"):
        Backbone(name="owner/name").fetch(ModelOptions(backbones=tmp_path))


@pytest.fixture
def without_hub():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}


def veridic(*arguments, environment):
    command = [sys.executable, "-c", "from veridic.cli.main import main; main()", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_an_unreachable_hub_is_one_clear_line(tmp_path, without_hub):
    empty = {"HF_HUB_CACHE": str(tmp_path / "hub"), "VERIDIC_CACHE_DIR": str(tmp_path / "cache")}
    finished = veridic("models", "fetch", environment=without_hub | empty)
    assert finished.returncode == 3
    assert "Cannot download" in finished.stderr.splitlines()[-1]
    assert len(finished.stderr.splitlines()) <= 2


def test_fetched_models_start_with_no_hub(without_hub):
    assert veridic("models", "fetch", environment=os.environ).returncode == 0
    finished = veridic("verify", "Marie Curie was born in Warsaw.", "--json", environment=without_hub)
    assert json.loads(finished.stdout)["label"] == "SUPPORTS"
