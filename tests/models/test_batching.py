import asyncio
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic_core.contracts import RANK, STATUS, RankRequest, Status, StatusRequest
from veridic_core.errors import UnavailableError
from veridic_core.worker import Worker
from veridic_models.batching import pad, run_batched
from veridic_models.options import ModelOptions
from veridic_models.serving import serve_model


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(1, 99), min_size=1, max_size=40), max_size=30), st.integers(1, 200))
def test_batches_keep_to_the_budget_and_results_keep_their_order(sequences, budget):
    def run(rows):
        tokens = pad(rows)["tokens"]
        assert len(rows) == 1 or tokens.size <= budget
        return tokens.sum(1, keepdims=True).astype(np.float32)

    results = run_batched(run, [{"tokens": tokens} for tokens in sequences], budget)
    assert [result[0] for result in results] == [sum(tokens) for tokens in sequences]


async def test_a_worker_drops_abandoned_jobs_and_keeps_one_failure_from_the_others():
    started, release, seen = threading.Event(), threading.Event(), []

    def run(jobs):
        started.set()
        release.wait()
        seen.append(list(jobs))
        return [1 / job for job in jobs]

    worker = Worker("test", run, batch_size=8)
    first = asyncio.create_task(worker(1))
    await asyncio.to_thread(started.wait)
    abandoned, bad, good = (asyncio.create_task(worker(job)) for job in (5, 0, 4))
    await asyncio.sleep(0)
    abandoned.cancel()
    release.set()
    assert (await first, await good) == (1, 0.25)
    with pytest.raises(ZeroDivisionError):
        await bad
    assert seen == [[1], [0, 4], [0], [4]]
    worker.close()


async def test_a_model_that_fails_is_not_ready_until_it_works_again():
    class Model:
        status = Status(preset="default", model="flaky")
        broken = False

        def __call__(self, requests):
            if self.broken:
                raise RuntimeError
            return requests

    model, probe = Model(), RankRequest(claim="A claim.", passages=())
    async with serve_model(RANK, lambda _: model, probe, ModelOptions(device="cpu")) as service:
        model.broken = True
        for contract, request in ((RANK, probe), (STATUS, StatusRequest())):
            with pytest.raises(UnavailableError, match="flaky failed"):
                await service[contract](request)
        model.broken = False
        assert await service[STATUS](StatusRequest()) == model.status
