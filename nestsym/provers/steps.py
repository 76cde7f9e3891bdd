"""Small steps of logic. Each pattern goes to z3 once, and is then only instantiated."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import TRUE, And, Eq, Iff, Implies, Not, conjuncts
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import BOOL, INT, REAL, Term, TermLike, fresh, symbol

# Proves a formula, or raises ProofFailed.
Prove = Callable[[Term], Theorem]

p, q = symbol("p", BOOL), symbol("q", BOOL)
a, b, c = map(symbol, "abc")
_TRANSITIVE = And(Eq(a, b), Eq(b, c)) >> Eq(a, c)

cited = cache(rules.cite)
_identity = lru_cache(maxsize=1 << 12)(rules.identity)


@cache
def valid(formula: Term) -> Theorem:
    """A pattern that holds by logic and arithmetic alone."""
    return rules.decide(formula)


def instance(law: str | Term | Theorem, /, **values: TermLike) -> Theorem:
    """A citation, a valid pattern or a theorem, with values for its symbols given by name."""
    return _instance(law, tuple(values.items()))


@lru_cache(maxsize=1 << 14)
def _instance(law: str | Term | Theorem, named: tuple[tuple[str, TermLike], ...]) -> Theorem:
    theorem = cited(law) if isinstance(law, str) else valid(law) if isinstance(law, Term) else law
    values, free = dict(named), theorem.formula.free
    return rules.instantiate(theorem, {x: values[x.name] for x in free if x.name in values})


def use(law: str | Term | Theorem, /, *premises: Theorem | Prove, **values: TermLike) -> Theorem:
    """The conclusion of a law. A function among the premises proves the hypotheses left over."""
    theorem = law if isinstance(law, Theorem) and not values else instance(law, **values)
    if theorem.formula.op is not Implies:
        return theorem
    given = [premise for premise in premises if isinstance(premise, Theorem)]
    for prove in premises:
        if not isinstance(prove, Theorem):
            known = {canonical(part) for premise in given for part in conjuncts(premise.formula)}
            wanted = conjuncts(theorem.formula.args[0])
            given += [prove(part) for part in wanted if canonical(part) not in known]
    return rules.modus_ponens(theorem, *given)


def right(equation: Theorem) -> Term:
    return equation.formula.args[1]


@lru_cache(maxsize=1 << 12)
def reflexive(term: Term) -> Theorem:
    return rules.rewrite(term)


def flipped(equation: Theorem) -> Theorem:
    left, other = equation.formula.args
    return use(Eq(a, b) >> Eq(b, a), equation, a=left, b=other)


def chained(first: Theorem, *rest: Theorem) -> Theorem:
    """From a = b, b = c, ... to the equation between the two ends."""
    for link in rest:
        start, middle = first.formula.args
        if right(link) is middle:
            continue
        if rules.alike(start, middle) or rules.alike(middle, right(link)):
            first = rules.conclude(Eq(start, right(link)), first, link)
        else:
            first = use(_TRANSITIVE, first, link, a=start, b=middle, c=right(link))
    return first


def continued(equation: Theorem, *equations: Theorem) -> Theorem:
    """An equation with its right side rewritten."""
    return chained(equation, rules.rewrite(right(equation), *equations))


def rewritten(theorem: Theorem, *equations: Theorem) -> Theorem:
    equivalence = rules.rewrite(theorem.formula, *equations)
    before, after = equivalence.formula.args
    return use(And(Iff(p, q), p) >> q, equivalence, theorem, p=before, q=after)


def backward(equivalence: Theorem, theorem: Theorem) -> Theorem:
    before, after = equivalence.formula.args
    return use(And(Iff(p, q), q) >> p, equivalence, theorem, p=before, q=after)


def by_algebra(left: TermLike, other: TermLike, prove: Prove) -> Theorem:
    """An identity of rational functions; `prove` shows that each divisor is not zero."""
    return use(_identity(left, other), prove)


def by_logic(goal: Term, *premises: Theorem) -> Theorem:
    return rules.decide(goal, *premises, theory=Theory.LINEAR)


def by_arithmetic(goal: Term, *premises: Theorem) -> Theorem:
    return rules.decide(goal, *premises, theory=Theory.REAL)


def joined(*theorems: Theorem) -> Theorem:
    return rules.conclude(And(*(theorem.formula for theorem in theorems)), *theorems)


def for_all(variable: Term, theorem: Theorem, where: Term = TRUE) -> Theorem:
    """From a proof that assumes `where` of `variable` to the quantified formula."""
    return rules.generalize(theorem if where is TRUE else rules.discharge(theorem, where), variable)


def generalized(goal: Term, known: Iterable[Theorem], prove: Prove) -> Theorem:
    """A universal formula, from its body at a symbol that the theorems in hand do not mention."""
    taken = [term for theorem in known for term in (theorem.formula, *theorem.assumptions)]
    variable = fresh(goal.args[0].args[0], goal, *taken)
    return rules.conclude(goal, rules.generalize(prove(goal.args[0](variable)), variable))


def refuting(formula: Term, *absurd: Theorem) -> Theorem:
    """The negation of `formula`, from theorems that assume it and contradict each other."""
    return by_logic(Not(formula), *(rules.discharge(theorem, formula) for theorem in absurd))


@lru_cache(maxsize=1 << 12)
def tidied(term: Term) -> Theorem:
    """A term equals its canonical form."""
    return rules.conclude(Eq(term, canonical(term)), reflexive(term))


def replacing(
    term: Term,
    equation_for: Callable[[Term], Theorem | None],
    enters: Callable[[Term], bool] = lambda node: operands(node) is not None,
) -> Theorem:
    """`term` equals itself with parts replaced, down through the nodes that `enters` accepts.

    Unlike the kernel's `rewrite`, this leaves a part alone where it stands inside an atom.
    """
    before: dict[Term, TermLike] = {}
    links: list[tuple[Term, Theorem]] = []

    @cache
    def outline(node: Term) -> Term:
        if node.args and enters(node):
            return node.op(*map(outline, node.args))
        equation = equation_for(node)
        if equation is None or right(equation) is node:
            return node
        old, new = (
            symbol(f"←{len(links)}", node.sort),
            symbol(f"→{len(links)}", right(equation).sort),
        )
        before.update({old: node, new: right(equation)})
        links.append((Eq(old, new), equation))
        return old

    shape = outline(term)
    if not links:
        return reflexive(term)
    if shape is links[0][0].args[0]:
        return rules.conclude(Eq(term, right(links[0][1])), links[0][1])
    general = rules.rewrite(shape, *(rules.assume(link) for link, _ in links))
    general = rules.discharge(general, And(*(link for link, _ in links)))
    return rules.modus_ponens(rules.instantiate(general, before), *(known for _, known in links))


def with_arguments(term: Term, equation_for: Callable[[Term], Theorem | None]) -> Theorem:
    """`term` equals itself with its numerical arguments replaced."""

    def numerical(node: Term) -> Theorem | None:
        return equation_for(node) if node.sort in (INT, REAL) else None

    return replacing(term, numerical, enters=lambda node: node is term)


def then(equation: Theorem, *moves: Callable[[Term], Theorem]) -> Theorem:
    """An equation carried on by moves, each of which gives an equation for a term."""
    for move in moves:
        equation = chained(equation, move(right(equation)))
    return equation


def within(equation: Theorem, *parts: Theorem) -> Theorem:
    """An equation with parts of its right side replaced, where arithmetic alone leads to them."""
    sides = {canonical(part.formula.args[0]): part for part in parts}
    step = replacing(
        right(equation),
        lambda node: sides.get(canonical(node)),
        lambda node: operands(node) is not None and canonical(node) not in sides,
    )
    return chained(equation, step)
