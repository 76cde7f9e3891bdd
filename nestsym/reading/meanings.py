"""From a syntax tree to the kernel's terms, as written: nothing is simplified.

Only two things are tidied, so that the echo reads back the same: a fraction in lowest terms is one
number, and a minus sign on a product's first factor stands before the whole product.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import gcd

from nestsym.kernel.canonical import linear_parts
from nestsym.kernel.language import numbers
from nestsym.kernel.language.numbers import ADD, DIV, MUL, NEG, POW, SUB, exp, log
from nestsym.kernel.terms import (
    INT,
    NUMBER,
    REAL,
    SYMBOL,
    Operator,
    Term,
    as_term,
    subterms,
    symbol,
)
from nestsym.notation.latex import as_latex
from nestsym.notation.names import LETTERS
from nestsym.notation.patterns import unsigned
from nestsym.notation.text import as_text
from nestsym.reading import binders
from nestsym.reading.syntax.nodes import EULER, Node

LONGEST_RUN = 300
MOST_NODES = 50_000
_LARGEST_EXPONENT = 10_000
_TOO_LARGE = "with its named parts written out, the statement is too large"
_SUBSCRIPT_LETTER = re.compile("|".join(sorted(LETTERS, key=len, reverse=True)) + "|[A-Za-z]")
_USUAL_INDICES = LETTERS | set("abcdijklmn")

_ONE_ARGUMENT: dict[str, Callable[[Term], Term]] = {
    **{
        name: getattr(numbers, name)
        for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")
    },
    "abs": numbers.ABS,
    "floor": numbers.floor,
    "ceil": numbers.ceil,
    "factorial": numbers.factorial,
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "cot": lambda x: numbers.cos(x) / numbers.sin(x),
    "sec": lambda x: 1 / numbers.cos(x),
    "csc": lambda x: 1 / numbers.sin(x),
    "coth": lambda x: numbers.cosh(x) / numbers.sinh(x),
    "sech": lambda x: 1 / numbers.cosh(x),
}
_TWO_ARGUMENTS: dict[str, Callable[[Term, Term], Term]] = {
    "binomial": numbers.binomial,
    "log": lambda x, base: log(x) / log(base),
    "root": lambda x, index: x ** product(DIV, as_term(1), index),
}
_EXTREMES = {"max": numbers.Max, "min": numbers.Min}
_SYNONYMS = {"ln": "log", "arctan": "atan", "ceiling": "ceil", "binom": "binomial"}
_SYNONYMS |= {"Abs": "abs", "Max": "max", "Min": "min", "product": "prod", "integrate": "integral"}
_BRACKETS = {"||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}
_FUNCTIONS = {*_ONE_ARGUMENT, *_TWO_ARGUMENTS, *_EXTREMES, *binders.BY_NAME}


def negative(term: Term) -> Term:
    return as_term(-term.value) if term.op is NUMBER and term.value > 0 else NEG(term)


def product(op: Operator, left: Term, right: Term) -> Term:
    if left.op in (NUMBER, NEG) and (size := unsigned(left)) is not None:
        return negative(product(op, size, right))
    if op is DIV and all(part.op is NUMBER and part.sort is INT for part in (left, right)):
        above, below = int(left.value), int(right.value)
        if below > 1 and gcd(above, below) == 1:
            return as_term(Fraction(above, below))
    return op(left, right)


@dataclass(frozen=True)
class Abbreviation:
    """A named subexpression, perhaps with parameters, and the names that were known before it."""

    parameters: tuple[str, ...]
    body: Node
    earlier: Mapping[str, Abbreviation]


@dataclass
class Findings:
    """What came to light while reading one statement."""

    bounds: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    euler: Node | None = None
    nodes: int = 0


@dataclass(frozen=True)
class Scope:
    """What the names at one place in a statement stand for."""

    integers: frozenset[str] = frozenset()
    abbreviations: Mapping[str, Abbreviation] = field(default_factory=dict)
    bound: Mapping[str, Term] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)

    def binding(self, name: str, variable: Term) -> Scope:
        return replace(self, bound={**self.bound, name: variable})

    def term(self, node: Node) -> Term:
        self.findings.nodes += 1
        if self.findings.nodes > MOST_NODES:
            raise node.refused(_TOO_LARGE)
        match node.kind:
            case "number":
                return _number(node)
            case "name":
                return self._name(node)
            case "negative":
                return negative(self.term(node.args[0]))
            case "terms" | "factors":
                return self._run(node)
            case "power":
                return self._power(*node.args)
            case "!":
                return numbers.factorial(self._counted(self.term(node.args[0])))
            case "group":
                return self._group(node)
            case "call" | "applied":
                return self._call(node)
            case "side":
                raise node.refused("something is missing after this sign")
            case "prefix":
                raise node.refused("this needs brackets around what it acts on")
        raise node.refused("a number is needed here, not a relation")

    def _run(self, node: Node) -> Term:
        if len(node.args) > LONGEST_RUN:
            raise node.args[LONGEST_RUN].refused(f"more than {LONGEST_RUN} {node.kind} in a row")
        result, *rest = map(self.term, node.args)
        for sign, operand in zip(node.text, rest, strict=True):
            if sign in "+-":
                result = (ADD if sign == "+" else SUB)(result, operand)
            else:
                result = product(MUL if sign == "*" else DIV, result, operand)
        return result

    def _counted(self, term: Term) -> Term:
        """Under a factorial, x + 1 makes sense only for an integer x."""
        parts = linear_parts(term)
        reals = [part for part in parts if part.sort is not INT]
        if len(reals) == 1 and not self.bound and all(f.denominator == 1 for f in parts.values()):
            (real,) = reals
            if real.op is SYMBOL and abs(parts[real]) == 1 and real.name[0].isalpha():
                self.findings.bounds.add(real.name)
        return term

    def _power(self, base: Node, exponent: Node) -> Term:
        if base.text == EULER:
            self.findings.euler = base
            return exp(self.term(exponent))
        raised = exponent.args[0] if exponent.text == "{}" else exponent
        if raised is not exponent and raised.text == "()":
            # x^{(n + 1)} is an iterate, but 2^{(n + 1)} is a power.
            parts = raised.args[0].args
            is_shifted = raised.args[0].kind == "terms" and not any(part.args for part in parts)
            if not parts or (is_shifted and base.kind == "name"):
                raise raised.refused(
                    "a superscript in brackets is a label, which is not supported; "
                    "for a power, drop the brackets"
                )
        return POW(self.term(base), self.term(exponent))

    def _name(self, node: Node) -> Term:
        name = node.text
        if name in self.bound:
            return self.bound[name]
        if name in self.abbreviations:
            return self._abbreviated(node, ())
        if name in ("pi", EULER):
            return numbers.pi if name == "pi" else exp(1)
        if name == "oo":
            raise node.refused("oo can only be the end of a range, or the value of a limit")
        if name in ("for", "and"):
            raise node.refused("something is missing before this word")
        if name.lower() in ("inf", "infty", "infinity"):
            raise node.refused("infinity is written oo")
        if _SYNONYMS.get(name, name) in _FUNCTIONS or not name[0].isalpha():
            raise node.refused(f"{name} is a function: put its argument in brackets")
        for index in filter(self.bound.__contains__, _indices(name)):
            if self.bound[index].sort is INT:
                raise node.refused(f"{name} would vary with {index}: write out its formula")
            self.findings.notes.append(f"{name} is a constant: it does not vary with {index}.")
        return symbol(name, INT if name in self.integers else REAL)

    def _abbreviated(self, node: Node, args: tuple[Node, ...]) -> Term:
        named = self.abbreviations[node.text]
        if named.body.kind == "unreadable":
            raise node.refused(named.body.text)
        if len(args) != len(named.parameters):
            raise node.refused(f"{node.text} was defined with {len(named.parameters)} arguments")
        given = dict(zip(named.parameters, map(self.term, args), strict=True))
        inner = replace(self, abbreviations=named.earlier, bound={**self.bound, **given})
        term = inner.term(named.body)
        if args and _size(term) > MOST_NODES:
            raise node.refused(_TOO_LARGE)
        return term

    def _group(self, node: Node) -> Term:
        if len(node.args) > 1:
            raise node.args[1].refused("only one expression can stand in these brackets")
        if node.text in ("[]", "⦃⦄") and node.args[0].kind == "name":
            raise node.refused("is this an integer or fractional part? Write it with floor")
        inside = self.term(node.args[0])
        if node.text == "⟨⟩":
            return self._average(node, inside)
        return _ONE_ARGUMENT[_BRACKETS[node.text]](inside) if node.text in _BRACKETS else inside

    def _average(self, node: Node, inside: Term) -> Term:
        # In a sum over k, <k^2> is a constant, but <x^k> is not.
        indices = {x for name, x in self.bound.items() if x.name == name and x.sort is INT}
        varies = any(part in self.bound.values() for part in subterms(inside) if part.free)
        if varies and not (len(inside.free) == 1 and inside.free <= indices):
            raise node.refused("an average is read as one symbol, so it cannot vary here")
        name = "<" + as_text(inside) + ">"
        return symbol(name, REAL, rf"\langle {as_latex(inside)} \rangle")

    def _call(self, node: Node) -> Term:
        if node.text in self.abbreviations:
            return self._abbreviated(node, node.args)
        name = _SYNONYMS.get(node.text, node.text)
        if node.kind == "applied":
            raise node.refused(rf"is {name} a function, or a factor? For a product, use \cdot")
        if name in binders.BY_NAME:
            return binders.BY_NAME[name](self, node)
        if name not in _FUNCTIONS:
            raise node.refused(f"{name} is not a known function; for a product, write {name}*(...)")
        args = [self.term(arg) for arg in node.args]
        if name in ("factorial", "binomial"):
            self._counted(args[-1])
        if name in _EXTREMES and 2 <= len(args) <= LONGEST_RUN:
            return _EXTREMES[name](*args)
        if name in _ONE_ARGUMENT and len(args) == 1:
            return _ONE_ARGUMENT[name](*args)
        if name in _TWO_ARGUMENTS and len(args) == 2:
            return _TWO_ARGUMENTS[name](*args)
        raise node.refused(f"{name} cannot take {len(args)} argument" + "s" * (len(args) > 1))


def _indices(name: str) -> Iterator[str]:
    """What may be an index in a subscript: `M_ialpha` has i and alpha, but `k_crit` has no i."""
    for part in name.rstrip("'").split("_")[1:]:
        yield part
        letters = _SUBSCRIPT_LETTER.findall(part)
        if len(letters) <= 2 or (part != "min" and _USUAL_INDICES.issuperset(letters)):
            yield from letters


@lru_cache(maxsize=MOST_NODES)
def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.args))


def _number(node: Node) -> Term:
    exponent = node.text.lower().partition("e")[2]
    if len(exponent) > 8 or abs(int(exponent or 0)) > _LARGEST_EXPONENT:
        raise node.refused("this number's exponent is too large; write it as a power of 10")
    return as_term(Fraction(Decimal(node.text)))
