"""Claims without proofs. An id that starts with `false` or `undefined` says what to expect."""

from fractions import Fraction

from nestsym.claims.api import (
    And,
    Claim,
    Converges,
    Eq,
    Eventually,
    ForAll,
    Limit,
    Max,
    Product,
    Series,
    Sum,
    TendsTo,
    TendsToInfinity,
    binomial,
    cos,
    define,
    exp,
    factorial,
    floor,
    integers,
    log,
    reals,
    recurrence,
    sequence,
    sqrt,
)

n, m, j = integers("n m j")
a, b, c, r, K = reals("a b c r K")
x, y, u = sequence("x"), sequence("y"), sequence("u")
half = Fraction(1, 2)
phi = (1 + sqrt(5)) / 2


def first_order(start, step, first=0):
    return recurrence(Eq(x(first), start), Eq(x(n + 1), step))[0]


def second_order(zeroth, first, step):
    return recurrence(Eq(x(0), zeroth), Eq(x(1), first), Eq(x(n + 2), step))[0]


def coupled(x_start, y_start, x_step, y_step):
    starts = Eq(x(0), x_start), Eq(y(0), y_start)
    return recurrence(*starts, Eq(x(n + 1), x_step), Eq(y(n + 1), y_step))


def always(name, statement, *given, start=0):
    return Claim(name, statement, given=[n >= start, *given])


hanoi = first_order(1, 2 * x(n) + 1, first=1)
always("hanoi", Eq(hanoi(n), 2**n - 1), start=1)
always("hanoi-later", Eq(hanoi(n), 2**n - 1), n >= floor(sqrt(10)), start=1)
always("false-hanoi", Eq(hanoi(n), n**2 - n + 1), start=1)
always("undefined-before-start", Eq(hanoi(n), 2**n - 1))
Claim("hanoi-grows", TendsToInfinity(hanoi(n), n))
Claim("hanoi-ratio", Eq(Limit(hanoi(n + 1) / hanoi(n), n), 2))
Claim("false-hanoi-settles", TendsTo(hanoi(n), n, -1))
Claim("undefined-limit", Eq(Limit(hanoi(n), n), -1))

affine = first_order(c, a * x(n) + b)
always("affine", Eq(affine(n), a**n * c + b * (1 - a**n) / (1 - a)), a > 1)
always("undefined-affine", Eq(affine(n), a**n * c + b * (1 - a**n) / (1 - a)))
always("affine-as-sum", Eq(affine(n), a**n * c + b * Sum(a**j, (j, 0, n - 1))))
Claim("affine-limit", Eq(Limit(affine(n), n), b / (1 - a)), given=[abs(a) < 1])
Claim("false-affine-limit", Eq(Limit(affine(n), n), b / (1 + a)), given=[abs(a) < 1])
Claim("affine-second", Eq(affine(2), a**2 * c + a * b + b))

fib = second_order(0, 1, x(n + 1) + x(n))
always("binet", Eq(fib(n), (phi**n - (1 - phi) ** n) / sqrt(5)))
always("cassini", Eq(fib(n + 1) * fib(n - 1) - fib(n) ** 2, (-1) ** n), start=1)
always("fibonacci-sum", Eq(Sum(fib(j), (j, 0, n)), fib(n + 2) - 1))
always("fibonacci-squares", Eq(Sum(fib(j) ** 2, (j, 1, n)), fib(n) * fib(n + 1)))
always("fibonacci-doubling", Eq(fib(2 * n + 1), fib(n) ** 2 + fib(n + 1) ** 2))
always("fibonacci-addition", Eq(fib(m + n + 1), fib(m + 1) * fib(n + 1) + fib(m) * fib(n)), m >= 0)
always("fibonacci-bound", fib(n) < 2**n)
always("fibonacci-linear", fib(n) >= n, start=5)
always("fibonacci-rises", fib(n + 1) >= fib(n))
always("false-fibonacci-bound", fib(n) <= 1000 * n**3)
Claim("fibonacci-ratio", Eq(Limit(fib(n + 1) / fib(n), n), phi))
Claim("false-fibonacci-ratio", Eq(Limit(fib(n + 1) / fib(n), n), Fraction(1618, 1000)))
Claim("series", Eq(Series(hanoi(j) / 4**j, j, 1), Fraction(2, 3)))
Claim("fibonacci-eventually", Eventually(fib(n) > 100, n))

always("double-root", Eq(second_order(1, 6, 6 * x(n + 1) - 9 * x(n))(n), (n + 1) * 3**n))
always("two-roots", Eq(second_order(2, a + b, (a + b) * x(n + 1) - a * b * x(n))(n), a**n + b**n))
always("chebyshev", Eq(second_order(1, cos(a), 2 * cos(a) * x(n + 1) - x(n))(n), cos(n * a)))
averaged = second_order(a, b, (x(n + 1) + x(n)) / 2)
Claim("averages", TendsTo(averaged(n), n, (a + 2 * b) / 3))
(cubic,) = recurrence(
    Eq(x(0), 0), Eq(x(1), 1), Eq(x(2), 4), Eq(x(n), 3 * x(n - 1) - 3 * x(n - 2) + x(n - 3))
)
always("third-order", Eq(cubic(n), n**2))
always("inhomogeneous", Eq(first_order(0, 2 * x(n) + n)(n), 2**n - n - 1))
Claim("geometric-input", TendsTo(first_order(1, x(n) + 1 / 2 ** (n + 1))(n), n, 2))
Claim("damped-input", TendsTo(first_order(1, x(n) / 2 + 1 / 3**n)(n), n, 0))
always("factorial", Eq(first_order(1, (n + 1) * x(n))(n), factorial(n)))
catalan = first_order(1, (4 * n + 2) * x(n) / (n + 2))
always("catalan", Eq(catalan(n), binomial(2 * n, n) / (n + 1)))
deranged = second_order(1, 0, (n + 1) * (x(n + 1) + x(n)))
always("derangements", Eq(deranged(n), factorial(n) * Sum((-1) ** j / factorial(j), (j, 0, n))))
shrinking = first_order(1, n * x(n) / (n + 1), first=1)
always("variable-coefficient", Eq(shrinking(n), 1 / n), start=1)
Claim("variable-limit", TendsTo(shrinking(n), n, 0))
accumulated = first_order(0, x(n) + u(n))
always("any-input", Eq(accumulated(n), Sum(u(j), (j, 0, n - 1))))

