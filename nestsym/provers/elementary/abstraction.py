"""A goal and what is known, with every number that is not elementary read as an unknown."""

from collections.abc import Sequence

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language import numbers
from nestsym.kernel.language.logic import (
    AND,
    OR,
    RELATIONS,
    TRUE,
    And,
    If,
    Iff,
    Implies,
    Not,
    conjuncts,
)
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    BOOL,
    INT,
    NUMBER,
    REAL,
    SYMBOL,
    KernelError,
    Operator,
    Term,
    subterms,
    symbol,
)
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.deepening import OutOfSteps, Search
from nestsym.provers.elementary.solver import connected

_FUNCTIONS = [value for value in vars(numbers).values() if isinstance(value, Operator)]
_ELEMENTARY = frozenset(
    {NUMBER, SYMBOL, AND, OR, Not, Implies, Iff, If, numbers.pi.op, *RELATIONS, *_FUNCTIONS}
)


def _is_elementary_node(node: Term) -> bool:
    return node.op in _ELEMENTARY and all(arg.sort in (BOOL, INT, REAL) for arg in node.args)


def is_elementary(term: Term) -> bool:
    return all(map(_is_elementary_node, subterms(term)))


def is_quantifier_free(formula: Term) -> bool:
    """Whether a formula is made of connectives and of comparisons between numbers."""
    return _is_elementary_node(formula) and all(
        is_quantifier_free(arg) for arg in formula.args if arg.sort is BOOL
    )


class _Unknowns:
    def __init__(self) -> None:
        self.meanings: dict[Term, Term] = {}
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._abstracted(term)
        return self._done[term]

    def _abstracted(self, term: Term) -> Term:
        if _is_elementary_node(term) and (term.op is not If or is_quantifier_free(term.args[0])):
            return term.op(*map(self, term.args)) if term.args else term
        for unknown, meaning in self.meanings.items():
            if canonical(meaning) is canonical(term):
                return unknown
        unknown = symbol(f"unknown {len(self.meanings)}", term.sort)
        self.meanings[unknown] = term
        return unknown


def prove_quantifier_free(goal: Term, known: Sequence[Theorem]) -> Theorem:
    unknowns = _Unknowns()
    formula = unknowns(goal)
    parts = (part for theorem in known for part in conjuncts(theorem.formula))
    usable = [rules.assume(unknowns(part)) for part in parts if is_quantifier_free(part)]
    search = Search()
    try:
        region = search.region(theorem.formula for theorem in connected(formula, usable))
        theorem = search.prove(region, formula)
    except (OutOfSteps, KernelError, RecursionError):
        raise ProofFailed("the search for a proof ran out of steps") from None
    used = And(*(part for part in region.hypotheses if part in theorem.assumptions))
    if used is TRUE:
        return rules.conclude(goal, rules.instantiate(theorem, unknowns.meanings))
    general = rules.instantiate(rules.discharge(theorem, used), unknowns.meanings)
    needed = set(map(canonical, conjuncts(general.formula.args[0])))
    premises = (t for t in known if not needed.isdisjoint(map(canonical, conjuncts(t.formula))))
    return rules.conclude(goal, rules.modus_ponens(general, *premises))
