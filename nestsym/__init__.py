"""Machine-checked mathematics of nested and low-rank network models."""

from typing import TYPE_CHECKING

from nestsym.exports import loaded_on_use

if TYPE_CHECKING:
    from nestsym.catalogue import claim as claim
    from nestsym.catalogue import latex as latex
    from nestsym.catalogue import verify as verify
    from nestsym.checking import check as check
    from nestsym.checking import check_file as check_file
    from nestsym.errors import InputError as InputError
    from nestsym.modelling import Model as Model
    from nestsym.nested.staircase import Staircase as Staircase
    from nestsym.scoring import limits as limits

_HOME_OF = {
    "InputError": "errors",
    "Model": "modelling",
    "Staircase": "nested.staircase",
    "check": "checking",
    "check_file": "checking",
    "claim": "catalogue",
    "latex": "catalogue",
    "limits": "scoring",
    "verify": "catalogue",
}

__all__ = list(_HOME_OF)
__getattr__ = loaded_on_use(__name__, _HOME_OF)


def __dir__() -> list[str]:
    return __all__
