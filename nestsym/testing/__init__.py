"""Exact regression tests for code that computes FCM, MEM or communicability.

pytest imports this package in every project beside which nestsym is installed, so each name loads
its module only on first use.
"""

from typing import TYPE_CHECKING

from nestsym.exports import loaded_on_use

if TYPE_CHECKING:
    from nestsym.testing.assertions import assert_communicability as assert_communicability
    from nestsym.testing.assertions import assert_iterate as assert_iterate
    from nestsym.testing.assertions import assert_limit as assert_limit
    from nestsym.testing.assertions import assert_passes_audit as assert_passes_audit
    from nestsym.testing.auditing import audit as audit
    from nestsym.testing.results import audit_results as audit_results
    from nestsym.testing.strategies import matrices as matrices
    from nestsym.testing.strategies import models as models
    from nestsym.testing.strategies import staircases as staircases
    from nestsym.testing.vector_files import read_vectors as read_vectors
    from nestsym.testing.vectors import make_vectors as make_vectors

_HOME_OF = {
    "assert_communicability": "assertions",
    "assert_iterate": "assertions",
    "assert_limit": "assertions",
    "assert_passes_audit": "assertions",
    "audit": "auditing",
    "audit_results": "results",
    "make_vectors": "vectors",
    "matrices": "strategies",
    "models": "strategies",
    "read_vectors": "vector_files",
    "staircases": "strategies",
}

__all__ = list(_HOME_OF)
__getattr__ = loaded_on_use(__name__, _HOME_OF)
