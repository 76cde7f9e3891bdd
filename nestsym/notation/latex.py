"""Terms as LaTeX (amsmath and amssymb), set as in a paper and in the order written."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from nestsym.digits import exact_text
from nestsym.errors import InputError
from nestsym.kernel.language.logic import If
from nestsym.kernel.language.numbers import DIV, MUL, NEG, is_natural_literal
from nestsym.kernel.terms import LAMBDA, NUMBER, SYMBOL, Term
from nestsym.kernel.verdicts import Statement
from nestsym.notation.layout import Printer
from nestsym.notation.names import FUNCTION_LETTERS, name_as_latex
from nestsym.notation.patterns import decimal_expansion, names_in, opened, reused_names
from nestsym.notation.pieces import SHARED_FORMS, Form, Level, Piece, comparison, connective

_FUNCTIONS = {name: "\\" + name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "log")}
_FUNCTIONS |= {"atan": r"\arctan", "det": r"\det"}
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin|left|lim|max_|min_)")
_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]|\\langle.*?\\rangle|\|[^|]*\|")


def _prefix(template: str) -> Form:
    """An operator such as a sum, whose body is #2."""
    return Form(template, Level.PRODUCT, {2: Level.PRODUCT}, open=True)


def _derivative(sign: str) -> Form:
    return Form(rf"\frac{{{sign}}}{{{sign}#1}} #2", Level.PRODUCT, {2: Level.POWER}, open=True)


def _integral(low: str, high: str) -> Form:
    return _prefix(rf"\int_{{{low}}}^{{{high}}} #2 \, \mathrm{{d}}#1")


def _powers(high: str) -> Form:
    template = rf"\sum_{{#1=0}}^{{{high}}} #2 #3^{{#1}}"
    needs = {2: Level.PRODUCT, 3: Level.ATOM}
    return Form(template, Level.PRODUCT, needs, open=True, before_factor={2})


def _ordered(name: str, sign: str) -> dict[str, Form]:
    def integral(high: str) -> str:
        return rf"\left(\int_{{0}}^{{{high}}} #2 \, \mathrm{{d}}#1\right)"

    needs = {2: Level.PRODUCT}
    return {
        f"{name}_integral": Form(f"{sign}{integral('#4')}^{{#3}}", Level.PRODUCT, needs),
        f"{name}_exp": Form(rf"{sign}\exp{integral('#3')}", Level.PRODUCT, needs),
    }


