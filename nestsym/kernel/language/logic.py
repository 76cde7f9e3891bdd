"""Connectives, quantifiers and relations, and the condition for a term to be defined."""

from collections.abc import Sequence
from functools import lru_cache

from nestsym.kernel.terms import (
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    REAL,
    AnySort,
    Arrow,
    Term,
    TermLike,
    operator,
    signature,
)


def _connective(args: Sequence[Term]) -> AnySort | None:
    return BOOL if all(arg.sort is BOOL for arg in args) else None


_QUANTIFIER = signature(*((Arrow((sort,), BOOL), BOOL) for sort in (INT, REAL, MATRIX)))
_ORDER = signature((REAL, REAL, BOOL))
_EQUALITY = signature((REAL, REAL, BOOL), (MATRIX, MATRIX, BOOL))

AND = operator("and", _connective)
OR = operator("or", _connective)
Not = operator("not", signature((BOOL, BOOL)))
Implies = operator("implies", signature((BOOL, BOOL, BOOL)))
Iff = operator("iff", signature((BOOL, BOOL, BOOL)))
If = operator("if", signature(*((BOOL, sort, sort, sort) for sort in (INT, REAL, MATRIX, BOOL))))
FORALL = operator("forall", _QUANTIFIER)
EXISTS = operator("exists", _QUANTIFIER)
Eq = operator("eq", _EQUALITY)
Ne = operator("ne", _EQUALITY)
Lt = operator("lt", _ORDER)
Le = operator("le", _ORDER)
Gt = operator("gt", _ORDER)
Ge = operator("ge", _ORDER)
RELATIONS = (Eq, Ne, Lt, Le, Gt, Ge)
# Each relation with its two sides exchanged.
MIRRORED = {Eq: Eq, Ne: Ne, Lt: Gt, Le: Ge, Gt: Lt, Ge: Le}
TRUE = AND()
FALSE = OR()


def conjuncts(formula: Term) -> list[Term]:
    if formula.op is AND:
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [formula]


def And(*formulas: Term) -> Term:
    parts = list(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
    return parts[0] if len(parts) == 1 else AND(*parts)


def Or(*formulas: Term) -> Term:
    return formulas[0] if len(formulas) == 1 else OR(*formulas)


def provided(condition: Term, formula: Term) -> Term:
    """`condition` implies `formula`, leaving out either one if it is empty."""
    return formula if TRUE in (condition, formula) else Implies(condition, formula)


def between(low: TermLike, value: TermLike, high: TermLike) -> Term:
    return AND(Le(low, value), Le(value, high))


def ForAll(variable: Term, formula: Term, where: Term = TRUE) -> Term:
    if formula is TRUE:
        return TRUE
    return FORALL(LAMBDA(variable, provided(where, formula)))


def Exists(variable: Term, formula: Term, where: Term = TRUE) -> Term:
    return EXISTS(LAMBDA(variable, And(where, formula)))


@lru_cache(maxsize=1 << 14)
def defined(term: Term) -> Term:
    """When every operator in `term` is inside its domain. Formulas are read left to right."""
    if term.op is LAMBDA:
        # The operator that binds the variable says, in its domain, where the body is used.
        return TRUE
    if term.op in (FORALL, EXISTS):
        variable, body = term.args[0].args
        return ForAll(variable, defined(body))
    if term.op in (AND, Implies, OR):
        earlier = [Not(arg) if term.op is OR else arg for arg in term.args]
        return And(*(provided(And(*earlier[:k]), defined(a)) for k, a in enumerate(term.args)))
    if term.op is If:
        test, then, otherwise = term.args
        return And(
            defined(test), provided(test, defined(then)), provided(Not(test), defined(otherwise))
        )
    own = term.op.domain(*term.args) if term.op.domain else TRUE
    return And(*map(defined, term.args), own)
