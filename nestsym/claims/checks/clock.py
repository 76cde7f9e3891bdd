"""Sharing a statement's time among the attempts on it, by interrupting one that overruns."""

import _thread
import logging
import signal
import threading
from collections.abc import Callable
from math import inf
from time import monotonic, sleep
from types import FrameType
from typing import TypeVar

from nestsym.kernel.terms import KernelError
from nestsym.provers.core import ProofFailed

T = TypeVar("T")

_TICK = 0.02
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


def enable_interruptions() -> None:
    """Without this, which takes over SIGINT, an attempt runs for as long as it likes."""

    def tick() -> None:
        while True:
            sleep(_TICK)
            if monotonic() >= _deadlines[-1]:
                _thread.interrupt_main()

    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=tick, daemon=True).start()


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
        deadline = min(monotonic() + share * self.left, _deadlines[-1])
        depth = len(_deadlines)
        try:
            _deadlines.append(deadline)
            if monotonic() >= deadline:
                raise _Overrun
            return action()
        except (_Overrun, ProofFailed, KernelError):
            pass
        except Exception:
            # The search is untrusted: a fault in it costs a verdict, and can never make one.
            logging.getLogger(__name__).exception("a search failed")
        finally:
            del _deadlines[depth:]
        return None