_FORMS = {
    **SHARED_FORMS,
    "not": Form(r"\neg #1", Level.RELATION, {1: Level.ATOM}),
    "implies": connective(r"\implies"),
    "iff": connective(r"\iff"),
    "ne": comparison(r"\neq"),
    "le": comparison(r"\leq"),
    "ge": comparison(r"\geq"),
    "integer": Form(r"#1 \in \mathbb{Z}", Level.RELATION),
    "range": Form(r"#1 = #2, \dots, #3"),
    "lambda": Form(r"#1 \mapsto #2", Level.CLAUSE),
    "at": Form(r"\left. #1 \right|_{#2}", Level.POWER, {1: Level.PRODUCT}),
    "div": Form(r"\frac{#1}{#2}", Level.POWER),
    "neg": Form("-#1", Level.SIGNED, {1: Level.KRONECKER}),
    "pow": Form("#1^{#2}", Level.POWER, {1: Level.ATOM}),
    "max": Form(r"\max\left\{#1\right\}"),
    "min": Form(r"\min\left\{#1\right\}"),
    "abs": Form(r"\left|#1\right|"),
    "floor": Form(r"\left\lfloor #1 \right\rfloor"),
    "ceil": Form(r"\left\lceil #1 \right\rceil"),
    "sqrt": Form(r"\sqrt{#1}", Level.POWER),
    "factorial": Form("#1!", Level.POWER, {1: Level.ATOM}),
    "binomial": Form(r"\binom{#1}{#2}"),
    "pi": Form(r"\pi"),
    "infinity": Form(r"\infty"),
    "sum": _prefix(r"\sum_{#1=#3}^{#4} #2"),
    "product": _prefix(r"\prod_{#1=#3}^{#4} #2"),
    "maximum": _prefix(r"\max_{#3 \leq #1 \leq #4} #2"),
    "minimum": _prefix(r"\min_{#3 \leq #1 \leq #4} #2"),
    "series": _prefix(r"\sum_{#1=#3}^{\infty} #2"),
    "infinite_product": _prefix(r"\prod_{#1=#3}^{\infty} #2"),
    "eventually": Form(r"#2 \quad \text{for all large } #1", Level.CLAUSE, {2: Level.IMPLICATION}),
    "limit": _prefix(r"\lim_{#1} #2"),
    "growing": Form(r"#1 \to \infty"),
    "growing_real": Form(r"\mathbb{R} \ni #1 \to \infty"),
    "derivative": _derivative(r"\mathrm{d}"),
    "partial": _derivative(r"\partial "),
    "integral": _integral("#3", "#4"),
    "integral_from": _integral("#3", r"\infty"),
    "integral_up_to": _integral(r"-\infty", "#3"),
    "integral_over_line": _integral(r"-\infty", r"\infty"),
    "transpose": Form(r"#1^{\mathsf{T}}", Level.POWER, {1: Level.ATOM}),
    "kron": Form(r"#1 \otimes #2", Level.KRONECKER, {1: Level.POWER, 2: Level.POWER}),
    "identity": Form(r"\mathbf{1}_{#1}"),
    "zero": Form(r"\mathbf{0}_{#1 \times #2}", needs={1: Level.PRODUCT, 2: Level.PRODUCT}),
    "table": Form(r"\left[#3\right]_{#1 \leq #4,\, #2 \leq #5}"),
    "inverse": Form("#1^{-1}", Level.POWER, {1: Level.ATOM}),
    "minimum_where": _prefix(r"\min_{#5 \leq #1 \leq #6,\ #4} #2"),
    "near": Form(r"#2 \quad \text{for } #1 \text{ near } #3", Level.CLAUSE, {2: Level.IMPLICATION}),
    "eigenvalue": Form(r"\lambda_{#2}\left(#1\right)"),
    "diagonal": Form(r"\operatorname{diag}\left(#2\right)_{#1=1}^{#3}", Level.POWER),
    "matrix_continuous": Form(r"#2 \text{ is continuous for } #3 \leq #1 \leq #4", Level.CLAUSE),
    "infinite_matrix_sum": _prefix(r"\sum_{#1=0}^{\infty} #2"),
    "power_series": _powers(r"\infty"),
    "matrix_polynomial": _powers("#4"),
    **_ordered("time_ordered", r"\mathcal{T}"),
    **_ordered("anti_time_ordered", r"\bar{\mathcal{T}}"),
}
_OPERATOR_NAMES = {"trace": "tr", "signature": "sig", "multiplicity": "mult"}


def _outline(text: str) -> str:
    """LaTeX with everything that is in braces or brackets taken out."""
    count = 1
    while count:
        text, count = _GROUP.subn("", text)
    return text.strip()


def _level_of(template: str) -> Level:
    outline = _outline(template)
    if re.search(r"(?<![_^])[-+]", outline):
        return Level.SUM
    if re.search(r"/|\\[,;]|(?<![_^])#", outline):
        return Level.PRODUCT
    return Level.POWER if re.search(r"[\^']|\\frac", outline) else Level.ATOM


