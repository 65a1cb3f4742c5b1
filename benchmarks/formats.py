"""Speed and peak memory of each corpus reader, at a usual size and at ten times that.

    python benchmarks/formats.py enwiki-pages-articles-sample.xml.bz2 --megabytes 2

Every file is made from the articles of that dump. Speed counts megabytes of text, and for MediaWiki of
XML, from the first byte to the last page; nothing is indexed. It needs the development dependencies.
"""

import argparse
import csv
import html
import json
import re
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

from veridic_core.files import open_file
from veridic_core.pages import Page
from veridic_retrieval.readers.formats import read_corpus

MEDIAWIKI_SCALE = 10
"""Dumps are far larger than documents, and starting the workers would dominate a small one."""


def write_text(path: Path, paragraphs: list[str]) -> None:
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")


def write_html(path: Path, paragraphs: list[str]) -> None:
    path.write_text("".join(f"<p>{html.escape(text)}</p>\n" for text in paragraphs), encoding="utf-8")


def write_pdf(path: Path, paragraphs: list[str]) -> None:
    from fpdf import FPDF

    document = FPDF()
    document.set_font("Helvetica", size=10)
    lines = [line for text in paragraphs for line in (*textwrap.wrap(text, 95), "")]
    for number, line in enumerate(lines):
        if number % 50 == 0:
            document.add_page()
        document.text(15, 25 + 5 * (number % 50), line.encode("latin-1", "ignore").decode("latin-1"))
    document.output(str(path))


def write_docx(path: Path, paragraphs: list[str]) -> None:
    import docx

    document = docx.Document()
    last = document.add_paragraph()
    for text in paragraphs:
        last.insert_paragraph_before(text)
    document.save(str(path))


def records(paragraphs: list[str]) -> list[dict[str, str]]:
    return [{"id": str(number), "title": text[:20], "text": text} for number, text in enumerate(paragraphs)]


def write_json_lines(path: Path, paragraphs: list[str]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records(paragraphs)))


def write_csv(path: Path, paragraphs: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "title", "text"), *map(dict.values, records(paragraphs))])


def write_parquet(path: Path, paragraphs: list[str]) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records(paragraphs)), path)


WRITERS: dict[str, Callable[[Path, list[str]], None]] = {
    "txt": write_text,
    "html": write_html,
    "pdf": write_pdf,
    "docx": write_docx,
    "jsonl": write_json_lines,
    "csv": write_csv,
    "parquet": write_parquet,
}


def repeated(parts: list[str], megabytes: float) -> Iterator[str]:
    left = megabytes * 1e6
    for part in cycle(parts):
        if left <= 0:
            return
        left -= len(part.encode())
        yield part


def write_dump(path: Path, sample: Path, megabytes: float) -> None:
    with open_file(sample) as stream:
        xml = stream.read().decode()
    with path.open("w", encoding="utf-8") as file:
        file.write(xml.partition("<page>")[0])
        for number, page in enumerate(repeated(re.findall("<page>.*?</page>", xml, re.S), megabytes)):
            file.write(page.replace("</title>", f" {number}</title>", 1))
        file.write("</mediawiki>")


def read(path: Path) -> dict[str, float]:
    """Runs in a process of its own, so that the peak is this file's."""
    start, used = time.perf_counter(), time.process_time()
    for _ in read_corpus([path]).entries:
        pass
    seconds, workers = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = time.process_time() - used + workers.ru_utime + workers.ru_stime
    # getrusage would give the peak of the process that this one was forked from.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    figures = {"seconds": round(seconds, 2), "cpu_seconds": round(cpu, 2), "peak_mb": peak // 1024}
    return figures | ({"worker_peak_mb": workers.ru_maxrss // 1024} if path.suffix == ".xml" else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--megabytes", type=float, default=2, help="the usual size")
    parser.add_argument("--formats", nargs="+", choices=[*WRITERS, "xml"], default=[*WRITERS, "xml"])
    parser.add_argument("--read", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.read:
        print(json.dumps(read(arguments.dump)))
        return
    pages = (entry for entry in read_corpus([arguments.dump]).entries if isinstance(entry, Page))
    sentences = [sentence.text for page in pages for sentence in page.sentences]
    paragraphs = [" ".join(sentences[start : start + 6]) for start in range(0, len(sentences), 6)]
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for suffix in arguments.formats:
            for times in (1, 10):
                path, size = Path(folder, f"corpus.{suffix}"), arguments.megabytes * times
                if suffix == "xml":
                    write_dump(path, arguments.dump, size := size * MEDIAWIKI_SCALE)
                else:
                    WRITERS[suffix](path, list(repeated(paragraphs, size)))
                measured = json.loads(subprocess.check_output([sys.executable, __file__, path, "--read"]))
                figures[f"{suffix} {size:g} MB"] = {
                    "mb_a_second": round(size / measured["seconds"], 1),
                    **measured,
                }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
