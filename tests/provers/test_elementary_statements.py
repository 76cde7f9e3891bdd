"""Statements without sums, limits or integrals: the true are proved, and their near misses not."""

import pytest

from nestsym.provers.core import ProofFailed
from nestsym.provers.search import prove
from nestsym.reading.statements import read_statement

TRUE = {
    "rational": [
        "1/(1 + b/(a*y)) = a*y/(a*y + b) for a > 0, b > 0, y > 0",
        "x^(-2) + x^2 >= 2 for x != 0",
        "x^2 >= 10^(-12) for x >= 10^(-6)",
        "x^100 + 99 >= 100*x",
        "(x + y + z + 1)^60 + (x - y)^200 >= 0",
        "(1/a - 1)*(1/b - 1)*(1/c - 1) >= 8 for a > 0, b > 0, c > 0, a + b + c = 1",
        "a^4 + b^4 + c^4 + d^4 >= 4*a*b*c*d",
        "(a + b + c + d)*(1/a + 1/b + 1/c + 1/d) >= 16 for a > 0, b > 0, c > 0, d > 0",
    ],
    "radical": [
        "sqrt(2)^2 - 2 = 0",
        "(2 + sqrt(5))^(1/3) - (sqrt(5) - 2)^(1/3) = 1",
        "(x^2)^(3/2) = abs(x)^3",
        "x^0.3*x^0.7 = x for x >= 0",
        "sqrt(x + 2*sqrt(x - 1)) = 1 + sqrt(x - 1) for x >= 1",
        "sqrt((a + c)^2 + (b + d)^2) <= sqrt(a^2 + b^2) + sqrt(c^2 + d^2)",
    ],
    "exponential": [
        "log(8)/log(2) = 3",
        "log(x*y) = log(-x) + log(-y) for x < 0, y < 0",
        "log(x + sqrt(x^2 + 1)) = -log(sqrt(x^2 + 1) - x)",
        "tanh(log((1 + x)/(1 - x))/2) = x for -1 < x < 1",
        "(k/m)^(1 - gamma) = m^(gamma - 1)*k^(1 - gamma) for k > 0, m > 0",
        "x^a*x^b = x^(a + b) for x >= 0, a > 0, b > 0",
        "(-x)^n = (-1)^n*x^n for n integer, n >= 0",
        "x^y*x = x^(y + 1) for x < 0, x^y > 0",
    ],
    "trigonometric": [
        "cos(pi/2) = 0",
        "sin(pi*x) = 0 for floor(x) = x",
        "cos(pi/5) = (1 + sqrt(5))/4",
        "cos(pi/12) = (sqrt(6) + sqrt(2))/4",
        "sin(x) + sin(y) = 2*sin((x + y)/2)*cos((x - y)/2)",
        "tan(x/2) = sin(x)/(1 + cos(x)) for 0 < x < pi",
        "sin(n*pi/2)^2 = (1 - (-1)^n)/2 for n integer",
        "cos(x) > cos(y) for 0 <= x < y <= pi",
    ],
    "by cases": [
        "exp(max(a, b)) = max(exp(a), exp(b))",
        "floor(x) + floor(x + 1/2) = floor(2*x)",
        "floor(sqrt(n^2 + n)) = n for n integer, n >= 0",
        "floor((n^3 - n)/6) = (n^3 - n)/6 for n integer",
        "n^2 - 3*m^2 != 2 for n integer, m integer",
        "n^2 != 2*m^2 for n integer, m integer, m >= 1",
        "binomial(n + 1, k + 1) = binomial(n, k) + binomial(n, k + 1) for n integer, k integer",
    ],
    "by derivatives": [
        "exp(x) >= 1 + x + x^2/2 + x^3/6",
        "x*log(x) >= -exp(-1) for x > 0",
        "log(1 + 1/x) > 2/(2*x + 1) for x > 0",
        "(1 + x)^r <= 1 + r*x for x > -1, 0 <= r <= 1",
        "1 - (1 - p)^k >= p for 0 <= p <= 1, k >= 1",
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2 for 0 < p < 1, 0 < q < 1",
        "sin(x) >= x - x^3/6 for x >= 0",
        "(1 - p)^20 <= exp(-20*p) for 0 <= p <= 1",
        "c > 1 for S = 1 - exp(-c*S), S > 0",
        "log(tanh(x))*log(cosh(x)) <= x for x >= 1",
    ],
    "by intervals": [
        "-p*log(p) - (1 - p)*log(1 - p) < 0.69314718056 for 0 < p < 1",
        "x^x >= 0.69 for x > 0",
        "sin(x) >= 2*x/pi for 0 <= x <= pi/2",
    ],
    "over the integers": [
        "2^n >= n^2 for n integer, n >= 4",
        "3^n >= n^3 for n integer, n >= 0",
        "factorial(n) > 10^n for n integer, n >= 25",
        "(1 + x)^n >= 1 + n*x for n integer, n >= 0, x >= -1",
        "binomial(2*n, n) <= 4^n for n integer, n >= 0",
        "binomial(n, k) <= 2^n for n integer, k integer, 0 <= k <= n",
        "exp(-c)*c^k/factorial(k) <= 1 for c > 0, k integer, k >= 0",
    ],
}

# Most of these fail, or are undefined, only at points that sampling does not reach.
FALSE = [
    "x/x = 1",
    "tan(x)*cos(x) = sin(x)",
    "(x^4 - 4)/(x^2 - 2) = x^2 + 2",
    "sqrt(x^2) = x",
    "log(x*y) = log(x) + log(y) for x*y > 0",
    "0^x = 0 for x >= 0",
    "(x*y - 1)^2 + x^2 >= 10^(-12)",
    "a^2 + b^2 + c^2 + d^2 >= 1.2361*(a*b + b*c + c*d)",
    "exp(x - sqrt(2)) > 1 + x - sqrt(2)",
    "sin(x) > 0 for 0 < x < 3.1416",
    "n^2 - 61*m^2 != 1 for n integer, m integer, m >= 1",
    "2^n >= n^2 for n integer, n >= 0",
    "8*n^3 != 27*m^3 for n integer, m integer, m >= 1",
]


@pytest.mark.parametrize("text", [text for texts in TRUE.values() for text in texts])
def test_a_true_statement_is_proved(text):
    formula = read_statement(text).statement.formula
    theorem = prove(formula)
    assert theorem.formula is formula
    assert not theorem.assumptions


@pytest.mark.parametrize("text", FALSE)
def test_a_false_statement_is_not(text):
    with pytest.raises(ProofFailed):
        prove(read_statement(text).statement.formula)
