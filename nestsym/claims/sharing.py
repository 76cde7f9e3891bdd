"""A long list of claims shared between two cores.

Theorems cannot leave the process that proved them, and neighbouring claims use the same lemmas. So
one process works from the front of the list and one from the back, until they meet.
"""

import gc
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from multiprocessing import Value, parent_process
from threading import Thread
from typing import Any, TypeVar

_Outcome = TypeVar("_Outcome")

# In a worker: how many names neither worker has taken.
_unclaimed: Any = None


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _prepare(unclaimed: Any) -> None:
    global _unclaimed
    _unclaimed = unclaimed
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    # Nearly every term stays cached, so frequent collection finds nothing and costs a sixth.
    gc.set_threshold(200_000, 20, 100)


def _take(work: Callable[[str], _Outcome], names: Sequence[str]) -> list[_Outcome]:
    outcomes = []
    for name in names:
        with _unclaimed.get_lock():
            if _unclaimed.value == 0:
                break
            _unclaimed.value -= 1
        outcomes.append(work(name))
    return outcomes


def from_both_ends(
    work: Callable[[str], _Outcome], names: Sequence[str], progress: Callable[[str], None]
) -> list[_Outcome]:
    unclaimed = Value("i", len(names))
    with ProcessPoolExecutor(2, initializer=_prepare, initargs=(unclaimed,)) as workers:
        front, back = (workers.submit(_take, work, order) for order in (names, names[::-1]))
        try:
            while not wait((front, back), timeout=0.2, return_when=FIRST_COMPLETED).done:
                progress(f"{len(names) - unclaimed.value} of {len(names)} entries")
        finally:
            # After a fault or an interrupt, this stops the workers.
            unclaimed.value = 0
        return front.result() + back.result()[::-1]
