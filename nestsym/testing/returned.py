"""From whatever a function returns to named lists of floats."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np


def answer_of(returned: Any, kind: str, shape: tuple[int, ...]) -> dict[str, Any]:
    """Scores are fitness, (fitness, complexity), or a mapping with those keys."""
    if kind == "communicability":
        if isinstance(returned, Mapping):
            returned = [[returned[i][j] for j in range(shape[1])] for i in range(shape[0])]
        return {"communicability": _floats(returned, rescale=False)}
    if isinstance(returned, Mapping):
        named = {name: returned[name] for name in ("fitness", "complexity") if name in returned}
        named = named or {"fitness": [returned[row] for row in range(shape[0])]}
    elif _is_pair(returned, shape):
        named = {"fitness": returned[0], "complexity": returned[1]}
    else:
        named = {"fitness": returned}
    return {name: _floats(scores, rescale=True) for name, scores in named.items()}


def _is_pair(returned: Any, shape: tuple[int, ...]) -> bool:
    if isinstance(returned, np.ndarray):
        return returned.shape == (2, shape[0]) == (2, shape[1])
    if not isinstance(returned, tuple | list) or len(returned) < 2:
        return False
    return isinstance(returned[0], Sized) and not len(returned[0]) == 1 < len(returned) == shape[0]


def _floats(numbers: Any, rescale: bool) -> Any:
    if numbers is None:
        raise TypeError("it is None")
    for conversion in ("toarray", "to_numpy", "tolist"):
        if hasattr(numbers, conversion):
            numbers = getattr(numbers, conversion)()
    array = np.array(numbers, object)
    if any(isinstance(number, complex) for number in array.flat):
        array = np.real_if_close(array.astype(complex), tol=1e-9)
        if np.iscomplexobj(array):
            raise TypeError("it holds complex numbers")
    # Exact unnormalised scores can lie outside the range of floats.
    if rescale and array.size and not isinstance(array.flat[0], float | np.floating):
        greatest = abs(array).max()
        if greatest != 0 and not 1e-300 < greatest < 1e300:
            array = array / greatest
    return np.asarray(array).astype(float).tolist()
