"""The closed list of facts that the kernel takes without proof. Nothing here is from the papers."""

from importlib import import_module
from types import MappingProxyType

from nestsym.kernel.citations.entries import ENTRIES

_SUBJECTS = (
    "powers",
    "ranges",
    "limits",
    "elementary",
    "derivatives",
    "asymptotics",
    "integrals",
    "series",
    "matrix_entries",
    "linear_algebra",
    "matrix_limits",
    "matrix_analysis",
)
for _subject in _SUBJECTS:
    import_module(f"{__name__}.{_subject}")

# A copy, so that nothing entered later can be cited.
CITATIONS = MappingProxyType(dict(ENTRIES))
