"""Bulk writes to a search server, with back-off. Any item that fails in the end fails the write."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from pydantic_core import to_json

from veridic_retrieval.backends.fields import Fields
from veridic_retrieval.backends.server_client import RefusedError, ServerClient
from veridic_retrieval.backends.server_queries import document_id

WRITE_SECONDS = 120
BACK_OFF_SECONDS = (0.1, 0.5, 1, 2, 4, 8, 15, 30)
_BATCH_BYTES = 2_000_000
_TOO_MUCH = (413, 429)


class Bulk:
    """Prepares one batch while the server takes the one before."""

    def __init__(self, client: ServerClient, alias: str) -> None:
        self._client = client
        self._alias = alias
        self._actions: dict[str, bytes] = {}  # By id, so that retrying some cannot undo a later one.
        self._bytes = 0
        self._thread = ThreadPoolExecutor(1, "bulk")
        self._sending: Future[None] | None = None

    def add(self, fields: Fields) -> None:
        source = dict(fields)
        if not fields["lead"]:
            source["lead"] = source.pop("page")
        self._queue("index", fields["id"], to_json(source) + b"\n")

    def remove(self, page_id: str) -> None:
        self._queue("delete", page_id, b"")

    def finish(self) -> None:
        self._hand_over()
        self._wait()

    def close(self) -> None:
        self._thread.shutdown()

    def _queue(self, verb: str, page_id: str, source: bytes) -> None:
        self._actions[page_id] = action = to_json({verb: {"_id": document_id(page_id)}}) + b"\n" + source
        self._bytes += len(action)
        if self._bytes >= _BATCH_BYTES:
            self._hand_over()

    def _hand_over(self) -> None:
        self._wait()
        if self._actions:
            self._sending = self._thread.submit(self._send, list(self._actions.values()))
        self._actions, self._bytes = {}, 0

    def _wait(self) -> None:
        if self._sending is not None:
            self._sending.result()

    def _send(self, actions: list[bytes], attempt: int = 0) -> None:
        refused = self._refused(actions)
        for _, error in refused:
            if error.code not in _TOO_MUCH or attempt == len(BACK_OFF_SECONDS):
                raise error
        if again := [action for action, _ in refused]:
            time.sleep(BACK_OFF_SECONDS[attempt])
            # A batch too large for the server's heap is refused however long we wait.
            for half in filter(None, (again[::2], again[1::2])):
                self._send(half, attempt + 1)

    def _refused(self, actions: list[bytes]) -> list[tuple[bytes, RefusedError]]:
        try:
            # Without `require_alias` the server would make a new index if the draft had been deleted.
            reply = self._client.request(
                "POST",
                f"/{self._alias}/_bulk",
                b"".join(actions),
                wait=WRITE_SECONDS,
                require_alias="true",
                filter_path="items.*.status,items.*.error",
            )
        except RefusedError as error:
            return [(action, error) for action in actions]
        results = (result for item in reply["items"] for result in item.values())
        return [
            (action, RefusedError(self._client.location, result["status"], result["error"]))
            for action, result in zip(actions, results, strict=True)
            if "error" in result
        ]
