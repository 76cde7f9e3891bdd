"""The process in which an audited function runs: a matrix in and a reply out, as lines of JSON."""

import faulthandler
import json
import os
import sys
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from nestsym.errors import InputError
from nestsym.testing.calling import call, described


def serve(target: str, kind: str, timeout: str) -> None:
    # The function gets the null device for its own input and printing.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    sys.argv, sys.dont_write_bytecode = [target], True

    def reply(content: dict[str, Any]) -> None:
        print(json.dumps(content), file=replies, flush=True)

    try:
        function = _load(target)
    except (Exception, SystemExit) as error:
        detail = str(error) if isinstance(error, InputError) else described(error)
        return reply({"fault": "raised", "detail": detail})
    reply({})
    for request in requests:
        # If the audit itself is killed, a function that hangs must not be left running.
        faulthandler.dump_traceback_later(2 * float(timeout) + 5, exit=True, file=null)
        reply(call(function, kind, json.loads(request)))
        faulthandler.cancel_dump_traceback_later()
    return None


def _load(target: str) -> Callable[..., Any]:
    place, _, name = target.rpartition(":")
    if place.lower().endswith(".py"):
        path = Path(place).resolve()
        spec = spec_from_file_location(path.stem, path)
        if not path.is_file() or spec is None or spec.loader is None:
            raise InputError(f"there is no file {place}")
        sys.path.insert(0, str(path.parent))
        module = module_from_spec(spec)
        sys.modules.setdefault(path.stem, module)
        spec.loader.exec_module(module)
    else:
        sys.path.insert(0, os.getcwd())
        module = import_module(place)
    function: object = reduce(getattr, name.split("."), module)
    if not callable(function):
        raise InputError(f"{name} is not a function")
    return function
