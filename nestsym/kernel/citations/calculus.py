"""Facts of calculus, in one module for each subject."""

from nestsym.kernel.citations import derivatives

__all__ = ["derivatives"]