p, q = coupled(1, 0, 2 * x(n) + y(n), x(n) + 2 * y(n))
always("coupled-both", And(Eq(p(n), (3**n + 1) / 2), Eq(q(n), (3**n - 1) / 2)))
always("coupled-one", Eq(p(n), (3**n + 1) / 2))
Claim("coupled-ratio", TendsTo(q(n) / p(n), n, 1))
top, bottom = coupled(1, 1, x(n) + 2 * y(n), x(n) + y(n))
always("pell", Eq(top(n) ** 2 - 2 * bottom(n) ** 2, (-1) ** (n + 1)))
always("pell-positive", top(n) / bottom(n) >= 1)
well, ill = coupled(1, 0, (1 - a) * x(n) + b * y(n), a * x(n) + (1 - b) * y(n))
always("conserved", Eq(well(n) + ill(n), 1))
Claim("markov", TendsTo(ill(n), n, a / (a + b)), given=[a > 0, a < 1, b > 0, b < 1])
arithmetic, geometric = coupled(2, 1, (x(n) + y(n)) / 2, sqrt(x(n) * y(n)))
always("means-ordered", geometric(n) <= arithmetic(n))
Claim("means-converge", Converges(arithmetic(n), n))

moebius = first_order(a, x(n) / (1 + x(n)))
always("moebius", Eq(moebius(n), a / (1 + n * a)), a > 0)
Claim("moebius-limit", TendsTo(moebius(n), n, 0), given=[a > 0])
always("undefined-step", first_order(Fraction(-1, 3), x(n) / (1 + x(n)))(n) < 0)
always("squaring", Eq(first_order(a, x(n) ** 2)(n), a ** (2**n)), a > 0)
sylvester = first_order(2, x(n) ** 2 - x(n) + 1)
always("sylvester", Eq(sylvester(n), 1 + Product(sylvester(j), (j, 0, n - 1))))
always("sylvester-sum", Eq(Sum(1 / sylvester(j), (j, 0, n - 1)), 1 - 1 / (sylvester(n) - 1)))
lyness = second_order(a, b, (1 + x(n + 1)) / x(n))
always("lyness", Eq(lyness(n + 5), lyness(n)), a > 0, b > 0)

heron = first_order(c, (x(n) + a / x(n)) / 2)
always("heron-bound", heron(n) >= sqrt(a), a > 0, c > 0, start=1)
always("heron-falls", heron(n + 1) <= heron(n), a > 0, c > 0, start=1)
always("false-heron-falls", heron(n + 1) <= heron(n), a > 0, c > 0)
Claim("heron", Eq(Limit(heron(n), n), sqrt(a)), given=[a > 0, c > 0])
Claim("false-heron", Eq(Limit(heron(n), n), a), given=[a > 0, c > 0])
stock = first_order(c, r * x(n) / (1 + (r - 1) * x(n) / K))
always("beverton-holt", Eq(stock(n), K * c / (c + (K - c) / r**n)), r > 1, K > 0, c > 0)
Claim("beverton-holt-limit", TendsTo(stock(n), n, K), given=[r > 1, K > 0, c > 0])
logistic = first_order(c, r * x(n) * (1 - x(n)))
always("logistic-range", And(logistic(n) >= 0, logistic(n) <= 1), r >= 0, r <= 4, c >= 0, c <= 1)
Claim("logistic-dies", TendsTo(logistic(n), n, 0), given=[r > 0, r < 1, c >= 0, c <= 1])
settling = first_order(Fraction(1, 10), 5 * half * x(n) * (1 - x(n)))
Claim("logistic-settles", TendsTo(settling(n), n, Fraction(3, 5)))
radical = first_order(0, sqrt(2 + x(n)))
always("radical-bound", radical(n) < 2)
always("radical-rises", radical(n + 1) > radical(n))
Claim("radical", Eq(Limit(radical(n), n), 2))
Claim("radical-function", TendsTo(exp(radical(n)) / radical(n + 1), n, exp(2) / 2))
Claim("false-radical", TendsTo(radical(n), n, -1))
Claim("continued-fraction", TendsTo(first_order(1, 1 + 1 / x(n))(n), n, phi))
Claim("unbounded", TendsToInfinity(first_order(1, x(n) + 1 / x(n))(n), n))
always("root-growth", first_order(1, x(n) + 1 / x(n))(n) ** 2 >= 2 * n + 1)
Claim("logarithm", TendsTo(first_order(1, log(1 + x(n)))(n), n, 0))
Claim("false-flipping", TendsTo(first_order(1, -x(n))(n), n, 0))
always("clipped", first_order(5, Max(x(n) - 2, 0))(n) <= 5)

gap = define("gap", 2**n - hanoi(n), of=[n])
Claim("abbreviation", ForAll(n, Eq(gap(n), 1), where=n >= 1))
Claim("no-recurrence", a**2 + b**2 >= 2 * a * b)
Claim("false-no-recurrence", Eq(sqrt(a**2), a))
