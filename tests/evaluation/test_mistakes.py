import pytest

from veridic.evaluation.cases import Case
from veridic.evaluation.hiding import HiddenPages
from veridic.evaluation.mistakes import Cause, find_mistakes
from veridic.evaluation.outcomes import Outcome
from veridic_core.contracts import LOOKUP, SEARCH, LookupRequest, SearchRequest
from veridic_core.verdicts import Label
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.service import open_service

CLAIM = "Marie Curie was born in Warsaw."
BIRTH, ELSEWHERE = ("Marie_Curie", 1), ("Not_in_the_corpus", 0)


@pytest.fixture(scope="module")
async def retrieval(tmp_path_factory):
    async with open_service(RetrievalOptions(data_dir=tmp_path_factory.mktemp("starter"))) as service:
        yield service


@pytest.mark.parametrize(
    ("gold", "label", "cited", "searching", "blind"),
    [
        ([ELSEWHERE], Label.SUPPORTS, (), Cause.RETRIEVAL, Cause.RETRIEVAL_OR_RANKER),
        ([BIRTH], Label.SUPPORTS, (), Cause.RANKER, Cause.RETRIEVAL_OR_RANKER),
        ([BIRTH], Label.SUPPORTS, (("Marie_Curie", 0),), Cause.RANKER, Cause.RANKER),
        ([BIRTH, ELSEWHERE], Label.SUPPORTS, (BIRTH,), Cause.LINKER, Cause.RETRIEVAL_OR_RANKER),
        ([BIRTH], Label.REFUTES, (BIRTH,), Cause.VERIFIER, Cause.VERIFIER),
        ([], Label.REFUTES, (BIRTH,), Cause.UNKNOWN, Cause.UNKNOWN),
    ],
)
async def test_an_error_is_put_down_to_the_first_stage_that_failed(
    retrieval, gold, label, cited, searching, blind
):
    case = Case(id=1, claim=CLAIM, label=Label.SUPPORTS, evidence=[gold])
    right = Outcome(case, Label.SUPPORTS, tuple(gold))
    outcomes = [right, Outcome(case, label, cited)]
    assert [mistake.cause for mistake in await find_mistakes(outcomes, retrieval[SEARCH])] == [searching]
    assert [mistake.cause for mistake in await find_mistakes(outcomes)] == [blind]


async def test_hidden_pages_are_neither_found_nor_linked(retrieval):
    hidden = HiddenPages(retrieval)

    async def visible():
        found = await hidden.service[SEARCH](SearchRequest(claim=CLAIM))
        linked = await hidden.service[LOOKUP](LookupRequest(names=("marie curie", "warsaw")))
        assert found.generation == linked.generation
        return {hit.page.id for hit in found.hits}, set(linked.pages), found.generation

    pages, names, generation = await visible()
    assert "Marie_Curie" in pages
    assert names == {"marie curie", "warsaw"}
    hidden.pages = {"Marie_Curie"}
    fewer_pages, fewer_names, other_generation = await visible()
    assert (fewer_pages, fewer_names) == (pages - {"Marie_Curie"}, {"warsaw"})
    assert other_generation != generation
