"""The fault drills. Each returns its figures, and under `failures` every way in which its rule was broken."""

import asyncio
import json
import signal
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle

import httpx

from loadtests.fleet import Fleet, build_index
from loadtests.traffic import Outcome, ask, open_client, tally, traffic
from veridic_core.pages import Page, Sentence

_SLACK_SECONDS = 0.5
_RECOVERY_SECONDS = 120
_PASSAGE = {"page": "Water", "text": "Water is a liquid."}
_WORK = {
    "gateway": ("/verify", {}),
    "retrieval": ("/search", {}),
    "ranker": ("/rank", {"passages": [_PASSAGE]}),
    "linker": ("/link", {"evidence": [_PASSAGE]}),
    "verifier": ("/judge", {"evidence": [{"passage": _PASSAGE, "score": 1}]}),
}


def _report(rules: Mapping[str, bool], **figures: object) -> dict[str, object]:
    return {**figures, "failures": [rule for rule, held in rules.items() if not held]}


def _substance(outcome: Outcome) -> object:
    return outcome.verdict and outcome.verdict.model_dump(exclude={"timings_ms", "corpus"})


@dataclass
class Drills:
    fleet: Fleet
    claims: Sequence[str]
    rate: float
    seconds: float
    deadline: float
    _expected: dict[str, object] = field(default_factory=dict)

    async def kill(self, target: str) -> dict[str, object]:
        process = self.fleet[target]
        status = {"redis": "200", "gateway": "refused"}.get(target, "503")
        return await self._outage(process.kill, process.start, self.seconds, status)

    async def freeze(self, target: str) -> dict[str, object]:
        send = self.fleet[target].send_signal
        status = {"redis": "200", "gateway": "silent"}.get(target, "504")
        seconds = self.seconds + self.deadline + _SLACK_SECONDS
        return await self._outage(lambda: send(signal.SIGSTOP), lambda: send(signal.SIGCONT), seconds, status)

    async def sigterm(self, target: str) -> dict[str, object]:
        """One request is held half sent, so even the quickest service has work at the signal."""
        service = self.fleet.services[target]
        path, fields = _WORK[target]
        body = json.dumps({"claim": "Water is wet.", **fields}).encode()
        await self._set_deadline(None)

        async def straddling() -> AsyncIterator[bytes]:
            yield body[:1]
            await asyncio.sleep(1)
            burst.extend(asyncio.create_task(ask(client, claim)) for claim in self.claims[:8])
            await asyncio.sleep(0.2)
            service.send_signal(signal.SIGTERM)
            await asyncio.sleep(1)
            yield body[1:]

        burst: list[asyncio.Task[Outcome]] = []
        logged = service.log.stat().st_size
        async with open_client(self.fleet.url) as client, open_client(service.url) as direct:
            async with traffic(client, self.claims, self.rate) as outcomes:
                held = await direct.post(path, content=straddling())
                exit_code = await asyncio.to_thread(service.child.wait, 60)
            outcomes += await asyncio.gather(*burst)
            lines = map(json.loads, service.log.read_bytes()[logged:].splitlines())
            accepted = [line["status"] for line in lines if "status" in line]
            service.start()
            recovered = await self._recover(client)
        rules = {
            "every accepted request completes": held.is_success and set(accepted) == {200},
            "the rest are refused cleanly": set(tally(outcomes)) <= {"200", "503", "refused"},
            "it exits with 0": exit_code == 0,
            "the fleet recovers": recovered,
        }
        return _report(rules, accepted=len(accepted), statuses=tally(outcomes))

    async def rebuild(self) -> dict[str, object]:
        claim = "Quorvale is a town."

        async def publish(edition: int) -> float:
            sentence = Sentence(line=0, text=f"Quorvale is a town in district {edition}.")
            page = Page(id="Quorvale", title="Quorvale", sentences=(sentence,))
            await asyncio.to_thread(build_index, self.fleet.index, page)
            return time.monotonic()

        await self._set_deadline(None)
        published = {0: await publish(0)}
        async with open_client(self.fleet.url) as client, traffic(client, [claim], 2 * self.rate) as outcomes:
            for edition in (1, 2, 3):
                await asyncio.sleep(self.seconds / 2)
                published[edition] = await publish(edition)
                outcomes.append(await ask(client, claim))
            await asyncio.sleep(self.seconds / 2)
        stale = 0
        for outcome in outcomes:
            due = max(edition for edition, since in published.items() if since <= outcome.sent)
            entities = outcome.verdict.entities if outcome.verdict else ()
            seen = [int(entity.description[-2]) for entity in entities if entity.page == "Quorvale"]
            stale += min(seen, default=-1) < due
        rules = {"no request fails": set(tally(outcomes)) == {"200"}, "no description is stale": not stale}
        return _report(rules, statuses=tally(outcomes), stale=stale)

    async def overload(self) -> dict[str, object]:
        """Finds the peak with eight tireless users, before and after, and offers five times as much."""
        await self._set_deadline(None)
        seconds = 4 * self.seconds
        async with open_client(self.fleet.url) as client:
            before = await self._peak(client, seconds / 2)
            async with traffic(client, self.claims, 5 * before) as outcomes:
                while "429" not in tally(outcomes) and len(outcomes) < 1000:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
                start = time.monotonic()
                await asyncio.sleep(seconds)
                alive = (await client.get("/health")).is_success and (await client.get("/ready")).is_success
            peak = (before + await self._peak(client, seconds / 2)) / 2
        served = sum(bool(o.verdict) and start <= o.ended < start + seconds for o in outcomes) / seconds
        rules = {
            "only 200 and 429": set(tally(outcomes)) == {"200", "429"},
            "85% of the peak is served": served >= 0.85 * peak,
            "probes answer": alive,
        }
        rates = {"peak": peak, "offered": 5 * before, "served": served}
        return _report(
            rules, statuses=tally(outcomes), **{name: round(rate, 1) for name, rate in rates.items()}
        )

    async def _peak(self, client: httpx.AsyncClient, seconds: float) -> float:
        claims, start = cycle(self.claims), time.monotonic()

        async def user() -> int:
            answered = 0
            while time.monotonic() < start + seconds:
                answered += bool((await ask(client, next(claims))).verdict)
            return answered

        return sum(await asyncio.gather(*(user() for _ in range(8)))) / (time.monotonic() - start)

    async def _outage(self, begin, end, seconds: float, status: str) -> dict[str, object]:
        await self._set_deadline(self.deadline)
        async with open_client(self.fleet.url, self.deadline + _SLACK_SECONDS) as client:
            for claim in self.claims:
                if claim not in self._expected:
                    self._expected[claim] = _substance(await ask(client, claim))
            async with traffic(client, self.claims, self.rate) as outcomes:
                await asyncio.sleep(1)
                begin()
                began = time.monotonic()
                await asyncio.sleep(seconds)
                ended = time.monotonic()
                await asyncio.to_thread(end)
                recovered = await self._recover(client)
                recovery = time.monotonic() - ended
        during = tally(outcome for outcome in outcomes if outcome.sent >= began and outcome.ended < ended)
        rules = {
            f"every request ends as {status}": set(during) == {status},
            "no reply is late": status == "silent" or "silent" not in tally(outcomes),
            "no verdict changes": all(
                _substance(o) == self._expected[o.claim] for o in outcomes if o.verdict
            ),
            "nothing fails": status != "200" or set(tally(outcomes)) == {"200"},
            "the fleet recovers": recovered,
        }
        return _report(rules, during=during, overall=tally(outcomes), recovery_s=round(recovery, 1))

    async def _recover(self, client: httpx.AsyncClient) -> bool:
        deadline = time.monotonic() + _RECOVERY_SECONDS
        while time.monotonic() < deadline:
            if (await ask(client, self.claims[0])).verdict:
                return (await client.get("/ready", timeout=10)).is_success
            await asyncio.sleep(0.5)
        return False

    async def _set_deadline(self, seconds: float | None) -> None:
        """Outages are drilled with a short deadline to save time, and the rest with the default."""
        gateway, value = self.fleet.services["gateway"], str(seconds or "")
        if gateway.variables.get("VERIDIC_TIMEOUT", "") != value:
            gateway.variables["VERIDIC_TIMEOUT"] = value
            gateway.kill()
            gateway.start()
            await asyncio.to_thread(gateway.wait_until_ready)
