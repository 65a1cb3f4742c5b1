"""Worker processes, for the parsing that one interpreter cannot do fast enough."""

import os
import signal
import threading
import time
from concurrent.futures import Executor
from typing import cast

import loky


def worker_count() -> int:
    """One process feeds the index, and cannot keep up with more."""
    return min(int(loky.cpu_count()), 6)


def open_pool(workers: int) -> Executor:
    return cast(
        Executor, loky.ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(os.getpid(),))
    )


def _start_worker(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that was killed."""

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=leave_with_parent, daemon=True).start()
