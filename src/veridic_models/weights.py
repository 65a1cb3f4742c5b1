"""A folder of trained weights: `config.json`, `weights.safetensors` and a model card."""

import hashlib
import json
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from veridic_core.errors import InvalidInputError
from veridic_core.pages import Record

FORMAT = 1
CONFIG = "config.json"
TENSORS = "weights.safetensors"
CARD = "README.md"


class WeightsConfig(Record):
    format: int = FORMAT


ConfigT = TypeVar("ConfigT", bound=WeightsConfig)


def read_config(folder: Path, kind: type[ConfigT]) -> ConfigT:
    try:
        fields = json.loads((folder / CONFIG).read_bytes())
        if fields["format"] > FORMAT:
            raise InvalidInputError(f"{folder} was written by a newer Veridic. Upgrade to read it.")
        (folder / TENSORS).stat()
        return kind.model_validate(fields)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = "they are another model's" if isinstance(error, ValidationError) else error
        raise InvalidInputError(f"Cannot read the weights in {folder}: {cause}") from error


def write_config(folder: Path, config: WeightsConfig) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG).write_text(config.model_dump_json(indent=1) + "\n", encoding="utf-8")


def fingerprint(folder: Path, settings: Record) -> str:
    """Changes whenever the tensors or the settings do."""
    with (folder / TENSORS).open("rb") as tensors:
        digest = hashlib.file_digest(tensors, "sha256")
    digest.update(settings.model_dump_json().encode())
    return digest.hexdigest()[:10]
