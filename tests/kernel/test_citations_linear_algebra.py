"""Every citation about matrices is evaluated at random points, degenerate ones included."""

from random import Random

import pytest
from flint import arb, ctx, fmpq

from nestsym.kernel import rules
from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import EXISTS, And, Eq, Implies, Ne
from nestsym.kernel.language.matrices import Identity, Matrix, Zero
from nestsym.kernel.language.matrix_series import (
    MATRIX_POLYNOMIAL,
    MATRIX_TENDS_TO,
    POWER_SERIES,
    expm,
)
from nestsym.kernel.language.numbers import exp, sqrt
from nestsym.kernel.language.spectra import (
    det,
    eigenvalue,
    from_flint,
    inverse,
    multiplicity,
    rank,
    signature,
    to_flint,
)
from nestsym.kernel.terms import INT, MATRIX, REAL, Arrow
from nestsym.kernel.values import Grid, Undefined, Unknown
from tests.kernel.subjects import citations_of

NAMES = citations_of("matrix_entries", "linear_algebra", "matrix_limits")
FAR, CLOSE = fmpq(60), 1e-12


class Total(Evaluation):
    """Outside its domain an operator takes an arbitrary value, of the shape that it states."""

    def __init__(self, point):
        super().__init__()
        self.point = point

    def value(self, term, scope):
        if term.op is EXISTS:
            if not self.point.get("witnessed"):
                raise Unknown("no witness was built")
            return self.value(term.args[0], scope)(self.point[term.args[0].args[0].name])
        try:
            return super().value(term, scope)
        except Undefined:
            values = (self.value(arg, scope) for arg in term.args)
            random = Random(repr((term.op.name, *values)))
            if term.sort is not MATRIX:
                return fmpq(random.randint(-9, 9))
            sizes = term.op.shape(*term.args)
            return grid(random, *(int(self.value(size + 0, scope)) for size in sizes))

    def apply(self, op, values):
        if op is MATRIX_TENDS_TO:
            return all(self.compare(Eq, values[0](FAR + k), values[1]) for k in (0, 1))
        if op is POWER_SERIES:
            return self.apply(MATRIX_POLYNOMIAL, [*values, FAR])
        return super().apply(op, values)

    def compare(self, relation, left, right):
        if relation is Ne or isinstance(left, Grid):
            return super().compare(relation, left, right)
        if abs(arb(left - right)) < CLOSE:
            left = right = fmpq(0)
        return super().compare(relation, left, right)

    def quantified_range(self, formula, scope):
        lows, highs = self.bounds(formula, scope)
        return range(max(lows), min(highs, default=max(lows) + 4) + 1)


def grid(random, height, width):
    return Grid.tabulate(height, width, lambda *_: fmpq(random.randint(-2, 2)))


def diagonal(values):
    return Grid.tabulate(len(values), len(values), lambda a, b: fmpq(values[a] * (a == b)))


def times(first, *others):
    product = to_flint(first)
    for other in others:
        product *= to_flint(other)
    return from_flint(product)


def transposed(matrix):
    return from_flint(to_flint(matrix).transpose())


def rotation(random, size):
    twist, one = to_flint(grid(random, size, size)), to_flint(diagonal([1] * size))
    twist -= twist.transpose()
    return from_flint((one + twist).inv() * (one - twist))


def columns(matrix, chosen):
    return Grid.tabulate(matrix.rows, len(chosen), lambda a, b: matrix.at(a, chosen[b]))


def any_value(random, sort, sizes):
    if isinstance(sort, Arrow):
        seed = random.random()
        return lambda *args: any_value(Random(repr((seed, args))), sort.output, sizes)
    if sort is not MATRIX:
        return fmpq(random.choice((-1, 0, 1, 1, 2, *sizes)), 1 if sort is INT else 2)
    matrix = grid(random, random.choice(sizes), random.choice(sizes))
    if matrix.rows == matrix.cols and random.random() < 0.5:
        return times(matrix, diagonal(random.choices((1, -1), k=matrix.rows)), transposed(matrix))
    return matrix


def diagonalised(random, size):
    """M with its eigenvalues f, which are signed squares, and its eigenvectors Q."""
    roots = sorted((random.randint(-2, 2) for _ in range(size)), reverse=True)
    values = [root * abs(root) for root in roots]
    Q = rotation(random, size)
    M = times(Q, diagonal(values), transposed(Q))
    return {"M": M, "Q": Q, "n": fmpq(size), "f": lambda k: fmpq(values[int(k) - 1])}, roots


def spectral(random, size):
    return diagonalised(random, size)[0]


def compact(random, size):
    point, roots = diagonalised(random, size)
    kept = [place for place, root in enumerate(roots) if root]
    values = [roots[place] * abs(roots[place]) for place in kept]
    return {"M": point["M"], "Q": columns(point["Q"], kept), "N": diagonal(values)}


def signed(random, size):
    point, roots = diagonalised(random, size)
    kept = [place for place, root in enumerate(roots) if root]
    return {"M": point["M"], "N": columns(times(point["Q"], diagonal(roots)), kept)}


def factored(random, size):
    width = random.randint(0, 2)
    L, N = grid(random, size, width), grid(random, width, random.randint(0, 3))
    return {"M": times(L, N), "L": L, "N": N, "n": fmpq(width)}


