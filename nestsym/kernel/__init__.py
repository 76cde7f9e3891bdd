"""The only code that can make a theorem. `docs/trust.md` says what it relies on."""

# Terms overload Python's operators with these, so they must be loaded before any term is used.
from nestsym.kernel.language import logic, matrices, numbers

__all__ = ["logic", "matrices", "numbers"]
