"""Terms as plain text, in the syntax that `nestsym check` reads."""

from collections.abc import Sequence
from fractions import Fraction

from nestsym.digits import exact_text
from nestsym.kernel.terms import Term
from nestsym.kernel.verdicts import Statement
from nestsym.notation.layout import Printer
from nestsym.notation.patterns import decimal_expansion
from nestsym.notation.pieces import SHARED_FORMS, Form, Level, Piece, comparison, connective, infix

_FORMS = {
    **SHARED_FORMS,
    "not": Form("not #1", Level.RELATION, {1: Level.ATOM}),
    "implies": connective("implies"),
    "iff": connective("if and only if"),
    "if": Form("#2 if #1, else #3", Level.CLAUSE, {1: Level.OR, 2: Level.OR}),
    "ne": comparison("!="),
    "le": comparison("<="),
    "ge": comparison(">="),
    "integer": Form("#1 integer", Level.RELATION),
    "range": Form("#1 = #2, ..., #3"),
    "lambda": Form("#1 -> #2", Level.CLAUSE),
    "at": Form("#1[#2]", Level.ATOM, {1: Level.ATOM}),
    "mul": infix("*", Level.PRODUCT),
    "div": infix("/", Level.PRODUCT),
    "neg": Form("-#1", Level.SIGNED, {1: Level.PRODUCT}),
    "pow": Form("#1^#2", Level.POWER, {1: Level.ATOM, 2: Level.ATOM}),
    "max": Form("max(#1)"),
    "min": Form("min(#1)"),
    "infinity": Form("oo"),
    "sum": Form("sum(#2, #1, #3, #4)"),
    "product": Form("prod(#2, #1, #3, #4)"),
    "maximum": Form("maximum(#2, #1, #3, #4)"),
    "minimum": Form("minimum(#2, #1, #3, #4)"),
    "series": Form("sum(#2, #1, #3, oo)"),
    "infinite_product": Form("prod(#2, #1, #3, oo)"),
    "eventually": Form("#2 for all large #1", Level.CLAUSE, {2: Level.IMPLICATION}),
    "limit": Form("limit(#2, #1)"),
    "growing": Form("#1, oo"),
    "growing_real": Form("#1, oo, real"),
    "derivative": Form("diff(#2, #1)"),
    "partial": Form("diff(#2, #1)"),
    "integral": Form("integral(#2, #1, #3, #4)"),
    "integral_from": Form("integral(#2, #1, #3, oo)"),
    "integral_up_to": Form("integral(#2, #1, -oo, #3)"),
    "integral_over_line": Form("integral(#2, #1, -oo, oo)"),
    "matrix_mul": Form("#1*#2", Level.PRODUCT, {1: Level.SIGNED, 2: Level.PRODUCT}),
    "matmul": infix(" @ ", Level.PRODUCT),
    "transpose": Form("#1.T", Level.ATOM, {1: Level.ATOM}),
    "entry": Form("#1[#2, #3]", Level.ATOM, {1: Level.ATOM}),
    "minimum_where": Form("minimum(#2, #1, #5, #6, where #4)"),
    "near": Form("#2 for #1 near #3", Level.CLAUSE, {2: Level.IMPLICATION}),
    "infinite_matrix_sum": Form("sum(#2, #1, 0, oo)"),
    "table": Form("[#3 for #1 = 1, ..., #4 and #2 = 1, ..., #5]"),
}


class _Text(Printer):
    forms = _FORMS

    def positive_number(self, value: Fraction) -> Piece:
        text = decimal_expansion(value) or exact_text(value)
        return Piece(text, Level.PRODUCT if "/" in text else Level.ATOM)

    def named(self, name: str, template: str | None, args: Sequence[Term], indexed: bool) -> Piece:
        return Piece(f"{name}({self.listed(args)})" if args else name)

    def nearing(self, variable: Term, point: Term, side: str) -> Piece:
        return Piece(f"{self.text(variable)}, {self.text(point)}{side}")

    def print_matrix(self, term: Term) -> Piece:
        return Piece(f"[{', '.join(f'[{self.listed(row)}]' for row in self.matrix_rows(term))}]")


def as_text(term: Term) -> str:
    return _Text().text(term)


def statement_text(statement: Statement, undeclared: Sequence[Term] = ()) -> str:
    """`RELATION for CONDITION, ...`, which reads back as the same statement."""
    return _Text(reads_back=True).statement(statement, undeclared)
