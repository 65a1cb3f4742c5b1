"""Fits the weights of `veridic_retrieval.selection.scoring`, and prints them.

    python -m benchmarks.fit_page_weights tune.jsonl --index FOLDER

Use an index padded by large_corpus.py: without Wikipedia's crowd of titles, any title match looks telling.
One claim in five is put in lower case, and one in ten gets a typo.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.retrieval import VARIANTS
from veridic.evaluation.cases import Case, page_id, read_records
from veridic_retrieval.backends.choice import open_backend
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.selection.candidates import find_candidates
from veridic_retrieval.selection.scoring import signals

RIDGE = 3.0


def examples(snapshot, cases):
    for number, case in enumerate(cases):
        if gold := case.gold_pages:
            variant = {0: "lower", 5: "lower", 1: "typo"}.get(number % 10, "plain")
            claim, candidates = find_candidates(snapshot, VARIANTS[variant](case))
            right = np.array([page_id(each.card.id) in gold for each in candidates])
            if right.any():
                yield signals(claim, candidates), right / right.sum()


def fit(found):
    """Newton's method on the softmax's cross-entropy."""
    names = list(dict.fromkeys(name for rows, _ in found for row in rows for name in row))
    tables = [np.array([[row.get(name, 0) for name in names] for row in rows], float) for rows, _ in found]
    weights = np.zeros(len(names))
    for _ in range(20):
        gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(names))
        for table, (_, target) in zip(tables, found, strict=True):
            odds = np.exp(table @ weights)
            chances = odds / odds.sum()
            centred = table - chances @ table
            gradient -= target @ centred
            hessian += centred.T * chances @ centred
        weights -= 0.5 * np.linalg.solve(hessian, gradient)
    return dict(zip(names, weights.round(1).tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index", required=True)
    parser.add_argument("--limit", type=int)
    arguments = parser.parse_args()
    cases = read_records(Case, arguments.claims, "claim", arguments.limit)
    backend = open_backend(RetrievalOptions(index=arguments.index))
    print(json.dumps(fit(backend.read(lambda snapshot: list(examples(snapshot, cases))))))


if __name__ == "__main__":
    main()
