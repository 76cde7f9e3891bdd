"""Orthonormal eigenvectors of a rational model, as polynomials in their eigenvalue.

A maps V y to V T y, where T = ΔJ is self-adjoint for the scalar product J. If an irreducible q has
q(T) w = 0, then (q(T)/(T - λ)) w is an eigenvector for each root λ of q. An entry is a rational
polynomial in λ of lower degree than q, so it is zero only if that polynomial is.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from flint import arb, arb_mat, fmpq_mat, fmpq_poly

from nestsym.lowrank.algebraic import Family, Spectrum, polynomial_at
from nestsym.lowrank.balls import certain
from nestsym.lowrank.weights import too_long

_MOST_TERMS_IN_ROOTS = 10**5


def eigenvectors(
    metadegrees: fmpq_mat, metric: fmpq_mat, gram: fmpq_mat, spectrum: Spectrum, digits: int | None
) -> Any:
    operator, size = metric * gram, metadegrees.nrows()
    lifted = {
        family: [
            (metadegrees * block, _square_norm(block, gram, family))
            for block in _blocks(operator, gram, spectrum, family)
        ]
        for family in spectrum.families
    }
    wanted = [(x, *vector) for x in spectrum.descending for vector in lifted[x.family]]
    if digits is None:
        return _closed_forms(wanted, size)

    def columns() -> list[arb]:
        found = []
        for eigenvalue, block, square in wanted:
            root, degree = eigenvalue.ball(), eigenvalue.family.degree
            powers = arb_mat(degree, 1, [root**k for k in range(degree)])
            norm = polynomial_at(square, root).sqrt()
            found.append((arb_mat(block) * powers / norm).entries())
        return [column[i] for i in range(size) for column in found]

    return certain(columns, digits)


def _blocks(
    operator: fmpq_mat, gram: fmpq_mat, spectrum: Spectrum, family: Family
) -> Iterator[fmpq_mat]:
    """For each repetition of the family, the coefficients of λ⁰, λ¹, ... as columns."""
    rank, q = operator.nrows(), family.polynomial
    earlier: list[tuple[fmpq_mat, fmpq_mat]] = []
    for axis in range(rank):
        unit = fmpq_mat(rank, 1, [int(i == axis) for i in range(rank)])
        start = _horner(spectrum.minimal_polynomial // q, operator, unit)[-1]
        for block, dual in earlier:
            start -= block * (dual * start)
        if any(start.entries()):
            sums = _horner(q.right_shift(1), operator, start)
            block = fmpq_mat([column.entries() for column in reversed(sums)]).transpose()
            yield block
            if len(earlier) + 1 == family.multiplicity:
                return
            lowered = block.transpose() * gram
            earlier.append((block, (lowered * block).solve(lowered)))


def _horner(polynomial: fmpq_poly, operator: fmpq_mat, vector: fmpq_mat) -> list[fmpq_mat]:
    leading, *rest = reversed(polynomial.coeffs())
    sums = [vector * leading]
    for coefficient in rest:
        sums.append(operator * sums[-1] + vector * coefficient)
    return sums


def _square_norm(block: fmpq_mat, gram: fmpq_mat, family: Family) -> fmpq_poly:
    rows = (block.transpose() * gram * block).tolist()
    total = sum((fmpq_poly(row).left_shift(k) for k, row in enumerate(rows)), fmpq_poly())
    return total % family.polynomial


def _closed_forms(wanted: Sequence[Any], size: int) -> Any:
    import sympy

    from nestsym.lowrank.radicals import polynomial_in

    terms = size * sum(x.family.degree for x, *_ in wanted if x.family.degree > 2)
    if terms > _MOST_TERMS_IN_ROOTS:
        raise too_long()
    columns = []
    for eigenvalue, block, square in wanted:
        root, plain = eigenvalue.closed_form(), eigenvalue.family.degree <= 2
        scale = sympy.Pow(polynomial_in(root, square.coeffs()), -sympy.S.Half, evaluate=plain)
        entries = [polynomial_in(root, row) for row in block.tolist()]
        columns.append([x if x == 0 else sympy.Mul(x, scale, evaluate=plain) for x in entries])
    return sympy.Matrix(size, len(columns), lambda i, j: columns[j][i])
