"""Names for terms, and recurrences. A definition adds no assumption, so it cannot be wrong.

The other symbols that a definition mentions become hidden arguments of it, so a theorem about a
defined sequence can be applied to other parameters.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from nestsym.kernel.canonical import ONE, linear_parts
from nestsym.kernel.language.logic import TRUE, Eq, If, defined
from nestsym.kernel.language.matrices import shape_of
from nestsym.kernel.terms import (
    APPLY,
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    NUMBER,
    Arrow,
    KernelError,
    Operator,
    Sort,
    Term,
    TermLike,
    fits,
    signature,
    substitute,
    subterms,
)


@dataclass(frozen=True, eq=False)
class Definition(Operator):
    """An operator that equals its `body`. Call it with the arguments that it was written with."""

    variables: tuple[Term, ...] = ()
    parameters: tuple[Term, ...] = ()
    latex: str | None = None
    # Only for a recurrence: its equations as written, and the least first argument.
    equations: tuple[Term, ...] = ()
    first: int | None = None
    _is_defined: Definition | None = field(default=None, init=False, repr=False)
    body: Term = field(init=False, repr=False)

    def __call__(self, *args: TermLike) -> Term:
        hidden = self.parameters if len(args) == len(self.variables) else ()
        return super().__call__(*args, *hidden)

    @property
    def is_defined(self) -> Definition:
        """For a recurrence with a step that can fail: that none has, up to the given index."""
        if self._is_defined is None:
            raise KernelError(f"{self.name} needs no proof that it is defined")
        return self._is_defined

    def expand(self, *args: Term) -> Term:
        return substitute(self.body, dict(zip(self.variables + self.parameters, args, strict=True)))


def _parameters(terms: Iterable[Term], besides: Iterable[Term]) -> tuple[Term, ...]:
    free = frozenset().union(*(term.free for term in terms)) - set(besides)
    return tuple(sorted(free, key=lambda parameter: parameter.name))


def _demand_distinct_symbols(name: str, variables: Sequence[Term]) -> None:
    if LAMBDA.typing([*variables, TRUE]) is None:
        raise KernelError(f"the arguments of {name} must be distinct symbols, and not functions")


def define(name: str, body: Term, of: Sequence[Term] = (), latex: str | None = None) -> Definition:
    """`name(*of)` stands for `body`. Without `of`, the term is `name()`."""
    if isinstance(body.sort, Arrow):
        # Every rule takes a function to be a symbol or a lambda.
        raise KernelError(f"{name} cannot stand for a function: list its arguments in `of`")
    variables = tuple(of)
    if variables:
        _demand_distinct_symbols(name, variables)
    parameters = _parameters([body], variables)
    definition: Definition = Definition(
        name,
        signature((*(arg.sort for arg in variables + parameters), body.sort)),
        domain=lambda *args: defined(definition.expand(*args)),
        shape=(lambda *args: shape_of(definition.expand(*args))) if body.sort is MATRIX else None,
        variables=variables,
        parameters=parameters,
        latex=latex,
    )
    object.__setattr__(definition, "body", body)
    return definition


@dataclass(frozen=True)
class _Recursion:
    """One sequence of a recurrence, solved for its value at `variables`."""

    function: Term
    variables: tuple[Term, ...]
    first: int
    body: Term
    equations: tuple[Term, ...]


def _offset(index: Term, n: Term) -> int | None:
    parts = linear_parts(index)
    constant = int(parts.pop(ONE, 0))
    return constant if parts == {n: 1} else None


def _demand_backward(function: Term, n: Term, step: Term, starts: int, order: list[Term]) -> None:
    """The value at `n` uses only values that come before it and that have started."""
    for call in subterms(step):
        if call.op is LAMBDA and n in call.args[:-1]:
            raise KernelError(f"{n!r} is bound again inside the step of {function!r}")
        if call.op is APPLY and call.args[0] in order:
            lag = _offset(call.args[1], n)
            earlier = order.index(call.args[0]) < order.index(function)
            if lag is None or not -starts <= lag <= (0 if earlier else -1):
                raise KernelError(
                    f"{call!r} is not known when {function!r} is computed at {n!r}: "
                    "a starting value is missing, or the step looks ahead"
                )


def _solve(function: Term, equations: Sequence[Term], order: list[Term]) -> _Recursion:
    own = [equation for equation in equations if equation.args[0].args[0] is function]
    steps = [equation for equation in own if equation.args[0].args[1].op is not NUMBER]
    if len(steps) != 1 or len(steps[0].args[0].args[1].free) != 1:
        raise KernelError(f"{function!r} needs one step, such as Eq({function!r}(n + 1), ...)")
    _, index, *others = steps[0].args[0].args
    (n,) = index.free
    shift = _offset(index, n)
    if shift is None or n.sort is not INT:
        raise KernelError(f"the first argument of {function!r} must be n plus a constant")
    _demand_distinct_symbols(function.name, (n, *others))
    if not isinstance(function.sort, Arrow) or function.sort.inputs != tuple(
        variable.sort for variable in (n, *others)
    ):
        raise KernelError(f"the arguments of {function!r} must be symbols of its own sorts")
    starts = {int(e.args[0].args[1].value): e for e in own if e is not steps[0]}
    first = min(starts, default=0)
    if len(starts) != len(own) - 1 or sorted(starts) != list(range(first, first + len(starts))):
        raise KernelError(f"the starting values of {function!r} must be consecutive")
    body = substitute(steps[0].args[1], {n: n - shift} if shift else {})
    _demand_backward(function, n, body, len(starts), order)
    for start in sorted(starts, reverse=True):
        left, value = starts[start].args
        if list(left.args[2:]) != others or not value.free.isdisjoint([n, *order]):
            raise KernelError(f"{left!r} must be given outright, with the step's other arguments")
        body = If(n <= start if start == first else Eq(n, start), value, body)
    if not fits(body.sort, function.sort.output):
        raise KernelError(f"{function!r} must take {function.sort.output.value} values")
    return _Recursion(function, (n, *others), first, body, tuple(own))


def recurrence(*equations: Term) -> tuple[Definition, ...]:
    """Define sequences by their starting values and steps, in the order of their steps.

    Recursion is on the first argument. A step may use earlier values of any of the sequences, and
    the current value of one whose step comes before its own.
    """
    if not all(isinstance(e, Term) and e.op is Eq and e.args[0].op is APPLY for e in equations):
        raise KernelError("a recurrence is made of equations such as Eq(x(n + 1), ...)")
    lefts = [equation.args[0] for equation in equations]
    stepped = [left.args[0] for left in lefts if left.args[1].op is not NUMBER]
    order = list(dict.fromkeys([*stepped, *(left.args[0] for left in lefts)]))
    recursions = [_solve(function, equations, order) for function in order]
    if len({recursion.first for recursion in recursions}) != 1:
        raise KernelError("the sequences of one recurrence must start at the same index")
    parameters = _parameters((LAMBDA(*r.variables, r.body) for r in recursions), order)
    if any(variable in parameters for r in recursions for variable in r.variables):
        raise KernelError("an argument of one sequence is free in the equations of another")
    members = [_member(recursion, parameters) for recursion in recursions]
    meaning = {
        function: LAMBDA(*member.variables, member(*member.variables))
        for function, (member, _) in zip(order, members, strict=True)
    }
    for recursion, (member, _) in zip(recursions, members, strict=True):
        object.__setattr__(member, "body", substitute(recursion.body, meaning))
        written = tuple(substitute(equation, meaning) for equation in recursion.equations)
        object.__setattr__(member, "equations", written)
    # If no step can fail, the sequences are defined wherever their index has started.
    total = all(defined(recursion.body) is TRUE for recursion in recursions)
    for member, is_defined in members:
        object.__setattr__(member, "_is_defined", None if total else is_defined)
        object.__setattr__(member, "domain", partial(_member_domain, member))
    for member, is_defined in [] if total else members:
        started = member.variables[0] >= recursions[0].first
        object.__setattr__(is_defined, "body", If(started, defined(member.body), started))
    return tuple(member for member, _ in members)


def _member_domain(member: Definition, index: Term, *others: Term) -> Term:
    # Which steps can fail was worked out for function parameters that are defined everywhere.
    if any(arg.op is LAMBDA and defined(arg.args[-1]) is not TRUE for arg in others):
        raise KernelError(
            f"a function given to {member.name} may be undefined: write it in the step instead"
        )
    assert member.first is not None
    return member._is_defined(index, *others) if member._is_defined else index >= member.first


def _member(recursion: _Recursion, parameters: tuple[Term, ...]) -> tuple[Definition, Definition]:
    """A sequence, and the predicate that no step up to a given one left its domain."""
    function, variables = recursion.function, recursion.variables
    assert isinstance(function.sort, Arrow)
    inputs = [arg.sort for arg in variables + parameters]

    def operator(name: str, result: Sort, **rest: object) -> Definition:
        return Definition(
            name,
            signature((*inputs, result)),
            variables=variables,
            parameters=parameters,
            first=recursion.first,
            **rest,  # type: ignore[arg-type]
        )

    is_defined = operator(f"{function.name}_is_defined", BOOL)
    return operator(function.name, function.sort.output, latex=function.value.latex), is_defined
