"""A long list of claims shared between two cores.

Theorems cannot leave the process that proved them, and neighbouring claims use the same lemmas. So
one process works from the front of the list and one from the back, until they meet.
"""

import gc
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Value, parent_process
from threading import Thread
from typing import Any, TypeVar

_Outcome = TypeVar("_Outcome")

# How many names neither process has taken.
_unclaimed: Any = None


def _prepare(unclaimed: Any) -> None:
    global _unclaimed
    _unclaimed = unclaimed
    # Nearly every term stays cached, so frequent collection finds nothing and costs a sixth.
    gc.set_threshold(200_000, 20, 100)


def _follow_parent(unclaimed: Any) -> None:
    """Prepare the second process, which must not outlive the first even if that is killed."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    _prepare(unclaimed)
    Thread(target=watch, daemon=True).start()


def _take(
    work: Callable[[str], _Outcome],
    names: Sequence[str],
    progress: Callable[[str], None] | None = None,
) -> list[_Outcome]:
    outcomes = []
    try:
        for name in names:
            with _unclaimed.get_lock():
                if _unclaimed.value == 0:
                    break
                _unclaimed.value -= 1
            if progress:
                progress(f"{name} ({len(names) - _unclaimed.value} of {len(names)})")
            outcomes.append(work(name))
    finally:
        # After a fault or an interrupt, this stops the other process too.
        _unclaimed.value = 0
    return outcomes


def from_both_ends(
    work: Callable[[str], _Outcome], names: Sequence[str], progress: Callable[[str], None]
) -> list[_Outcome]:
    _prepare(Value("i", len(names)))
    if os.cpu_count() == 1:
        return _take(work, names, progress)
    with ProcessPoolExecutor(1, initializer=_follow_parent, initargs=(_unclaimed,)) as other:
        back = other.submit(_take, work, names[::-1])
        return _take(work, names, progress) + back.result()[::-1]
