"""Public names that load their module on first use, so a command pays only for what it needs."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def loaded_on_use(package: str, home_of: Mapping[str, str]) -> Callable[[str], Any]:
    """The package's `__getattr__`. `home_of` gives the module in it that defines each name."""

    def load(name: str) -> Any:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{home_of[name]}"), name)

    return load
