"""How far a function, sum, limit or slash reaches in a product. What is ambiguous is refused."""

import re
from collections import deque
from collections.abc import Sequence, Set
from itertools import pairwise

from nestsym.reading.syntax.nodes import DEEPEST_NESTING, EULER, Node, call, names_in

_VISIBLE_BRACKETS = ("()", "[]", "⦃⦄")
_DERIVATIVES = ("d/d", "∂/∂")
_CIRCULAR = ("sin", "cos", "tan", "sinh", "cosh")
_EXPLICIT_SPACE = re.compile(r"(\\[,;: ]|~|quad)\s*$")


def _base(factor: Node) -> Node:
    """What a factor's exponent or factorial sign is attached to."""
    return _base(factor.args[0]) if factor.kind in ("power", "!") else factor


def _with_base(factor: Node, base: Node) -> Node:
    if factor.kind not in ("power", "!"):
        return base
    first, *rest = factor.args
    return Node(factor.kind, factor.place, factor.text, (_with_base(first, base), *rest))


def _brackets(factor: Node) -> Node | None:
    """The visible brackets that a factor starts with, even inside braces."""
    base = _base(factor)
    while base.kind == "group" and base.text == "{}" and len(base.args) == 1:
        base = base.args[0]
    return base if base.kind == "group" and base.text in _VISIBLE_BRACKETS else None


def check_braces(node: Node, *kinds: str) -> None:
    """`{a + b}^2` is printed as a + b², so its braces must not hold one of these `kinds`."""
    if node.text == "{}" and node.args[0].kind in kinds and node.args[0].text != "/":
        raise node.refused("these braces are not printed, so do they group? Use brackets")


def _is_multiple(angle: Node) -> bool:
    """As the bracket of cos (n + 1)θ."""
    return angle.kind == "terms" and any(not names_in(term) for term in angle.args)


def _is_plain(node: Node) -> bool:
    return node.kind in ("name", "number")


def _scripts(operator: Node) -> tuple[Node | None, Node | None]:
    marks = {script.text: script.args[0] for script in operator.args if script.kind == "script"}
    if len(marks) != len(operator.args):
        raise operator.refused("this operator has a mark that it cannot take")
    return marks.get("_"), marks.get("^")


def integral(operator: Node, body: Node, variable: Node) -> Node:
    low, high = _scripts(operator)
    if low is None or high is None:
        raise operator.refused("an integral needs both of its bounds")
    return call("integral", operator.place, body, variable, low, high)


