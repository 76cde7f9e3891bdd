"""Where a long LaTeX formula may be broken: neither TeX's boxes nor MathML break by themselves."""

import re

_TOKEN = re.compile(
    r"\\text\{[^{}]*\}|\\(?:left|right)(?:\\[a-zA-Z]+|\\.|[^a-zA-Z])|\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|.",
    re.DOTALL,
)
_CLAUSES = re.compile(r"\\text\{ (and|or|with) \}|\\quad|\\implies|\\iff")
_RELATIONS = re.compile(r"[=<>]|\\leq|\\geq|\\neq")
_SIGNS = re.compile(r"[+-]")
_SHORT = 110


def _depth_change(token: str) -> int:
    if token == "{" or re.match(r"\\begin\{|\\left(?![a-z])", token):
        return 1
    return -1 if token == "}" or re.match(r"\\end\{|\\right(?![a-z])", token) else 0


def _with_fixed_brackets(tokens: list[str]) -> list[str]:
    """Brackets that grow cannot span a break, so those around a long stretch get a fixed size."""
    result, opened = list(tokens), list[int]()
    for place, token in enumerate(tokens):
        if _depth_change(token) > 0:
            opened.append(place)
        elif _depth_change(token) < 0:
            start = opened.pop()
            outermost = all(tokens[other] == r"\left(" for other in (*opened, start))
            if outermost and token == r"\right)" and _length(tokens[start:place]) > _SHORT + 20:
                result[start], result[place] = r"\Big(", r"\Big)"
    return result


def _with_short_brackets_whole(tokens: list[str]) -> list[str]:
    result, opened = list[str](), list[int]()
    for token in tokens:
        result.append(token)
        if token == "(":
            opened.append(len(result) - 1)
        elif token == ")" and opened:
            start = opened.pop()
            if _length(result[start:]) <= _SHORT and not sum(map(_depth_change, result[start:])):
                result[start:] = ["".join(result[start:])]
    return result


def _length(tokens: list[str]) -> int:
    return sum(map(len, tokens))


def _split(tokens: list[str], separators: tuple[re.Pattern[str], ...]) -> list[list[str]]:
    if _length(tokens) <= _SHORT * (1 + (separators == (_SIGNS,))) or not separators:
        return [tokens]
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if depth == 0 and separators[0].fullmatch(token) and _length(parts[-1]) > 12:
            parts.append([])
        parts[-1].append(token)
        depth += _depth_change(token)
    return [piece for part in parts for piece in _split(part, separators[1:])]


def unbreakable_parts(latex: str) -> list[str]:
    """Parts, each well-formed alone, that read as the formula when set one after another."""
    tokens = _with_short_brackets_whole(_with_fixed_brackets(_TOKEN.findall(latex)))
    first, *rest = ("".join(part) for part in _split(tokens, (_CLAUSES, _RELATIONS, _SIGNS)))
    # The empty group keeps a leading sign spaced as an operator.
    return [first, *("{}" + part for part in rest)]
