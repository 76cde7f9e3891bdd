"""Facts of calculus, in one module for each subject."""

from nestsym.kernel.citations import asymptotics, derivatives, integrals, series

__all__ = ["asymptotics", "derivatives", "integrals", "series"]
