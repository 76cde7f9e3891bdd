"""Calling somebody's function so that whatever it does becomes an outcome."""

import json
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.testing.returned import answer_of

Reply = dict[str, Any]
_LEAST_SECONDS_TO_IMPORT = 60


def call(function: Callable[..., Any], kind: str, matrix: list[list[float]]) -> Reply:
    """Either an `answer`, or a `fault` with its `detail`."""
    array = np.array(matrix)
    try:
        with warnings.catch_warnings(action="ignore"):
            returned = function(array.copy())
    except (Exception, SystemExit) as error:
        return {"fault": "raised", "detail": f"it raised {described(error)}"}
    try:
        return {"answer": answer_of(returned, kind, array.shape)}
    except Exception as error:
        found = type(returned).__name__
        return {"fault": "malformed", "detail": f"the {found} returned is not numbers: {error}"}


def described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = (str(Path(__file__).parent), "<frozen")
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"


class Worker:
    """A process that holds `MODULE:FUNCTION`, and is replaced if the function hangs or kills it."""

    def __init__(self, target: str, kind: str, timeout: float) -> None:
        self.target, self.kind, self.timeout = target, kind, timeout
        self.process: subprocess.Popen[str] | None = None

    def __call__(self, matrix: list[list[float]]) -> Reply:
        process = self.process or self._start()
        with suppress(OSError):
            print(json.dumps(matrix), file=process.stdin, flush=True)
        return self._reply(self.timeout)

    def close(self) -> None:
        if self.process is not None:
            with suppress(OSError), self.process:
                self.process.kill()
            self.process = None

    def _start(self) -> "subprocess.Popen[str]":
        arguments = [self.target, self.kind, str(self.timeout), json.dumps(sys.path)]
        # The worker takes over this interpreter's path before it imports nestsym.
        start = (
            "import json, sys; sys.path[:] = json.loads(sys.argv.pop());"
            "from nestsym.testing.worker import serve; serve(*sys.argv[1:])"
        )
        self.process = process = subprocess.Popen(
            [sys.executable, "-c", start, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.lines: SimpleQueue[str] = SimpleQueue()
        Thread(target=_forward, args=(process.stdout, self.lines), daemon=True).start()
        if "fault" in (reply := self._reply(max(self.timeout, _LEAST_SECONDS_TO_IMPORT))):
            self.close()
            raise InputError(f"cannot load {self.target}: {reply['detail']}")
        return process

    def _reply(self, seconds: float) -> Reply:
        try:
            if line := self.lines.get(timeout=seconds):
                return dict(json.loads(line))
            reply = {"fault": "raised", "detail": "it ended the Python process"}
        except Empty:
            reply = {"fault": "hung", "detail": f"it timed out: no answer within {seconds:g} s"}
        self.close()
        return reply


def _forward(stream: Any, lines: "SimpleQueue[str]") -> None:
    with suppress(ValueError, OSError):
        for line in stream:
            lines.put(line)
    lines.put("")
