import pytest

from linker.encyclopedia import PAGES, write_pages
from veridic_core.contracts import LOOKUP
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.service import open_service


@pytest.fixture(scope="session")
def encyclopedia_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encyclopedia") / "index"
    write_pages(folder, PAGES)
    return folder


@pytest.fixture(scope="session")
async def encyclopedia_lookup(encyclopedia_index):
    async with open_service(RetrievalOptions(index=str(encyclopedia_index))) as retrieval:
        yield retrieval[LOOKUP]
