"""What plain text and LaTeX share: the walk over a term, and where brackets are needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import ClassVar

from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import AND, FORALL, RELATIONS, TRUE, And, Implies, Le, conjuncts
from nestsym.kernel.language.numbers import ADD, NEG, SUB, IsInteger
from nestsym.kernel.terms import INT, LAMBDA, SYMBOL, Arrow, Term
from nestsym.kernel.verdicts import Statement
from nestsym.notation.patterns import (
    bare_function,
    chains,
    changed_parameters,
    lined_up,
    opened,
    side_of_limit,
    unsigned,
)
from nestsym.notation.pieces import Form, Level, Piece

# Operators on matrices that look the same as those on numbers.
_PRINTED_AS = {
    **{f"matrix_{name}": name for name in ("add", "sub", "neg", "pow", "sum", "tends_to")},
    **{f"matrix_{name}": name for name in ("derivative", "integral")},
    **{f"has_matrix_{name}": f"has_{name}" for name in ("derivative", "integral")},
}


class Printer:
    """Prints by `forms`, or by the method `print_NAME` for an operator that needs more care."""

    forms: ClassVar[Mapping[str, Form]]
    gap: ClassVar[str] = " "
    comma: ClassVar[str] = ", "

    def __init__(self, reads_back: bool = False) -> None:
        """With `reads_back`, `nestsym check` reads the result as the very same term."""
        self.reads_back = reads_back
        self._pieces: dict[Term, Piece] = {}

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def words(self, text: str) -> str:
        return text

    def positive_number(self, value: Fraction) -> Piece:
        raise NotImplementedError

    def named(self, name: str, template: str | None, args: Sequence[Term], indexed: bool) -> Piece:
        """A symbol or a definition, with its arguments. If `indexed`, it takes only integers."""
        raise NotImplementedError

    def nearing(self, variable: Term, point: Term, side: str) -> Piece:
        """How the variable of a limit approaches a point: from the side `+`, `-` or both."""
        raise NotImplementedError

    def unknown(self, term: Term) -> Piece:
        return self.named(term.op.name, None, term.args, indexed=False)

    def piece(self, term: Term) -> Piece:
        # A long sum is printed from its first part on, to keep the stack shallow.
        run = [term]
        while run[-1] not in self._pieces and run[-1].op in (ADD, SUB):
            run.append(run[-1].args[0])
        for part in reversed(run):
            if part not in self._pieces:
                self._pieces[part] = self._print(part)
        return self._pieces[term]

    def text(self, term: Term, least: Level = Level.CLAUSE) -> str:
        return self.held(self.piece(term), least).text

    def held(self, piece: Piece, least: Level) -> Piece:
        return piece if piece.level >= least else Piece(self.bracketed(piece.text))

    def fill(self, form: Form | str, *args: Term | Piece) -> Piece:
        form = self.forms[form] if isinstance(form, str) else form
        places = self._places(args)
        is_open = form.open

        def place(match: re.Match[str]) -> str:
            nonlocal is_open
            number = int(match[1])
            arg = places[number - 1]
            piece = self.piece(arg) if isinstance(arg, Term) else arg
            swallows = piece.open and number in form.before_factor
            least = Level.ATOM if swallows else form.needs.get(number, Level.CLAUSE)
            piece = self.held(piece, least)
            is_open |= piece.open and match.end() == len(form.template)
            return piece.text

        text = re.sub(r"#([1-9])", place, form.template)
        return Piece(text, form.level, is_open)

    def _places(self, args: Sequence[Term | Piece]) -> list[Term | Piece]:
        """The lambdas of one operator are written in the same variables."""
        terms = [arg for arg in args if isinstance(arg, Term)]
        functions = [term for term in terms if term.op is LAMBDA]
        if not functions:
            return list(args)
        *variables, _ = opened(functions[0], *(functions if self.reads_back else terms))
        places: list[Term | Piece] = []
        for arg in args:
            if isinstance(arg, Term) and arg.op is LAMBDA:
                places += (*variables, arg(*variables))
            else:
                places.append(arg)
        return places

    def _print(self, term: Term) -> Piece:
        if isinstance(term.op, Definition):
            return self._defined(term.op, term.args)
        if (size := unsigned(term)) is not None:
            return self.fill("neg", size)
        name = _PRINTED_AS.get(term.op.name, term.op.name)
        method: Callable[[Term], Piece] | None = getattr(self, f"print_{name}", None)
        if method is not None:
            return method(term)
        return self.fill(name, *term.args) if name in self.forms else self.unknown(term)

    def _defined(self, definition: Definition, args: Sequence[Term]) -> Piece:
        count = len(definition.variables)
        indexed = all(variable.sort is INT for variable in definition.variables)
        piece = self.named(definition.name, definition.latex, args[:count], indexed)
        changed = [
            self.text(own) + " = " + self.text(given)
            for own, given in changed_parameters(definition, args).items()
        ]
        return self.fill("at", piece, Piece(self.comma.join(changed))) if changed else piece

    def print_number(self, term: Term) -> Piece:
        return self.positive_number(term.value)

    def print_symbol(self, term: Term) -> Piece:
        return self.named(term.name, term.value.latex, (), indexed=False)

    def print_apply(self, term: Term) -> Piece:
        function, *args = term.args
        indexed = isinstance(function.sort, Arrow) and set(function.sort.inputs) == {INT}
        return self.named(function.name, function.value.latex, args, indexed)

    def print_lambda(self, term: Term) -> Piece:
        if bare_function(term) is not term:
            return self.piece(bare_function(term))
        *variables, body = opened(term)
        names = self.listed(variables)
        return self.fill("lambda", Piece(names if len(variables) == 1 else f"({names})"), body)

    def listed(self, terms: Sequence[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def _extreme(self, term: Term) -> Piece:
        members, first = [], term
        while first.op is term.op:
            first, last = first.args
            members.append(last)
        return self.fill(term.op.name, Piece(self.listed([first, *reversed(members)])))

    print_max = print_min = _extreme

    def joined(self, formulas: Sequence[Term], separator: str) -> Piece:
        pieces = []
        for first, *rest in chains(formulas if self.reads_back else lined_up(formulas)):
            piece = self.fill(first.op.name, *first.args) if rest else self.piece(first)
            for link in rest:
                piece = self.fill(link.op.name, Piece(piece.text), link.args[1])
            pieces.append(piece)
        if len(pieces) == 1:
            return pieces[0]
        return Piece(separator.join(self.held(p, Level.AND).text for p in pieces), Level.AND)

    def print_and(self, term: Term) -> Piece:
        if term is TRUE:
            return Piece(self.words("true"))
        return self.joined(conjuncts(term) or [TRUE], self.words(" and "))

    def print_or(self, term: Term) -> Piece:
        parts = [self.text(part, Level.RELATION) for part in term.args]
        return Piece(self.words(" or ").join(parts) or self.words("false"), Level.OR)

    def _quantified(self, term: Term) -> Piece:
        variable, body = opened(term.args[0])
        if term.op is FORALL:
            guard, body = body.args if body.op is Implies else (TRUE, body)
        else:
            *guards, body = body.args if body.op is AND and body.args else [body]
            guard = And(*guards)
        lead = "for all " if term.op is FORALL else "for some "
        scope = self._range(lead, variable, conjuncts(guard))
        inner = self.text(body, Level.CLAUSE if body.op is term.op else Level.IMPLICATION)
        return Piece(inner + self.gap + scope, Level.CLAUSE)

    print_forall = print_exists = _quantified

    def _range(self, lead: str, variable: Term, guards: list[Term]) -> str:
        if variable.sort is INT and [guard.op for guard in guards] == [Le, Le]:
            (low, above), (below, high) = (guard.args for guard in guards)
            if above is variable is below and variable not in low.free | high.free:
                return self.words(lead) + self.fill("range", variable, low, high).text
        kind = self.words(lead + "integer " * (variable.sort is INT))
        if not guards:
            return kind + self.text(variable)
        where = self.held(self.joined(guards, self.words(" and ")), Level.OR).text
        first, *others = guards
        if not others and first.op in (*RELATIONS, IsInteger) and first.args[0] is variable:
            return kind + where
        return kind + self.text(variable) + self.words(" with ") + where

    def limit(self, body: Term, variable: Term, approach: Piece) -> Piece:
        return self.fill("limit", approach, body)

    def print_limit(self, term: Term) -> Piece:
        variable, body = opened(term.args[0])
        # Only a user's statement takes a limit over the integers unless it says otherwise.
        real = self.reads_back and variable.sort is not INT
        return self.limit(body, variable, self.fill("growing" + "_real" * real, variable))

    def print_limit_at(self, term: Term) -> Piece:
        variable, body = opened(term.args[0])
        approach = self.nearing(variable, term.args[2], side_of_limit(term))
        return self.limit(body, variable, approach)

    def print_tends_to(self, term: Term) -> Piece:
        limit, value = self.print_limit(term), term.args[1]
        if value.op.name == "limit" and value.args == term.args[:1]:
            return Piece(limit.text + self.words(" exists"), Level.RELATION)
        return self.fill("eq", limit, value)

    def print_tends_to_infinity(self, term: Term) -> Piece:
        variable, body = opened(term.args[0])
        if body.op is NEG:
            limit = self.print_limit(term.op(LAMBDA(variable, body.args[0])))
            return self.fill("eq", limit, self.fill("neg", self.fill("infinity")))
        return self.fill("eq", self.print_limit(term), self.fill("infinity"))

    def print_eq(self, term: Term) -> Piece:
        left, right = term.args
        if left is right and left.op.name in ("series", "integral_from", "integral_over_line"):
            # Equal to itself says only that it converges.
            return self.fill("lt", left, self.fill("infinity"))
        return self.fill("eq", left, right)

    def print_has_infinite_matrix_sum(self, term: Term) -> Piece:
        return self.fill("eq", self.fill("infinite_matrix_sum", term.args[0]), term.args[1])

    def print_derivative(self, term: Term) -> Piece:
        variable, body = opened(term.args[0])
        form = "partial" if body.free and variable not in body.free else "derivative"
        piece, point = self.fill(form, variable, body), term.args[1]
        if point.op is SYMBOL and point.name == variable.name:
            return piece
        return self.fill("at", piece, self.fill("eq", variable, point))

    def print_has_derivative(self, term: Term) -> Piece:
        return self.fill("eq", self.print_derivative(term), term.args[2])

    def print_has_integral(self, term: Term) -> Piece:
        return self.fill("eq", self.fill("integral", *term.args[:-1]), term.args[-1])

    def matrix_rows(self, term: Term) -> list[Sequence[Term]]:
        height, width, *entries = term.args
        count = int(width.value)
        return [entries[row * count : (row + 1) * count] for row in range(int(height.value))]

    def statement(self, statement: Statement, undeclared: Sequence[Term]) -> str:
        """`RELATION for CONDITION, ...`, with every integer declared but those named."""
        free = sorted(statement.formula.free - set(undeclared), key=lambda variable: variable.name)
        integers = [IsInteger(variable) for variable in free if variable.sort is INT]
        conditions = [*integers, *statement.hypotheses]
        conclusion = self.piece(statement.conclusion)
        if not conditions:
            return conclusion.text
        where = self.held(self.joined(conditions, self.comma), Level.OR).text
        lead = self.held(conclusion, Level.IMPLICATION).text
        return lead + self.gap + self.words("for ") + where
