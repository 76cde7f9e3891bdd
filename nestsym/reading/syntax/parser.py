"""Parsing tokens by the grammar into a syntax tree."""

from collections.abc import Set
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive, v_args

from nestsym.notation.names import FUNCTION_LETTERS
from nestsym.reading.syntax import scopes
from nestsym.reading.syntax.latex_scanner import scan_latex
from nestsym.reading.syntax.nodes import (
    DEEPEST_NESTING,
    LONGEST_STATEMENT,
    Node,
    Place,
    ReadError,
    call,
    names_in,
)
from nestsym.reading.syntax.text_scanner import scan_text
from nestsym.reading.syntax.tokens import Tokens

_TALLEST_TREE = 4 * DEEPEST_NESTING


@cache
def _grammar() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="statement", parser="lalr", lexer="basic")


@lru_cache(maxsize=256)
def parse(
    source: str, start: int = 0, latex: bool = False, functions: frozenset[str] = frozenset()
) -> Node:
    """The tree of `source[start:]`: a list of claims, and perhaps a list of conditions.

    `functions` are the names that the user has defined with parameters.
    """
    if len(source) > LONGEST_STATEMENT:
        cause = f"a statement can have at most {LONGEST_STATEMENT:,} characters"
        raise ReadError(cause, Place(source, LONGEST_STATEMENT))
    for shapes in ("εϵ", "φϕ"):
        if all(shape in source for shape in shapes):
            cause = "this letter appears in two shapes: are they one symbol or two?"
            raise ReadError(cause, Place(source, source.index(shapes[1])))
    tokens = (scan_latex if latex else scan_text)(source, start, len(source))
    return _parsed(tokens, len(source), functions, frozenset())


def _parsed(tokens: Tokens, end: int, functions: Set[str], variables: Set[str]) -> Node:
    """`variables` are the names that stand by themselves in the text around these tokens."""
    parser = _grammar().parse_interactive()
    try:
        for token in tokens:
            parser.feed_token(token)
        tree = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise tokens.error("something is missing here", end) from None
        raise tokens.error("this was not expected here", error.token.start_pos or 0) from None
    _check_height(tree, tokens)
    names = [(a, b) for a, b in pairwise([*tokens, None]) if a is not None and a.type == "NAME"]
    variables = variables | {name for name, after in names if after not in ("(", "[")}
    # A bracket after f or g holds its argument, unless the letter is a variable elsewhere.
    likely = {name for name, _ in names if name.split("_")[0] in FUNCTION_LETTERS or "'" in name}
    try:
        return _Nodes(tokens.source, functions | (likely - variables), variables).transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


def _check_height(tree: Tree[Token], tokens: Tokens) -> None:
    """Powers and signs nest without brackets."""
    level = [tree]
    for _ in range(_TALLEST_TREE):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        token = next(node for node in level[0].iter_subtrees()).children[0]
        raise tokens.error("this is nested too deeply", getattr(token, "start_pos", 0))


