import pytest

from behaviour.documents import EVERY
from veridic_core.checks import CheckRequest
from veridic_gateway.check.checking import check_text
from veridic_gateway.sources import SourceCorpus


@pytest.fixture
def verify(pipeline):
    return lambda claim, sources=EVERY: pipeline.verify(claim, SourceCorpus(sources))


@pytest.fixture
def check(pipeline):
    return lambda text, sources=EVERY, question=None: check_text(
        pipeline, CheckRequest(text=text, sources=sources, question=question)
    )