def _template_form(template: str) -> Form:
    """The brackets that a template such as `F_{#2}^{(#1)}` needs, around it and inside it."""
    template = re.sub(r"([_^])(#\d)", r"\1{\2}", template)
    needs: dict[int, Level] = {}
    before_factor = set()
    for match in re.finditer(r"#(\d)", template):
        before, after = template[: match.start()].rstrip(), template[match.end() :].lstrip()
        starts = before.endswith((*"{([,;|=", r"\langle"))
        ends = after.startswith((*"})],;|+-", r"\right", r"\rangle"))
        if after.startswith(tuple("^_'!")):
            level = Level.ATOM
        elif before.endswith("/"):
            level = Level.POWER
        else:
            level = Level.CLAUSE if starts and ends else Level.PRODUCT
        place = int(match[1])
        needs[place] = max(level, needs.get(place, level))
        if after and not ends:
            before_factor.add(place)
    return Form(template, _level_of(template), needs, before_factor=before_factor)


class _Latex(Printer):
    forms = _FORMS
    gap = r" \quad "
    comma = r",\ "

    def __init__(self, root: Term, reads_back: bool = False) -> None:
        super().__init__(reads_back)
        self._has_own_e = "e" in names_in(root)
        self._reused = reused_names(root) if reads_back else set()

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"

    def words(self, text: str) -> str:
        return " " * text.startswith(" ") + rf"\text{{{text}}}" + " " * text.endswith(" ")

    def positive_number(self, value: Fraction) -> Piece:
        if value.denominator == 1:
            return Piece(exact_text(value))
        if value.numerator >= 100 and (decimal := decimal_expansion(value)):
            return Piece(decimal)
        return self.fill("div", *(Piece(exact_text(part)) for part in value.as_integer_ratio()))

    def named(self, name: str, template: str | None, args: Sequence[Term], indexed: bool) -> Piece:
        if template is not None and "#" in template:
            form = _template_form(template)
            last = max(form.needs, default=0)
            if args and last > len(args):
                raise InputError(f"the LaTeX of {name} uses #{last}, which is not an argument")
            return self.fill(form, *([*map(self.piece, args)] or [Piece(r"\cdot")] * last))
        head = template or name_as_latex(name)
        level = _level_of(head)
        if not args:
            return Piece(head, level)
        if indexed and "_" not in _outline(head):
            return Piece(f"{head}_{{{self.listed(args)}}}", level)
        return Piece(head + self.bracketed(self.listed(args)))

    def unknown(self, term: Term) -> Piece:
        name = _OPERATOR_NAMES.get(term.op.name, term.op.name).replace("_", r"\,")
        command = _FUNCTIONS.get(name, rf"\operatorname{{{name}}}")
        return Piece(command + (self.bracketed(self.listed(term.args)) if term.args else ""))

    def fill(self, form: Form | str, *args: Term | Piece) -> Piece:
        piece = super().fill(form, *args)
        if piece.open and args and isinstance(args[0], Term) and args[0].op is LAMBDA:
            return self._scoped(piece, opened(args[0])[0])
        return piece

    def limit(self, body: Term, variable: Term, approach: Piece) -> Piece:
        return self._scoped(super().limit(body, variable, approach), variable)

    def nearing(self, variable: Term, point: Term, side: str) -> Piece:
        target = self.piece(point)
        if side:
            base = Piece(self.bracketed(target.text)) if point.args else target
            target = self._raised(base, Piece(side))
        return Piece(rf"{self.text(variable)} \to {target.text}")

    def _raised(self, base: Piece, exponent: Piece) -> Piece:
        """A plain e with an exponent would be Euler's number."""
        return self.fill("pow", Piece(r"\mathit{e}") if base.text == "e" else base, exponent)

    def _scoped(self, piece: Piece, bound: Term) -> Piece:
        """Brackets show where a bound variable ends, if its letter has another use outside."""
        return Piece(self.bracketed(piece.text)) if bound.name in self._reused else piece

    def _juxtaposed(self, term: Term) -> Piece:
        left, right = term.args
        first = self.held(self.piece(left), Level.PRODUCT)
        first = self.held(first, Level.ATOM) if first.open else first
        # A product of numbers that was grouped to the right stays so.
        grouped = term.op is MUL and right.op is MUL and self.reads_back
        second = self.held(self.piece(right), Level.POWER if grouped else Level.PRODUCT)
        sign = r" \cdot " if self._run_together(left, second.text) else " "
        return Piece(first.text + sign + second.text, Level.PRODUCT, second.open)

    print_mul = print_matrix_mul = print_matmul = _juxtaposed

    def _run_together(self, left: Term, following: str) -> bool:
        """Whether two factors side by side would read as something other than their product."""
        while left.op is MUL:
            left = left.args[1]
        letter = left.name.split("_")[0] if left.op is SYMBOL else None
        mixed_number = left.op is NUMBER and re.match(r"\\frac\{\d", following)
        call = letter in FUNCTION_LETTERS and following.startswith(("(", r"\left("))
        if following[0].isdigit() or mixed_number or call:
            return True
        # The reader takes `d x` for a differential, and `y' (x)` or `y (x')` for a call.
        marked = left.name.endswith("'") or re.match(r"\([^ ]*['*]}?\)", following)
        return self.reads_back and bool(left.name == "d" or marked)

    def _exponent(self, term: Term) -> Piece:
        """Small fractions are set with a slash when they are raised."""

        def slashed(match: re.Match[str]) -> str:
            return f"{match[1]}{match[2]}/{match[3]}"

        text = self.text(term)
        size = term.args[0] if term.op is NEG else term
        if size.op in (NUMBER, DIV):
            text = re.sub(r"^(-?)\\frac\{([\w\\ ]+)\}\{(\\?[a-zA-Z]+|\d+)\}$", slashed, text)
        return Piece(text)

    def print_pow(self, term: Term) -> Piece:
        base, exponent = term.args
        piece = self.piece(base)
        if base.op.name in _FUNCTIONS and base.op.compute:
            command = _FUNCTIONS[base.op.name]
            if is_natural_literal(exponent) and command != r"\det":
                raised = f"{command}^{{{self.text(exponent)}}}"
                return Piece(raised + piece.text.removeprefix(command), Level.POWER)
            piece = replace(piece, level=Level.POWER)
        return self._raised(piece, self._exponent(exponent))

    def print_factorial(self, term: Term) -> Piece:
        piece = self.piece(term.args[0])
        applied = term.args[0].op.name in _FUNCTIONS
        return self.fill("factorial", replace(piece, level=Level.POWER) if applied else piece)

    def print_exp(self, term: Term) -> Piece:
        exponent = self._exponent(term.args[0])
        if self._has_own_e or re.search(r"\\(frac|sum|prod|int|lim)", exponent.text):
            return Piece(r"\exp" + self.bracketed(self.text(term.args[0])), Level.POWER)
        return self.fill("pow", Piece("e"), exponent)

    print_expm = print_exp

    def print_if(self, term: Term) -> Piece:
        cases = []
        while term.op is If:
            test, then, term = term.args
            cases.append(rf"{self.text(then)} & \text{{if }} {self.text(test)}")
        cases.append(rf"{self.text(term)} & \text{{otherwise}}")
        body = r" \\ ".join(cases)
        return Piece(rf"\begin{{cases}} {body} \end{{cases}}", Level.PRODUCT, open=True)

    def print_matrix(self, term: Term) -> Piece:
        body = r" \\ ".join(" & ".join(map(self.text, row)) for row in self.matrix_rows(term))
        return Piece(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")

    def print_entry(self, term: Term) -> Piece:
        matrix, *indices = term.args
        piece = self.piece(matrix)
        if "_" in _outline(piece.text) or piece.text.endswith(")"):
            piece = replace(piece, level=min(piece.level, Level.POWER))
        places = [self.text(index) for index in indices]
        separator = "" if all(len(place) == 1 for place in places) else ","
        return Piece(f"{self.held(piece, Level.ATOM).text}_{{{separator.join(places)}}}")


def as_latex(term: Term) -> str:
    return _Latex(term).text(term)


def statement_latex(statement: Statement, undeclared: Sequence[Term] = ()) -> str:
    """The relation and its conditions, which read back as the same statement."""
    return _Latex(statement.formula, reads_back=True).statement(statement, undeclared)
