"""Pads a FEVER dump with generated pages, to measure search at the size of the whole of Wikipedia.

    python -m benchmarks.large_corpus wiki-pages.zip OUT --pages 5400000

OUT gets the dump's own pages and the generated ones, as shards in the dump's format. A generated sentence is
spliced from short runs of real text, so words and word pairs keep their frequencies. Titles crowd the real
ones as Wikipedia's do: most common words and phrases get a page, and common names get dozens.
"""

import argparse
import json
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

SHARD_PAGES = 50_000
RUN_WORDS = 7
KINDS = (
    "film album song band novel TV_series play magazine musician actor politician footballer cricketer ship "
    "horse opera comics video_game surname given_name river company EP book disambiguation"
)
QUALIFIERS = [*KINDS.split(), *(f"{year}_film" for year in range(1950, 2018, 2))]
PHRASES, NAMESAKES = 0.10, 0.10  # Shares of the titles drawn; the rest recombine the words of real titles.


class Generator:
    def __init__(self, records: list[dict[str, str]], seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.taken = {escaped(record["id"]) for record in records}
        self.titles = [escaped(record["id"].split("_-LRB-")[0]) for record in records]
        self.text = b" ".join(
            escaped(" ".join(record["text"].split())) for record in records if record["text"]
        )
        self.starts = np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord(" ")) + 1

    def runs(self, lengths: np.ndarray) -> list[bytes]:
        first = self.random.integers(len(self.starts) - RUN_WORDS, size=len(lengths))
        bounds = zip(self.starts[first].tolist(), (self.starts[first + lengths] - 1).tolist(), strict=True)
        return [self.text[start:end] for start, end in bounds]

    def real_titles(self, count: int) -> list[bytes]:
        return [self.titles[index] for index in self.random.integers(len(self.titles), size=count).tolist()]

    def new_titles(self, count: int) -> Iterator[bytes]:
        phrases = self.runs(self.random.choice([1, 2, 3], count, p=[0.6, 0.3, 0.1]))
        draws = self.random.random((count, 3)).tolist()
        for phrase, one, other, (kind, choice, pick) in zip(
            phrases, self.real_titles(count), self.real_titles(count), draws, strict=True
        ):
            qualifier = b"_-LRB-%s-RRB-" % QUALIFIERS[int(pick * len(QUALIFIERS))].encode()
            if kind < PHRASES:
                if not phrase.replace(b" ", b"").isalnum():
                    continue
                title = phrase.title().replace(b" ", b"_")
                title += qualifier if title in self.taken else b""
            elif kind < PHRASES + NAMESAKES:
                title = one + qualifier
            else:
                first, last = one.partition(b"_")[0], other.partition(b"_")[2] or other
                if (
                    choice < 0.3 and first.isalpha() and last.isalpha()
                ):  # A new word: vocabularies keep growing.
                    last = last[: len(last) // 2 + 1] + first[len(first) // 2 :]
                title = first + b"_" + last
            if title not in self.taken:
                self.taken.add(title)
                yield title

    def pages(self, count: int) -> Iterator[bytes]:
        titles: list[bytes] = []
        while len(titles) < count:
            titles += self.new_titles(count - len(titles))
        lengths = self.random.geometric(1 / 4.6, count)  # The dump's mean, in sentences.
        total = int(lengths.sum())
        runs = iter(self.runs(np.full(3 * total, RUN_WORDS)))
        targets = (target.replace(b"_", b" ") for target in self.real_titles(2 * total))
        for title, length in zip(titles, lengths.tolist(), strict=True):
            sentences = [b"%s %s %s ." % (next(runs), next(runs), next(runs)) for _ in range(length)]
            sentences[0] = title.split(b"_-LRB-")[0].replace(b"_", b" ") + b" is " + sentences[0]
            lines = [
                b"%d\\t%s\\t%s\\t%s\\t%s\\t%s" % (line, sentence, one, one, other, other)
                for line, (sentence, one, other) in enumerate(zip(sentences, targets, targets, strict=False))
            ]
            yield b'{"id": "%s", "text": "%s", "lines": "%s"}\n' % (
                title,
                b" ".join(sentences),
                b"\\n".join(lines),
            )


def escaped(text: str) -> bytes:
    return json.dumps(text, ensure_ascii=False)[1:-1].encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pages", type=int, default=5_400_000, help="the total, with the dump's own")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True)
    records = []
    with zipfile.ZipFile(arguments.dump) as dump:
        for number, name in enumerate(
            name for name in dump.namelist() if name.startswith("wiki-pages/wiki-")
        ):
            (arguments.out / f"wiki-{number:03}-real.jsonl").write_bytes(shard := dump.read(name))
            records += [{"id": row["id"], "text": row["text"]} for row in map(json.loads, shard.splitlines())]
    generator = Generator([record for record in records if record["id"]], arguments.seed)
    extra = arguments.pages - len(generator.titles)
    for number, done in enumerate(range(0, extra, SHARD_PAGES)):
        with (arguments.out / f"wiki-{number:03}.jsonl").open("wb") as file:
            file.writelines(generator.pages(min(SHARD_PAGES, extra - done)))
    print(json.dumps({"generated": max(extra, 0), "cpu_seconds": round(time.process_time(), 1)}))


if __name__ == "__main__":
    main()
