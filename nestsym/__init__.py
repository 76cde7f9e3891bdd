"""Machine-checked mathematics of nested and low-rank network models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

# Each name loads its module on first use, so a command pays only for what it needs.
_HOME_OF = {
    "InputError": "nestsym.errors",
    "Model": "nestsym.modelling",
    "Staircase": "nestsym.nested.staircase",
    "check": "nestsym.checking",
    "check_file": "nestsym.checking",
    "claim": "nestsym.catalogue",
    "latex": "nestsym.catalogue",
    "limits": "nestsym.scoring",
    "verify": "nestsym.catalogue",
}

__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'nestsym' has no attribute {name!r}")
    return getattr(import_module(_HOME_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
