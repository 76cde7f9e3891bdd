import mpmath
import pytest
import sympy


class FullMatrix:
    """Independent answers from the whole n×n matrix, in mpmath."""

    @staticmethod
    def of(matrix):
        return mpmath.matrix(sympy.Matrix(matrix).evalf(mpmath.mp.dps).tolist())

    def expm(self, matrix, digits=150):
        with mpmath.workdps(digits):
            return mpmath.expm(self.of(matrix))

    def function(self, f, matrix, digits=150):
        with mpmath.workdps(digits):
            values, vectors = mpmath.eigsy(self.of(matrix))
            return vectors * mpmath.diag([f(x) for x in values]) * vectors.T

    def spectrum(self, matrix, digits=150):
        with mpmath.workdps(digits):
            values = mpmath.eigsy(self.of(matrix), eigvals_only=True)
            return sorted(
                (x for x in values if abs(x) > mpmath.mpf(10) ** (30 - digits)), reverse=True
            )

    @staticmethod
    def agree(found, wanted, digits=30, zero="1e-100"):
        """Each entry relative to its own size; what the reference has below `zero` must be 0."""
        found, wanted = list(found), list(wanted)
        assert len(found) == len(wanted)
        with mpmath.workdps(digits + 20):
            for x, y in zip(found, wanted, strict=True):
                x, y = (
                    mpmath.mpf(v.evalf(digits + 10, chop=1e-200))
                    if isinstance(v, sympy.Expr)
                    else v
                    for v in (x, y)
                )
                if abs(y) < mpmath.mpf(zero):
                    assert x == 0
                else:
                    assert abs(x - y) <= abs(y) * mpmath.mpf(10) ** -digits, (x, y)


@pytest.fixture(scope="session")
def full():
    return FullMatrix()
