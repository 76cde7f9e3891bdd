"""Finding values for a pattern's variables that turn it into a given term."""

from nestsym.kernel.canonical import canonical, collected, linear_parts
from nestsym.kernel.terms import (
    APPLY,
    INT,
    LAMBDA,
    REAL,
    SYMBOL,
    Term,
    fits,
    fresh,
    substitute,
    symbol,
)

Binding = dict[Term, Term]


def match(
    pattern: Term,
    target: Term,
    variables: frozenset[Term],
    binding: Binding,
    bound: frozenset[Term] = frozenset(),
) -> Binding | None:
    """Extend `binding`. An index such as `n + 1` is solved for; `f(k)` under a binder gives f."""
    unknown = [free for free in pattern.free if free in variables and free not in binding]
    if not unknown:
        known = {free: binding[free] for free in pattern.free if free in binding}
        return binding if _same(substitute(pattern, known), target) else None
    if pattern.op is SYMBOL:
        return _bind(pattern, target, binding, bound)
    if pattern.op is APPLY and pattern.args[0] in unknown:
        head, *inputs = pattern.args
        if bound.issuperset(inputs) and len(set(inputs)) == len(inputs):
            return _bind(head, LAMBDA(*inputs, target), binding, bound)
    if pattern.op is LAMBDA and target.op is LAMBDA and fits(target.sort, pattern.sort):
        names: list[Term] = []
        for variable in target.args[:-1]:
            like = symbol("k", variable.sort) if variable.name[0] == "#" else variable
            names.append(fresh(like, pattern, target, *names, *bound, *variables))
        return match(pattern(*names), target(*names), variables, binding, bound.union(names))
    if len(unknown) == 1 and {pattern.sort, target.sort} <= {INT, REAL}:
        parts = linear_parts(pattern)
        slope = parts.pop(unknown[0], None)
        if slope and not any(unknown[0] in part.free for part in parts):
            rest = substitute(pattern, {**binding, unknown[0]: 0})
            return _bind(unknown[0], collected((target - rest) * (1 / slope)), binding, bound)
    if pattern.op is not target.op or len(pattern.args) != len(target.args):
        return None
    # Plain variables and lambdas go first, so that sums of variables can then be solved.
    pairs = zip(pattern.args, target.args, strict=True)
    for part, against in sorted(pairs, key=lambda pair: pair[0].op not in (SYMBOL, LAMBDA)):
        extended = match(part, against, variables, binding, bound)
        if extended is None:
            return None
        binding = extended
    return binding


def _bind(variable: Term, value: Term, binding: Binding, bound: frozenset[Term]) -> Binding | None:
    if fits(value.sort, variable.sort) and value.free.isdisjoint(bound):
        return {**binding, variable: value}
    return None


def _same(left: Term, right: Term) -> bool:
    left, right = canonical(left), canonical(right)
    if left is right or not {left.sort, right.sort} <= {INT, REAL}:
        return left is right
    return collected(left) is collected(right)
