"""Sums, products, limits, derivatives and integrals: proved, refuted, or shown undefined."""

import pytest

from nestsym.provers.analysis.goals import prove_under
from nestsym.provers.core import ProofFailed
from nestsym.reading.statements import read_expression, read_statement

SUMS = [
    "sum(k^3, k, 1, n) = sum(k, k, 1, n)^2 for n integer, n >= 1",
    "sum(r^k, k, 0, n) = (1 - r^(n+1))/(1 - r) for r != 1, n integer, n >= 0",
    "sum(binomial(n,k)*a^k*b^(n-k), k, 0, n) = (a+b)^n for n integer, n >= 0",
    "sum(binomial(n,k)^2, k, 0, n) = binomial(2*n,n) for n integer, n >= 0",
    "sum(binomial(k,m), k, m, n) = binomial(n+1,m+1) for n integer, m integer, 0 <= m <= n",
    "sum(log(1+1/k), k, 1, n) = log(n+1) for n integer, n >= 1",
    "sum(sum(1/j, j, 1, k), k, 1, n) = (n+1)*sum(1/k, k, 1, n) - n for n integer, n >= 1",
    "sum((-1)^(k+1)/k, k, 1, 2*n) = sum(1/k, k, n+1, 2*n) for n integer, n >= 1",
    "sum(1/k^2, k, 1, n) <= 2 - 1/n for n integer, n >= 1",
    "sum(1/k^2, k, 1, n) < 2 for n integer, n >= 1",
    "sum(1/k, k, 1, n) >= log(n+1) for n integer, n >= 1",
    "prod(1 - 1/k^2, k, 2, n) = (n+1)/(2*n) for n integer, n >= 2",
    "prod((2*k-1)/(2*k), k, 1, n) = binomial(2*n,n)/4^n for n integer, n >= 1",
    "prod((k^3-1)/(k^3+1), k, 2, oo) = 2/3",
    "sum(k*q^(k-1), k, 1, oo) = 1/(1-q)^2 for abs(q) < 1",
    "sum(x^k/factorial(k), k, 0, oo) = exp(x)",
    "sum(x^k/k, k, 1, oo) = -log(1-x) for -1 <= x < 1",
    "sum((-1)^k/(2*k+1), k, 0, oo) = pi/4",
    "sum(1/(k^2*(k+1)), k, 1, oo) = pi^2/6 - 1",
    "sum(binomial(k+r-1,k)*p^k*(1-p)^r, k, 0, oo) = 1 for r integer, r >= 1, 0 < p < 1",
    "sum(1/k^3, k, 1, oo) < 1.21",
    "sum(1/k, k, 1, oo) = oo",
    "sum(sum(abs(i-j), j, 1, N), i, 1, N) = (N^3 - N)/3 for N integer, N >= 1",
    "sum(1/k^s, k, 1, oo) <= s/(s-1) for s > 1",
    "sum(q^k*cos(k*x), k, 0, oo) = (1-q*cos(x))/(1-2*q*cos(x)+q^2) for 0 < q < 1",
    "prod(2^k, k, 1, n) = 2^(n*(n+1)/2) for n integer, n >= 0",
    "sum((-1)^k/sqrt(k), k, 1, oo) < 0",
    "sum(1/sqrt(k), k, 1, oo) = oo",
]
LIMITS = [
    "limit((1+x)^(1/x), x, 0) = exp(1)",
    "limit(x^x, x, 0) = 1",
    "limit(1/x - 1/(exp(x)-1), x, 0) = 1/2",
    "limit((sqrt(x+h)-sqrt(x))/h, h, 0) = 1/(2*sqrt(x)) for x > 0",
    "limit(n^(1/n), n, oo) = 1",
    "limit(sqrt(n)*(sqrt(n+1)-sqrt(n)), n, oo) = 1/2",
    "limit(n^k*q^n, n, oo) = 0 for abs(q) < 1, k > 0",
    "limit(factorial(n)^(1/n)/n, n, oo) = exp(-1)",
    "limit(sin(n)/n, n, oo) = 0",
    "limit(floor(n*x)/n, n, oo) = x",
    "limit(sum(1/k, k, n+1, 2*n), n, oo) = log(2)",
    "limit(sum(exp(k/n), k, 1, n)/n, n, oo) = exp(1) - 1",
    "limit(cos(x/sqrt(n))^n, n, oo) = exp(-x^2/2)",
    "limit((a*n^2+b*n+c)/(d*n^2+1), n, oo) = a/d for d != 0",
    "limit(sum(1/sqrt(k), k, 1, n)/sqrt(n), n, oo) = 2",
    "limit((x^2-a^2)/(x-a), x, a) = 2*a",
    "limit(floor(-x^2), x, 0) = -1",
    "limit(abs((-1)^n + 1/n), n, oo) = 1",
    "limit(sum(n/(n^2+k^2), k, 1, n), n, oo) = pi/4",
    "limit(max((-1)^n, 1 + (-1)^n/n, -(-1)^n), n, oo) = 1",
    "limit((a^n + b^n)^(1/n), n, oo) = max(a, b) for a > 0, b > 0",
    "limit(a^n - b^n, n, oo) = 0 for 0 < a <= b <= 1, a >= b",
    "limit(binomial(2*n, n)*sqrt(n)/4^n, n, oo) = 1/sqrt(pi)",
]
DERIVATIVES = [
    "diff(x^n, x) = n*x^(n-1) for n integer, n >= 1",
    "diff(diff(x^2*y^3, x), y) = 6*x*y^2",
    "diff(diff(-p*log(p)-(1-p)*log(1-p), p), p) < 0 for 0 < p < 1",
    "diff(x*abs(x), x) = 2*abs(x)",
    "diff(sum(x^k, k, 0, n), x) = sum(k*x^(k-1), k, 1, n) for n integer, n >= 1, 0 < x < 1",
    "diff(sum(exp(-c)*c^k*x^k/factorial(k), k, 0, oo), x) = c*exp(c*(x-1)) for c > 0, x > 0",
    "diff(integral(sin(t)/(1+t^2), t, 0, x^2), x) = 2*x*sin(x^2)/(1+x^4)",
    "diff(diff(x^(-2), x), x) = 6/x^4 for x != 0",
    "diff(sum(x^k, k, 0, oo), x) = 1/(1-x)^2 for abs(x) < 1",
]
INTEGRALS = [
    "integral(x^a, x, 0, 1) = 1/(a+1) for a > -1",
    "integral(x^2, x, a, b) = (b^3-a^3)/3",
    "integral(log(x), x, 0, 1) = -1",
    "integral(x^n*exp(-x), x, 0, oo) = factorial(n) for n integer, n >= 0",
    "integral(exp(-x^2), x, -oo, oo) = sqrt(pi)",
    "integral(cos(m*x)*cos(n*x), x, 0, pi) = 0 for m integer, n integer, m > n >= 1",
    "integral(exp(-abs(x)), x, -oo, oo) = 2",
    "integral(p^k*(1-p)^(n-k), p, 0, 1) = 1/((n+1)*binomial(n,k))"
    " for n integer, k integer, 0 <= k <= n",
    "integral(integral(abs(x-y), y, 0, 1), x, 0, 1) = 1/3",
    "integral(exp(-a*x^2), x, 0, 1) <= 1 for a >= 0",
    "integral(sin(x)/x, x, 0, oo) = pi/2",
    "integral(1/(a^2+x^2)^(5/2), x, -a, a) = 5/(3*sqrt(2)*a^4) for a > 0",
    "integral(1/(x^2+x+1), x, 0, oo) = 2*pi/(3*sqrt(3))",
    "integral(a*t^(a-1)*exp(-t^a), t, 0, oo) = 1 for a > 0",
    "integral(sqrt(x^2), x, -1, 1) = 1",
    "integral(sin(0*x), x, 0, 1) = 0",
    "integral(abs(sin(x)), x, 0, 2*pi) = 4",
    "integral(x*sin(x)^2, x, 0, pi) = pi^2/4",
    "integral(exp(-x^4), x, -oo, 0) > 0",
]
FALSE = [
    ("sum(1/k^3, k, 1, oo) = 1.2", {}),
    ("sum(exp(-k^2), k, 0, oo) = sqrt(pi)/2", {}),
    ("limit(sum(1/k, k, 1, n) - log(n), n, oo) = 0", {}),
    ("integral(x^x, x, 1, 2) = 2", {}),
    ("integral(exp(-x^3), x, 0, oo) = 1", {}),
    ("integral(sin(x)/x, x, 0, 1) = 1", {}),
    ("sum(1/k, k, 1, n) < 30 for n integer, n >= 1", {"n": "10^13"}),
    ("prod(1-q^k, k, 1, oo) = 1 - q for 0 < q < 1", {"q": "1/2"}),
]
UNDEFINED = [
    ("sum(q^k, k, 0, oo) = 1/(1-q)", {"q": "2"}),
    ("sum(q^k, k, 0, oo) = 1/(1-q) for q < 1", {"q": "-1"}),
    ("sum(1/k^s, k, 1, oo) > 1 for s > 0", {"s": "1"}),
    ("sum(1/((k+a)*(k+a+1)), k, 0, oo) = 1/a for a != 0", {"a": "-3"}),
    ("limit(abs(x)/x*a, x, 0) = 0", {"a": "1"}),
    ("limit(q^n, n, oo) = 0", {"q": "-2"}),
    ("limit(a/x, x, 0) = 0", {"a": "1"}),
    ("diff(sqrt(x), x) > 0 for x >= 0", {"x": "0"}),
    ("diff(abs(x), x)^2 = 1", {"x": "0"}),
    ("integral(k^(-gamma), k, 1, oo) > 0 for gamma > 0", {"gamma": "1"}),
    ("integral(x^a, x, 0, 1) > 0", {"a": "-1"}),
    ("integral(1/x^2, x, a, 1) = 1/a - 1 for a != 0", {"a": "-1"}),
]
# Each would follow from a careless use of a rule.
NOT_THEOREMS = [
    "integral(1/x^2, x, -1, 1) = -2",
    "integral(1/x, x, -1, 1) = 0",
    "integral(x, x, -oo, oo) = 0",
    "integral(x^a, x, 0, 1) = 1/(a + 1) for a != -1",
    "sum(q^k, k, 0, oo) = 1/(1 - q) for q != 1",
    "sum((-1)^k, k, 0, oo) = 1/2",
    "sum(k, k, 1, n) = n*(n + 1)/2 for n integer",
    "sum((-1)^k*binomial(n, k), k, 0, n) = 0 for n integer, n >= 0",
    "sum(1/(k*(k + 1)), k, -1, n) = -1 - 1/(n + 1) for n integer, n >= 1",
    "limit(q^n, n, oo) = 0 for -1 <= q < 1",
    "limit(abs(x)/x, x, 0) = 1",
    "limit((1 + 1/n)^n, n, oo) = 1",
    "diff(abs(x), x)^2 = 1",
    "diff(sqrt(x)^2, x) = 1",
]


def assert_proved(formula):
    theorem = prove_under(formula)
    assert theorem.formula is formula
    assert not theorem.assumptions


def point_of(statement, values):
    return {x: read_expression(values[x.name]) for x in statement.formula.free}


@pytest.mark.parametrize("text", SUMS + LIMITS + DERIVATIVES + INTEGRALS)
def test_proves(text):
    assert_proved(read_statement(text).statement.formula)


@pytest.mark.parametrize(("text", "values"), FALSE)
def test_refutes_where_evaluation_cannot(text, values):
    statement = read_statement(text).statement
    assert_proved(statement.false_at(point_of(statement, values)))


@pytest.mark.parametrize(("text", "values"), UNDEFINED)
def test_tells_undefined_from_false(text, values):
    statement = read_statement(text).statement
    point = point_of(statement, values)
    assert_proved(statement.fails_at(point))
    with pytest.raises(ProofFailed):
        prove_under(statement.false_at(point))


@pytest.mark.parametrize("text", NOT_THEOREMS)
def test_does_not_prove(text):
    with pytest.raises(ProofFailed):
        prove_under(read_statement(text).statement.formula)
