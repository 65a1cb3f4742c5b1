"""The first sentence that Veridic cites, against a stock cross-encoder's choice among the same sentences."""

from collections.abc import Callable

from benchmarks.accuracy_checks.bench import Bench, Figures, percent
from veridic.evaluation.cases import Case, Place, page_id
from veridic_core.contracts import SEARCH, SearchRequest

STOCK_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_BATCH = 8


async def whole_pages(bench: Bench) -> Figures:
    """Recall@1 where the gold pages are complete, beside MiniLM-L6: is the best sentence a gold one?"""
    pipeline = await bench.pipeline(await bench.fever_index())
    outcomes = await bench.run("whole-pages", pipeline, bench.cases("fever/whole_pages.jsonl"))
    best_of, stock = _stock_ranker(), []
    for outcome in outcomes:
        found = await pipeline.retrieval[SEARCH](SearchRequest(claim=outcome.case.claim))
        sentences = {
            (page_id(hit.page.id), sentence.line): f"{hit.page.title}: {sentence.text}"
            for hit in found.hits
            for sentence in hit.page.sentences
        }
        for cited in outcome.verdict.evidence if outcome.verdict else ():  # What the second hop added.
            sentences.setdefault((page_id(cited.page), cited.line), f"{cited.title}: {cited.text}")
        stock.append(bool(sentences) and _is_gold(outcome.case, best_of(outcome.case.claim, sentences)))
    ours = (bool(outcome.evidence) and _is_gold(outcome.case, outcome.evidence[0]) for outcome in outcomes)
    return {
        "recall_at_1": percent(ours),
        "minilm_recall_at_1": percent(stock),
        "recall_at_5": percent(outcome.evidence_right for outcome in outcomes),
    }


def _is_gold(case: Case, place: Place) -> bool:
    return any(place in group for group in case.evidence)


def _stock_ranker() -> Callable[[str, dict[Place, str]], Place]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(STOCK_RANKER)
    model = AutoModelForSequenceClassification.from_pretrained(STOCK_RANKER, dtype=torch.float32).eval()

    @torch.inference_mode()
    def best_of(claim: str, sentences: dict[Place, str]) -> Place:
        places = sorted(sentences, key=lambda place: len(sentences[place]))
        scores: list[float] = []
        for start in range(0, len(places), _BATCH):
            texts = [sentences[place] for place in places[start : start + _BATCH]]
            batch = tokenizer([claim] * len(texts), texts, padding=True, truncation=True, return_tensors="pt")
            scores += model(**batch).logits[:, 0].tolist()
        return max(zip(scores, places, strict=True))[1]

    return best_of
