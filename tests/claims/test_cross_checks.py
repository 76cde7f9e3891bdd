"""A cross-check notices a wrong value, and reports no more digits than it reached."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb

from nestsym.claims.api import Eq, Limit, define, integer, real, sqrt
from nestsym.claims.cross_checks import CrossCheck, cross_check, precision
from nestsym.claims.extrapolation import estimate_limit
from nestsym.kernel.verdicts import Statement

x, n = real("x"), integer("n")
root = define("root", sqrt(x), [x])


@pytest.mark.parametrize("digits, noticed", [(30, False), (50, True)])
def test_an_experiment_that_is_wrong_in_the_fortieth_digit(digits, noticed):
    def experiment(_):
        return {root: lambda value: mpmath.sqrt(value) * (1 + mpmath.mpf(10) ** -40)}

    report = cross_check(Statement((x > 0,), Eq(root(x) ** 2, x)), experiment, digits)
    assert (report.disagreement is not None) == noticed
    assert report.digits == (None if noticed else digits)


def test_a_case_with_no_digits_is_the_least():
    report = CrossCheck()
    for reached in (0, 7):
        report.count(reached, slow=True)
    assert report.slow_digits == 0


def limit_report(value):
    return cross_check(Statement((), Eq(Limit(n / (n + 1), n), value)), lambda _: {}, 50)


def test_a_wrong_limit_is_noticed():
    assert limit_report(1).disagreement is None
    assert limit_report(Fraction(101, 100)).disagreement is not None


def test_a_slow_limit_reports_only_the_digits_that_agree():
    assert limit_report(1).slow_digits > 20
    assert (limit_report(1 + Fraction(2, 10**8)).slow_digits or 0) <= 8


@pytest.mark.parametrize(
    "value_at, slow", [(lambda k: 1 + arb(2) ** -k, False), (lambda k: arb(k) / (k + 3), True)]
)
def test_an_estimate_holds_the_limit(value_at, slow):
    with precision(50):
        estimate = estimate_limit(value_at, 50)
        assert estimate.slow == slow
        assert estimate.value.contains(1) and estimate.value.rad() < 1e-20


@pytest.mark.parametrize("body", [(-1) ** n, x**n / (1 + x**n)])
def test_a_limit_that_fails_somewhere_has_no_cases_in_its_favour(body):
    report = cross_check(Statement((x > 0,), Eq(Limit(body, n), 1)), None, 50)
    assert (report.cases, report.slow_cases) == (0, 0)


def test_an_inequality_reports_only_the_digits_of_its_slow_limit():
    report = cross_check(Statement((), Limit(1 + 1 / sqrt(n) ** 3, n) < 2), lambda _: {}, 50)
    assert 0 < report.slow_digits < 10
