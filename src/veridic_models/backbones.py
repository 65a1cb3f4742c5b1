"""Pretrained models: from the model hub at a pinned revision, or from a folder."""

import logging
from pathlib import Path

from veridic_core.errors import UnavailableError
from veridic_core.pages import Record
from veridic_models.options import ModelOptions

log = logging.getLogger("veridic_models")
_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


class Backbone(Record):
    name: str
    """OWNER/NAME on the model hub, or a folder."""
    revision: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Backbone":
        """Reads NAME or NAME@REVISION."""
        name, _, revision = text.partition("@")
        return cls(name=name, revision=revision or None)

    def fetch(self, options: ModelOptions) -> Path:
        """The folder that holds it, downloaded if need be."""
        if Path(self.name).is_absolute() or options.backbones:
            folder = (options.backbones or Path()) / self.name
            if missing := [name for name in _FILES if not (folder / name).is_file()]:
                raise UnavailableError(f"The backbone folder {folder} lacks {', '.join(missing)}.")
            return folder
        return self._download()

    def _download(self) -> Path:
        from huggingface_hub.constants import HF_HUB_CACHE

        # The cache's documented layout. Asking the hub's client would cost a tenth of a cold start.
        cached = Path(
            HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}", "snapshots", self.revision or ""
        )
        if all((cached / name).is_file() for name in _FILES):
            return cached
        from huggingface_hub import hf_hub_download

        log.info("Downloading %s", self.name)
        try:
            paths = [hf_hub_download(self.name, name, revision=self.revision) for name in _FILES]
        except Exception as error:  # The hub's client raises its own, httpx's and the system's errors.
            raise UnavailableError(
                f"Cannot download {self.name} from the model hub ({type(error).__name__}). Check the "
                f"connection, or set VERIDIC_BACKBONES to a folder that holds {self.name}."
            ) from error
        return Path(paths[0]).parent