@v_args(inline=True)
class _Nodes(Transformer_NonRecursive[Token, Node]):
    """One method for each rule of the grammar."""

    def __init__(self, source: str, functions: Set[str], variables: Set[str]) -> None:
        super().__init__()
        self.source, self.functions, self.variables = source, functions, variables

    def _node(self, kind: str, token: Token, *args: Node) -> Node:
        return Node(kind, Place(self.source, token.start_pos or 0), str(token), args)

    def statement(self, *lists: tuple[Node, ...]) -> Node:
        parts = (Node("list", clauses[0].place, args=clauses) for clauses in lists)
        return Node("statement", lists[0][0].place, args=tuple(parts))

    def clauses(self, *clauses: Node) -> tuple[Node, ...]:
        return clauses

    def chain(self, *parts: Any) -> Node:
        sides, signs = parts[::2], " ".join(parts[1::2])
        place = self._node("sign", parts[1]).place
        if signs == "choose":
            return call("binomial", place, *sides)
        return (
            Node("factors", place, "/", sides)
            if signs == "over"
            else Node("chain", place, signs, sides)
        )

    def kinds(self, subject: Node, *words: Token) -> Node:
        return Node("kinds", subject.place, " ".join(words), (subject,))

    def member(self, subject: Node, _: Token, where: Token | Node) -> Node:
        where = where if isinstance(where, Node) else self._node("set", where)
        return Node("member", subject.place, args=(subject, where))

    def terms(self, *parts: Token | list[Node]) -> Node:
        runs: list[tuple[list[Token], list[Node]]] = []
        signs: list[Token] = []
        for part in parts:
            if isinstance(part, Token):
                signs.append(part)
                continue
            if runs and runs[-1][1][-1].kind == "prefix":
                # The sign in lim -x belongs to what the operator acts on.
                runs[-1][1].extend([self._signed(signs, part[0]), *part[1:]])
            else:
                runs.append((signs, part))
            signs = []
        terms: list[Node] = []
        bound: set[str] = set()
        for signs, factors in runs:
            product = scopes.Product(factors, self.functions)
            if bound and bound & names_in(product.node):
                raise product.node.refused(
                    "is this inside the sum, limit or integral? Use brackets"
                )
            if "-" in signs:
                scopes.check_braces(product.node, "terms")
            bound |= product.bound
            terms.append(self._signed(signs[bool(terms) :], product.node))
        between = "".join(signs[0] for signs, _ in runs[1:])
        return Node("terms", terms[0].place, between, tuple(terms)) if between else terms[0]

    def _signed(self, signs: list[Token], operand: Node) -> Node:
        if len(signs) > DEEPEST_NESTING:
            raise operand.refused("there are too many signs before this")
        for sign in reversed(signs):
            operand = self.signed(sign, operand)
        return operand

    def signed(self, sign: Token, operand: Node) -> Node:
        return self._node("negative", sign, operand) if sign == "-" else operand

    def factors(self, *parts: Token | Node) -> list[Node]:
        return [self._node("times", part) if isinstance(part, Token) else part for part in parts]

    def power(self, base: Node, exponent: Node) -> Node:
        return Node("power", base.place, "^", (base, exponent))

    def script(self, mark: Token, *group: Node) -> Node:
        return self._node("script" if group else "postfix", mark, *group)

    def scripted(self, base: Node, *scripts: Node) -> Node:
        if base.kind == "prefix":
            return Node("prefix", base.place, base.text, base.args + scripts)
        scopes.check_braces(base, "terms", "factors", "negative")
        for previous, script in zip((None, *scripts), scripts, strict=False):
            if script.text == "_":
                raise script.refused("only a letter can have a subscript")
            if len(scripts) > 2 or (previous and (previous.text, script.text) != ("!", "^")):
                raise script.refused("this second mark is ambiguous: use brackets")
            kind = {"^": "power", "!": "!"}.get(script.text, "side")
            text = script.text * (kind == "side")
            base = Node(kind, script.place, text, (base, *script.args))
        return base

    def number(self, token: Token) -> Node:
        return self._node("number", token)

    def name(self, token: Token) -> Node:
        return self._node("name", token)

    def prefix(self, token: Token) -> Node:
        return self._node("prefix", token)

    def math(self, token: Token) -> Node:
        margin = 2 if token.startswith(("$$", "\\")) else 1
        start = (token.start_pos or 0) + margin
        end = start + len(token) - 2 * margin
        statement = _parsed(
            scan_latex(self.source, start, end), end, self.functions, self.variables
        )
        claims = statement.args[0].args
        return claims[0] if len(statement.args) == len(claims) == 1 else statement

    def group(self, opener: Token, clauses: tuple[Node, ...], closer: Token) -> Node:
        return self._node("group", opener.update(value=opener + closer), *clauses)

    def call(self, function: Token, group: Node) -> Node:
        return self._node("call", function, *group.args)

    def pair(self, command: Token, first: Node, second: Node) -> Node:
        if command == "frac":
            return self._node("factors", command.update(value="/"), first, second)
        return self._node("call", command, first, second)

    def integral(self, sign: Token, *parts: Any) -> Node:
        *inside, variable = parts
        scripts = [part for part in inside if part.kind in ("script", "postfix")]
        operator = self._node("prefix", sign.update(value="∫" + variable), *scripts)
        if len(scripts) == len(inside):
            # As physicists write it, with the differential before the integrand.
            return operator
        return scopes.integral(operator, inside[-1], self._node("name", variable))
