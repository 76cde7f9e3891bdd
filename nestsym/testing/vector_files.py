"""Writing and reading a file of test vectors. docs/regression.md describes the format."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.testing.answers import Vector
from nestsym.testing.judging import compare

FORMAT, VERSION = "nestsym-vectors", 1
SECTIONS = ("fcm", "mem", "iterates", "models")


def vectors_text(vectors: dict[str, Any]) -> str:
    """JSON with one vector on each line."""

    def text(value: Any) -> str:
        if isinstance(value, list):
            return "[\n" + ",\n".join(map(json.dumps, value)) + "\n]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'"{key}": {text(value)}' for key, value in vectors.items()) + "\n}\n"


def read_vectors(path: str | Path) -> dict[str, Any]:
    vectors = read_json(path)
    if not isinstance(vectors, dict) or vectors.get("format") != FORMAT:
        raise InputError(f"{path} was not written by `nestsym vectors`")
    if vectors.get("version") != VERSION:
        raise InputError(
            f"{path} has format version {vectors.get('version')}; this release reads {VERSION}"
        )
    for name in SECTIONS:
        try:
            for vector in vectors.setdefault(name, []):
                _check_whole(vector)
        except (LookupError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(f"{path}: the section {name!r} is damaged ({error})") from None
    return vectors


def _check_whole(vector: Vector) -> None:
    """Reads all that an audit will read."""
    if missing := {"id", "regime", "required"} - set(vector):
        raise ValueError(f"a vector lacks {min(missing)!r}")
    if list(np.array(vector["matrix"], float).shape) != vector["shape"]:
        raise ValueError(f"{vector['id']} does not have its shape")
    for quantity in vector["floats"]:
        compare(vector, quantity, np.ones(np.shape(vector[quantity])))


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