def rotated(random, size):
    M, Q = grid(random, size, random.randint(0, 3)), rotation(random, size)
    return {"M": M, "Q": Q, "N": times(Q, M)}


def triangular(random, size):
    """Not symmetric, and often without a basis of eigenvectors."""
    full = grid(random, size, size)
    M = Grid.tabulate(size, size, lambda a, b: full.at(a, b) * (a <= b))
    return {"M": M}


def converging(random, size):
    K, L, step = (grid(random, size, size) for _ in range(3))
    shift = random.randint(-2, 2)

    def nearing(limit, delay):
        return lambda k: from_flint(to_flint(limit) + to_flint(step) * fmpq(1, 3) ** int(k - delay))

    alike = random.random() < 0.5
    first = L if alike else K
    return {"K": first, "L": L, "F": nearing(first, 0), "G": nearing(L, shift), "s": fmpq(shift)}


def geometric(random, size):
    M, one = grid(random, size, size), to_flint(diagonal([1] * size))
    total = (one - to_flint(M) * fmpq(1, 20)).inv()
    return {"M": M, "f": lambda k: fmpq(1, 20) ** int(k), "L": from_flint(total)}


def proportional(random, size):
    g, factor = any_value(random, Arrow((INT,), REAL), [size]), random.randint(-2, 2)
    return {"g": g, "f": lambda k: factor * g(k), "n": fmpq(size)}


# Points that random values would hardly ever give.
BUILDERS = {
    "spectral_theorem": spectral,
    "read_from_diagonal_form": spectral,
    "exponential_of_diagonal_form": spectral,
    "compact_spectral_theorem": compact,
    "congruent_to_signs": signed,
    "rank_factorisation": factored,
    "equal_gram_matrices": rotated,
    "eigenvalue_is_root": triangular,
    "power_series_value": geometric,
    "cauchy_schwarz_equality": proportional,
    **{f"matrix_limit_{name}": converging for name in ("same_tail", "add", "product")},
}


def verdicts(formula, builder, trials):
    """The truth of the conclusion, wherever the hypotheses hold and it can be evaluated."""
    hypotheses, conclusion = formula.args if formula.op is Implies else (And(), formula)
    for seed in range(trials):
        random = Random(seed)
        sizes = random.choices((0, 1, 1, 2, 2, 2, 3), k=random.choice((1, 1, 2)))
        free = sorted(formula.free, key=lambda variable: variable.name)
        point = {variable.name: any_value(random, variable.sort, sizes) for variable in free}
        if builder and seed % 2:
            point |= {"witnessed": True, **builder(random, sizes[0])}
        scope = {variable: point[variable.name] for variable in free}
        try:
            with ctx.workprec(128):
                if Total(point).value(hypotheses, scope):
                    yield Total(point).value(conclusion, scope)
        except Unknown:
            continue


@pytest.mark.parametrize("name", NAMES)
def test_citation_holds_at_random_points(name):
    slow = "series" in name
    found = list(verdicts(CITATIONS[name].formula(), BUILDERS.get(name), 30 if slow else 250))
    assert all(found)
    assert len(found) >= 5


@pytest.mark.parametrize(
    "name", ["entry_product", "inverse_cancels", "congruence_keeps_signature", "det_product"]
)
def test_the_points_expose_a_citation_without_its_hypotheses(name):
    assert not all(verdicts(CITATIONS[name].formula().args[1], None, 250))


SADDLE, JORDAN = Matrix([[1, 1], [1, 0]]), Matrix([[2, 1], [0, 2]])


@pytest.mark.parametrize(
    "formula",
    [
        Eq(det(SADDLE), -1),
        Eq(det(Identity(0)), 1),
        Eq(inverse(SADDLE), Matrix([[0, 1], [1, -1]])),
        Eq(rank(Zero(0, 3)), 0),
        Eq(rank(Matrix([[sqrt(2), 1, 0], [1, sqrt(3), 0]])), 2),
        Eq(signature(SADDLE), 1),
        Eq(signature(Matrix([[0, 0, 0], [0, 3, 0], [0, 0, 3]])), 2),
        Eq(multiplicity(JORDAN, 2), 2),
        Eq(multiplicity(JORDAN, sqrt(2)), 0),
        abs(eigenvalue(SADDLE, 1) - (1 + sqrt(5)) / 2) < fmpq(1, 10**15),
        eigenvalue(SADDLE, 2) < 0,
        abs(expm(JORDAN)[1, 2] - exp(2)) < fmpq(1, 10**15),
    ],
    ids=repr,
)
def test_computes(formula):
    assert rules.compute(formula).formula is formula


@pytest.mark.parametrize(
    "term",
    [
        signature(JORDAN),
        eigenvalue(JORDAN, 1),
        eigenvalue(SADDLE, 3),
        det(Zero(1, 2)),
        inverse(Zero(1, 1))[1, 1],
        rank(Matrix([[sqrt(2), 2], [1, sqrt(2)]])),
        multiplicity(SADDLE, (1 + sqrt(5)) / 2),
    ],
    ids=repr,
)
def test_computes_nothing_outside_the_domain_or_in_doubt(term):
    with pytest.raises(Unknown):
        rules.compute((term > 0) | (term <= 0))