class Product:
    """A run of factors, read from left to right. `bound` is what its sums and limits bind."""

    def __init__(self, factors: Sequence[Node], functions: Set[str]) -> None:
        self.functions = functions
        self.rest = deque(factors)
        self.bound: set[str] = set()
        operators = [factor for factor in factors if factor.kind == "prefix"]
        if len(operators) > DEEPEST_NESTING:
            raise operators[-1].refused(f"a product has over {DEEPEST_NESTING} operators")
        self.node = self._product()

    def _product(self) -> Node:
        factors, signs = [self._factor()], ""
        while self.rest:
            if self.rest[0].kind == "times":
                signs += self.rest.popleft().text
            else:
                self._check_juxtaposition(factors[-1], self.rest[0], signs[-1:])
                signs += "*"
            factors.append(self._factor())
        if not signs:
            return factors[0]
        for factor in factors:
            check_braces(factor, "terms")
        return Node("factors", factors[0].place, signs, tuple(factors))

    def _check_juxtaposition(self, left: Node, right: Node, sign_before: str) -> None:
        if sign_before == "/":
            raise right.refused("is this factor above or below the slash? Use brackets")
        if left.kind == "power" and left.text == "^":
            raise right.refused("is this factor part of the exponent? Use brackets or *")
        check_braces(right, "negative")
        touches = right.kind == "name" and right.place.source[right.place.offset - 1] == ")"
        if (
            touches
            and left.kind == "call"
            and left.text in _CIRCULAR
            and _is_multiple(left.args[0])
        ):
            raise right.refused(r"is this factor part of the angle? Use brackets or \cdot")
        if left.kind == "number" and _base(right).kind == "number":
            raise right.refused("an operator is missing between two numbers")
        if (
            left.kind == "number"
            and right.text == "/"
            and all(part.args and part.args[0].kind == "number" for part in right.args)
        ):
            raise right.refused(r"is this a mixed number or a product? Write + or \cdot")

    def _factor(self) -> Node:
        first = self.rest.popleft()
        if first.kind == "times":
            raise first.refused("a factor is missing before this")
        if first.kind == "name" and self.rest and (brackets := _brackets(self.rest[0])):
            return self._maybe_applied(first, brackets)
        if first.kind == "negative" and first.args[0].kind == "prefix":
            self.rest.appendleft(first.args[0])
            return Node("negative", first.place, args=(self._factor(),))
        if first.kind != "prefix":
            return first
        if not self.rest:
            raise first.refused("this needs something to act on")
        if first.text.startswith(_DERIVATIVES):
            return self._derivative(first)
        if first.text.startswith("∫"):
            self.bound.add(first.text[1:])
            return integral(first, self._product(), Node("name", first.place, first.text[1:]))
        if first.text in ("sum", "prod", "lim"):
            node = (_limit if first.text == "lim" else _range)(first, self._product())
            self.bound.add(node.args[1].text)
            return node
        return self._function(first)

    def _maybe_applied(self, name: Node, brackets: Node) -> Node:
        """k(k - 1) is a product, but f(x) and P(k) are surely not."""
        bare = len(brackets.args) > 1 or _is_plain(brackets.args[0])
        if not bare and name.text not in self.functions:
            return name
        applied = Node("applied", name.place, name.text, brackets.args)
        return _with_base(self.rest.popleft(), applied)

    def _derivative(self, operator: Node) -> Node:
        if _scripts(operator) != (None, None):
            raise operator.refused("a derivative cannot have a subscript or an exponent")
        if len(self.rest) > 1 and self.rest[0] is _brackets(self.rest[0]):
            raise self.rest[1].refused("is this factor differentiated too? Use brackets")
        for before, factor in pairwise(self.rest):
            if factor.text.startswith(_DERIVATIVES) and before.kind != "prefix":
                raise factor.refused("is this derivative differentiated again? Use brackets")
        variable = Node("name", operator.place, operator.text[3:])
        # Under d/dx a lone y would be a function of x; under ∂/∂x it is held fixed.
        function = "d/d" if operator.text[0] == "d" else "diff"
        return call(function, operator.place, self._product(), variable)

    def _function(self, operator: Node) -> Node:
        base, exponent = _scripts(operator)
        name = "sqrt" if operator.text == "√" else operator.text
        if base is not None and name != "log":
            raise base.refused(f"{name} cannot have a subscript here")
        if exponent is not None and exponent.args[0].kind in ("negative", "group"):
            raise exponent.refused("is this an inverse or a power? Write it another way")
        factor, brackets = self.rest[0], _brackets(self.rest[0])
        arguments = (self._bare_argument(operator),) if brackets is None else brackets.args
        if brackets is not None:
            self.rest.popleft()
            marked = factor is not _base(factor) and _base(factor) is brackets
            if marked and name in ("log", "ln") and not _is_plain(arguments[0]):
                raise factor.refused("is this inside or outside the logarithm? Use brackets")
        value = call(name, operator.place, *arguments, *([base] if base else []))
        if exponent is not None:
            value = Node("power", operator.place, args=(value, exponent))
        return _with_base(factor, value) if brackets else value

    def _bare_argument(self, operator: Node) -> Node:
        """In sin 2x cos x, the argument of the sine is 2x."""
        factors = [self._factor()]
        while self.rest and self.rest[0].kind not in ("prefix", "times"):
            factor = self.rest.popleft()
            place, letter = _base(factor).place, _base(factor)
            spaced = _EXPLICIT_SPACE.search(place.source[max(place.offset - 20, 0) : place.offset])
            clear = letter.kind == "name" and letter.text != EULER and not spaced
            if not clear or operator.text == "√" or factors[0].kind in ("group", "call"):
                raise factor.refused("is this factor part of the argument? Use brackets")
            factors.append(factor)
        divided = len(self.rest) > 1 and self.rest[0].text == "/" and self.rest[1].kind != "prefix"
        if divided and operator.text != "√":
            raise self.rest[0].refused("is the argument divided, or the function? Use brackets")
        return Node("factors", factors[0].place, "*" * (len(factors) - 1), tuple(factors))


def _range(operator: Node, body: Node) -> Node:
    below, above = _scripts(operator)
    chain = below.args[0] if below and len(below.args) == 1 else operator
    if chain.kind == "chain" and chain.text == "=" and above:
        return call(operator.text, operator.place, body, *chain.args, above)
    if chain.kind == "chain" and chain.text == ">=" and not above:
        endless = Node("name", operator.place, "oo")
        return call(operator.text, operator.place, body, *chain.args, endless)
    if chain.kind == "chain" and chain.text == "<= <=" and not above:
        low, index, high = chain.args
        return call(operator.text, operator.place, body, index, low, high)
    raise operator.refused("this needs an index and both of its bounds, as in _{k=1}^{n}")


def _limit(operator: Node, body: Node) -> Node:
    below, above = _scripts(operator)
    *reals, chain = below.args if below else (operator,)
    if above or chain.kind != "chain" or chain.text != "to":
        raise operator.refused(r"a limit needs a variable and where it goes, as in _{n \to \infty}")
    return call("limit", operator.place, body, *chain.args, *reals)
