"""Reading a user's statement, in plain text or LaTeX, by our own grammar. It is never run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

from nestsym.kernel.language.logic import AND, Eq, Le, Lt
from nestsym.kernel.terms import INT, SYMBOL, Term, symbol
from nestsym.kernel.verdicts import Statement
from nestsym.notation.text import as_text
from nestsym.reading import clauses
from nestsym.reading.meanings import LONGEST_RUN, Abbreviation, Scope
from nestsym.reading.syntax.nodes import Node, Place, ReadError, names_in
from nestsym.reading.syntax.parser import parse

_VARIANT_SHAPES = ("varepsilon", "varphi", "vartheta", "varrho", "varkappa")


@dataclass(frozen=True)
class Setting:
    """The named subexpressions and the conditions that earlier lines of a file have stated."""

    abbreviations: Mapping[str, Abbreviation] = field(default_factory=dict)
    conditions: tuple[Node, ...] = ()

    @property
    def functions(self) -> frozenset[str]:
        return frozenset(name for name, named in self.abbreviations.items() if named.parameters)

    def assuming(self, listed: Node) -> "Setting":
        first, rest = clauses.flattened(listed)
        added = Setting(self.abbreviations, (*self.conditions, *clauses.spread(first + rest)))
        scope = Scope(clauses.declared_integers(added.conditions), self.abbreviations)
        for condition in added.conditions[len(self.conditions) :]:
            clauses.hypotheses(scope, condition)
        return added

    def letting(self, definition: Node) -> "Setting":
        (chain, *others), conditions = clauses.flattened(definition)
        if others or conditions or chain.kind != "chain" or chain.text not in ("=", ":=", "equiv"):
            raise chain.refused("a name is defined as in: let r = a/b")
        head, body = chain.args
        named = head.kind in ("name", "call", "applied") and head.text not in ("pi", "oo")
        if not named or any(parameter.kind != "name" for parameter in head.args):
            raise head.refused("only a name, or a name with parameters, can be defined")
        if head.text in self.abbreviations and any(
            head.text in names_in(c) for c in self.conditions
        ):
            raise head.refused("a condition uses this name: choose another, or forget them first")
        parameters = tuple(parameter.text for parameter in head.args)
        Scope(abbreviations=self.abbreviations).term(body)
        meaning = Abbreviation(parameters, body, self.abbreviations)
        return Setting({**self.abbreviations, head.text: meaning}, self.conditions)


@dataclass(frozen=True)
class Reading:
    """`links` are the steps of a chain, and the conclusion is all of them.

    `undeclared` are the symbols that were made integers only because the relation needs that:
    they bound a sum or a product, or stand under a factorial.
    `aside` are a file's conditions that share no symbol with the statement.
    """

    statement: Statement
    links: tuple[Term, ...]
    undeclared: tuple[Term, ...] = ()
    aside: tuple[Term, ...] = ()
    notes: tuple[str, ...] = ()


@contextmanager
def within_depth(source: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise ReadError("this is nested too deeply", Place(source, 0)) from None


def read_statement(text: str) -> Reading:
    """`RELATION [for CONDITION, ...]`. Raises `InputError`, with a caret under the place."""
    with within_depth(text):
        return read_tree(parse(text), Setting())


def read_expression(text: str, integers: Iterable[str] = ()) -> Term:
    """An expression whose symbols are real, apart from those named in `integers`."""
    with within_depth(text):
        (expression, *others), conditions = clauses.flattened(parse(text))
        if others or conditions:
            raise (others or conditions)[0].refused("only one expression is needed here")
        scope = Scope(frozenset(integers))
        term = scope.term(expression)
        if scope.findings.bounds:
            return Scope(scope.integers | scope.findings.bounds).term(expression)
        return term


def read_tree(tree: Node, setting: Setting) -> Reading:
    claims, listed = clauses.flattened(tree)
    conditions = list(clauses.spread(listed))
    if sum(len(clause.args) for clause in (*claims, *conditions)) > LONGEST_RUN:
        raise tree.refused(f"this has more than {LONGEST_RUN} steps and conditions")
    declared = clauses.declared_integers([*setting.conditions, *conditions])
    abbreviations = {**_other_shapes(claims), **setting.abbreviations}
    scope = Scope(declared, abbreviations)
    _terms(scope, [], [*setting.conditions, *conditions])
    # A condition holds only where it is defined, so what it needs to be an integer is one.
    scope = Scope(declared | scope.findings.bounds, abbreviations)
    links, own = _terms(scope, claims, conditions)
    undeclared: list[Term] = []
    while needed := scope.findings.bounds - scope.integers:
        undeclared += [symbol(name, INT) for name in sorted(needed)]
        scope = Scope(scope.integers | needed, abbreviations)
        links, own = _terms(scope, claims, conditions)
    general = _terms(scope, [], setting.conditions)[1]
    related = _related(general, [*links, *own])
    hypotheses = tuple(dict.fromkeys([*related, *own]))
    statement = Statement(hypotheses, links[0] if len(links) == 1 else AND(*links))
    equations = (given.args for given in hypotheses if given.op is Eq)
    fixed = [n for n, value in equations if value.sort is INT and value.free.isdisjoint(undeclared)]
    return Reading(
        statement,
        tuple(links),
        tuple(n for n in undeclared if n not in fixed),
        tuple(condition for condition in general if condition not in related),
        tuple(dict.fromkeys([*scope.findings.notes, *_notes(statement, claims, scope)])),
    )


def _other_shapes(claims: Sequence[Node]) -> dict[str, Abbreviation]:
    """A condition on `epsilon` is about `\\varepsilon`, if the relation has only that shape."""
    names = set().union(*map(names_in, claims))
    return {
        name.removeprefix("var"): Abbreviation((), Node("name", claims[0].place, name), {})
        for name in names
        if name.split("_")[0] in _VARIANT_SHAPES and name.removeprefix("var") not in names
    }


def _terms(
    scope: Scope, claims: Sequence[Node], conditions: Sequence[Node]
) -> tuple[list[Term], list[Term]]:
    return (
        [link for claim in claims for link in clauses.links(scope, claim)],
        [part for condition in conditions for part in clauses.hypotheses(scope, condition)],
    )


def _related(conditions: Sequence[Term], formulas: Sequence[Term]) -> list[Term]:
    """The conditions that share a symbol with the formulas, directly or through one another."""
    symbols, count = set().union(*(formula.free for formula in formulas)), -1
    while len(symbols) != count:
        count = len(symbols)
        symbols = symbols.union(*(c.free for c in conditions if c.free & symbols))
    return [condition for condition in conditions if condition.free & symbols]


def _notes(statement: Statement, claims: Sequence[Node], scope: Scope) -> Iterator[str]:
    """Readings that are as documented, but may not be what was meant."""
    names = {free.name for free in statement.conclusion.free}
    constrained = {free.name for hypothesis in statement.hypotheses for free in hypothesis.free}
    if "e" in names - constrained:
        if scope.findings.euler:
            cause = r"e is Euler's number here, but a variable elsewhere: write \mathrm{e} there"
            raise scope.findings.euler.refused(cause)
        yield r"e is a variable. Euler's number is exp(1), or \mathrm{e} in LaTeX."
    elif scope.findings.euler and ("e" in constrained or "e" in scope.abbreviations):
        yield r"e with an exponent is Euler's number. For the variable, write \mathit{e} there."
    if "i" in names - constrained:
        yield "i is a real variable."
    if sum(name.startswith("<") for name in names) > 1:
        yield "Each average is read as a symbol of its own, unrelated to the others."
    related = _related(statement.hypotheses, [statement.conclusion])
    for condition in statement.hypotheses:
        if condition.free and condition not in related:
            yield f"The condition {as_text(condition)} is about no symbol of the relation."
    if any("=" not in claim.text.split() for claim in claims[1:]):
        yield "Each relation is read as a claim. A condition follows the word for."
    for first, second in pairwise(statement.hypotheses):
        if _may_be_one_range(first, second):
            yield f"{as_text(first)} and {as_text(second)} are read as separate conditions."
    for name in sorted(names):
        if len(name) > 1 and set(name) <= names:
            yield f"{name} is one variable, not {'*'.join(name)}."


def _may_be_one_range(first: Term, second: Term) -> bool:
    """As in `0 < a, b < 1`."""
    if not {first.op, second.op} <= {Lt, Le}:
        return False
    (low, a), (b, high) = first.args, second.args
    return a.op is b.op is SYMBOL and a is not b and not low.free and not high.free
