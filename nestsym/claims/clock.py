"""Time limits on a search, which is interrupted if it overruns."""

import _thread
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic
from types import FrameType
from typing import TypeVar

import z3

from nestsym.kernel.terms import KernelError
from nestsym.provers.core import ProofFailed

T = TypeVar("T")

_TICK = 0.02
_LONGEST_MILLISECONDS = 2**32 - 1
# It is only simulated. Any signal would do that the program is not using, so not SIGINT.
if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK
else:
    _SIGNAL = signal.SIGVTALRM
_deadlines = [inf]


class _Overrun(BaseException):
    """Not an `Exception`, so that no prover catches it by accident."""


def _interrupt(_: int, frame: FrameType | None) -> None:
    if monotonic() < _deadlines[-1] or frame is None or frame.f_globals is globals():
        return
    # A module that is half imported, or a z3 object half made, would spoil later attempts.
    while frame is not None and frame.f_globals is not globals():
        if frame.f_globals.get("__name__", "").startswith(("importlib", "_frozen_importlib", "z3")):
            return
        frame = frame.f_back
    raise _Overrun


@contextmanager
def interruptions() -> Iterator[None]:
    """Outside this, an attempt runs for as long as it likes. Only the main thread may enter it."""
    done = threading.Event()

    def tick() -> None:
        while not done.wait(_TICK):
            if monotonic() >= _deadlines[-1]:
                _thread.interrupt_main(_SIGNAL)

    before = signal.signal(_SIGNAL, _interrupt)
    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
        signal.signal(_SIGNAL, before)


def _until(deadline: float, action: Callable[[], T]) -> T:
    depth = len(_deadlines)
    try:
        _deadlines.append(min(deadline, _deadlines[-1]))
        if monotonic() >= _deadlines[-1]:
            raise _Overrun
        return action()
    finally:
        del _deadlines[depth:]


def within(seconds: float, search: Callable[[], T]) -> T:
    """The search's result, or `ProofFailed` if it overruns. Other threads cannot be interrupted."""
    if threading.current_thread() is not threading.main_thread():
        return search()
    # Python cannot interrupt z3, whose steps on large polynomials can take minutes.
    before = z3.get_param("timeout")
    z3.set_param("timeout", int(min(1000 * seconds + 1, _LONGEST_MILLISECONDS)))
    try:
        with interruptions():
            return _until(monotonic() + seconds, search)
    except _Overrun:
        raise ProofFailed(f"the search was stopped at its timeout of {seconds:g} s") from None
    finally:
        z3.set_param("timeout", before)


class Clock:
    """The time that is left of `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.end = monotonic() + seconds

    @property
    def left(self) -> float:
        return max(self.end - monotonic(), 0)

    def attempt(self, share: float, action: Callable[[], T]) -> T | None:
        """The action's result, unless it fails or takes more than that share of the time left."""
        try:
            return _until(monotonic() + share * self.left, action)
        except (_Overrun, ProofFailed, KernelError):
            pass
        except Exception:
            # The search is untrusted: a fault in it costs a verdict, and can never make one.
            logging.getLogger(__name__).exception("a search failed")
        return None
