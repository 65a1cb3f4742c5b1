"""The options that every service has. Each package adds its own; only entry points read the environment."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field

from veridic_core.pages import Record
from veridic_core.verdicts import Preset


class Options(Record):
    preset: Preset = Preset.DEFAULT
    data_dir: Path = Field(default_factory=lambda: user_data_path("veridic"))
    """Where the default index lives."""
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("veridic"))
    """Where everything that can be made again lives: exported models, downloads, the starter index."""
