"""Which backend the options name."""

import hashlib
import re
from pathlib import Path

from veridic_core.errors import InvalidInputError
from veridic_retrieval.backends.embedded import EmbeddedIndex
from veridic_retrieval.backends.interface import Backend
from veridic_retrieval.manifest import FORMAT
from veridic_retrieval.options import RetrievalOptions

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+]+)://")


def open_backend(options: RetrievalOptions) -> Backend:
    """The index that `options` name, or the default folder. It need not exist yet."""
    if options.index is None:
        return EmbeddedIndex(options.data_dir / "index")
    if options.live:
        raise InvalidInputError("A live wiki is searched in place, and has no index to write or describe.")
    if options.index.startswith(("elasticsearch+", "opensearch+")):
        from veridic_retrieval.backends.server import ServerIndex

        return ServerIndex(options)
    if not options.index.strip() or _SCHEME.match(options.index):
        raise InvalidInputError(
            "An index is a folder, elasticsearch+http://HOST:9200/NAME, opensearch+http://HOST:9200/NAME, "
            "mediawiki+https://HOST/w/api.php or the word wikipedia."
        )
    return EmbeddedIndex(Path(options.index).expanduser())


def starter_backend(options: RetrievalOptions) -> Backend:
    """The index of the starter corpus, named after its files so that an upgrade never serves old text."""
    digest = hashlib.sha256()
    for file in sorted((Path(__file__).parents[1] / "starter").rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            digest.update(file.read_bytes())
    folder = options.cache_dir / f"starter-{FORMAT}-{digest.hexdigest()[:16]}"
    return EmbeddedIndex(folder, wait_for_writers=True)
