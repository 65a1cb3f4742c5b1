"""Text as token ids."""

import json
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer


class Vocabulary:
    """A backbone's tokenizer. Text that spells a special token, such as "[SEP]", stays ordinary text."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        self.start, self.separator = self._tokenizer.encode("").ids
        config = json.loads((folder / "config.json").read_bytes())
        self.limit: int | None = None
        """The most tokens that the backbone can read; None where its positions are relative."""
        if not config.get("relative_attention"):
            self.limit = min(512, config["max_position_embeddings"])

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        marks = (self.start, self.separator)
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [[token for token in encoding.ids if token not in marks] for encoding in encodings]
