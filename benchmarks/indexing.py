"""Time and memory to build an index.

    python -m benchmarks.indexing wiki-pages.zip --index FOLDER_OR_URL

The index is rebuilt, so name one that you can spare. Peak memory counts the mapped pages of index files.
"""

import argparse
import json
import resource
import time
from pathlib import Path

from veridic_retrieval.indexing import write_index
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.readers.formats import read_corpus
from veridic_retrieval.readers.reading import Reading


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--index", required=True)
    arguments = parser.parse_args()
    start = time.perf_counter()
    stream = read_corpus(arguments.corpus, reading=Reading(defer=True))
    corpus = write_index(RetrievalOptions(index=arguments.index), stream, rebuild=True)
    seconds = time.perf_counter() - start
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    figures = {
        "pages": corpus.pages,
        "seconds": round(seconds, 1),
        "cpu_seconds": round(sum(usage.ru_utime + usage.ru_stime for usage in (own, children)), 1),
        "python_thread_cpu_seconds": round(time.thread_time(), 1),
        "peak_mb": own.ru_maxrss // 1024,
        "child_peak_mb": children.ru_maxrss // 1024,
        "disk_mb": sum(file.stat().st_size for file in Path(arguments.index).rglob("*")) >> 20,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
