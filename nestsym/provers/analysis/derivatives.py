"""Derivatives by the rules of differentiation, each step checked by the kernel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical, collected
from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.language.calculus import DERIVATIVE, HasDerivative, Near
from nestsym.kernel.language.logic import OR, TRUE, And, Ge, Gt, Ne, conjuncts
from nestsym.kernel.language.numbers import ABS, POW
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, NUMBER, Term, fresh, substitute, symbol
from nestsym.notation.text import as_text
from nestsym.provers.analysis.inequalities import ORDERINGS, ascending
from nestsym.provers.analysis.values import value_in
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import Prove, by_logic, for_all, instance, use


@dataclass(frozen=True)
class Differentiation:
    """`theorem` says that `condition`, unless it is TRUE, implies HasDerivative(body, x, slope)."""

    slope: Term
    condition: Term
    theorem: Theorem

    def given(self, prove: Prove) -> Theorem:
        """The HasDerivative formula alone, once `prove` has shown each part of the condition."""
        return use(self.theorem, prove)


def differentiate(body: Term, x: Term, known: Sequence[Theorem] = ()) -> Differentiation:
    """The derivative of `body` in x. `known` has `HasDerivative(part, x, slope)` for any part
    that the rules do not cover, such as an unknown function."""
    return _differentiate(body, x, tuple(known))


@lru_cache(maxsize=1 << 10)
def _differentiate(body: Term, x: Term, known: tuple[Theorem, ...]) -> Differentiation:
    conditions: list[Term] = []
    given = {canonical(theorem.formula.args[0]): theorem for theorem in known}

    def assume(condition: Term) -> Theorem:
        conditions.append(condition)
        return rules.assume(condition)

    theorem = derivative(body, x, assume, lambda part: given.get(canonical(LAMBDA(x, part))))
    condition = And(*conditions)
    whole = theorem if condition is TRUE else rules.discharge(theorem, condition)
    return Differentiation(value_in(theorem), condition, whole)


def derivative(
    body: Term, x: Term, prove: Prove, special: Callable[[Term], Theorem | None] = lambda _: None
) -> Theorem:
    """A theorem `HasDerivative(body, x, slope)`. `special` may give one for any part of `body`."""

    def condition(formula: Term) -> Theorem:
        return rules.compute(formula) if _is_plainly_true(formula) else prove(formula)

    @cache
    def visit(node: Term) -> Theorem:
        if x not in node.free:
            return instance("derivative_constant", c=node, x=x)
        if node is x:
            return instance("derivative_variable", x=x)
        theorem = special(node) or by_rule(node)
        tidy = collected(canonical(value_in(theorem)))
        return rules.conclude(HasDerivative(node, x, tidy), theorem)

    def by_rule(node: Term) -> Theorem:
        name, operands, values = f"derivative_{node.op.name}", node.args, {"x": x}
        if node.op is DERIVATIVE:
            return _of_derivative(node, x, condition)
        if node.op is POW and operands[1].sort is INT and x not in operands[1].free:
            name, values["n"], operands = "derivative_integer_power", operands[1], operands[:1]
        elif name not in CITATIONS or any(operand.op is LAMBDA for operand in operands):
            raise ProofFailed(f"no rule differentiates {as_text(node)}")
        parts = [visit(operand) for operand in operands]
        for function, value, part in zip("fg", "ab", parts, strict=False):
            values |= {function: part.formula.args[0], value: value_in(part)}
        return use(name, *parts, condition, **values)

    return visit(body)


def _is_plainly_true(formula: Term) -> bool:
    if formula.op is OR:
        return any(map(_is_plainly_true, formula.args))
    if formula.op not in (Ne, Gt, Ge) or any(side.op is not NUMBER for side in formula.args):
        return False
    gap = formula.args[0].value - formula.args[1].value
    return bool({Ne: gap != 0, Gt: gap > 0, Ge: gap >= 0}[formula.op])


def derivative_at(function: Term, point: Term) -> Differentiation:
    """The derivative of a lambda at any term."""
    y = fresh(symbol("y"), function, point)
    general = differentiate(function(y), y)
    there = {y: point}
    return Differentiation(
        substitute(general.slope, there),
        substitute(general.condition, there),
        rules.instantiate(general.theorem, there),
    )


@lru_cache(maxsize=1 << 8)
def differentiate_nearby(body: Term, x: Term) -> Differentiation:
    """As `differentiate`, with a theorem that the derivative is the slope at all points near x."""
    here = differentiate(body, x)
    near = nearby(here.given(rules.assume), here.condition, x, rules.assume)
    condition = And(*sorted(near.assumptions, key=lambda assumption: assumption.key))
    whole = near if condition is TRUE else rules.discharge(near, condition)
    return Differentiation(here.slope, condition, whole)


def derivative_equation(theorem: Theorem) -> Theorem:
    """From a HasDerivative formula to the equation for the derivative."""
    function, point, value = theorem.formula.args
    return use("derivative_value", theorem, f=function, x=point, a=value)


def _of_derivative(node: Term, x: Term, prove: Prove) -> Theorem:
    inner = derivative_at(*node.args)
    equation = derivative_equation(inner.given(rules.assume))
    return locally(equation, inner.condition, derivative(inner.slope, x, prove), prove)


def locally(equation: Theorem, where: Term, known: Theorem, prove: Prove) -> Theorem:
    """The derivative of an equation's left side from `known`, that of its right side.

    The equation assumes `where`, an open condition that `prove` shows at the point.
    """
    other, x, value = known.formula.args
    function = LAMBDA(x, equation.formula.args[0])
    agree = nearby(equation, where, x, prove)
    return use("derivative_local", known, agree, f=function, g=other, x=x, a=value)


def nearby(theorem: Theorem, where: Term, x: Term, prove: Prove) -> Theorem:
    """That a theorem holds near x. It assumes `where`, an open condition that holds at x."""
    holds = LAMBDA(x, theorem.formula)
    if where is TRUE:
        return use("near_everywhere", for_all(x, theorem), P=holds, x=x)
    around = _all_open(conjuncts(where), x, prove)
    both = around.formula.args[0]
    return use("near_weaken", around, for_all(x, theorem, both(x)), P=both, Q=holds, x=x)


def _all_open(conditions: Sequence[Term], x: Term, prove: Prove) -> Theorem:
    around, *others = (_open(condition, x, prove) for condition in conditions)
    for other in others:
        first, second = around.formula.args[0], other.formula.args[0]
        around = use("near_both", around, other, P=first, Q=second, x=x)
    return around


def _open(condition: Term, x: Term, prove: Prove) -> Theorem:
    """A condition that holds near x, because it holds at x and is strict."""
    if x not in condition.free:
        y = fresh(x, condition, *(here := prove(condition)).assumptions)
        return use("near_everywhere", for_all(y, here), P=LAMBDA(y, condition), x=x)
    if condition.op is OR:
        # The rule for integer powers asks for a base that is not zero, or a natural exponent.
        return _weakened(_open(condition.args[0], x, prove), condition, x)
    if condition.op not in (Ne, *ORDERINGS):
        raise ProofFailed(f"{as_text(condition)} need not hold nearby")
    small, large = condition.args[::-1] if condition.op is Ne else ascending(condition)
    if small.op is ABS and condition.op is not Ne:
        # An absolute value has no derivative at zero, but each of its branches does.
        sides = [branch < large for branch in (small.args[0], -small.args[0])]
        return _weakened(_all_open(sides, x, prove), condition, x)
    gap = large if small.op is NUMBER and small.value == 0 else large - small
    smooth = derivative(gap, x, prove)
    law = "near_nonzero" if condition.op is Ne else "near_positive"
    near = use(law, smooth, prove, f=LAMBDA(x, gap), x=x, a=value_in(smooth))
    return (
        near if rules.alike(near.formula, Near(condition, x, x)) else _weakened(near, condition, x)
    )


def _weakened(near: Theorem, condition: Term, x: Term) -> Theorem:
    strong = near.formula.args[0]
    implied = for_all(x, by_logic(strong(x) >> condition))
    return use("near_weaken", near, implied, P=strong, Q=LAMBDA(x, condition), x=x)
