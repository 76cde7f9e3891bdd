"""A .tex file's own macros, such as `\\newcommand{\\avg}[1]{\\langle #1 \\rangle}`."""

import re
from dataclasses import dataclass

from nestsym.errors import InputError

_DEFINITION = re.compile(
    r"\\(?:(?:re)?new|provide)command\*?\s*\{?\s*(?P<name>\\[A-Za-z]+)\s*\}?"
    r"\s*(?:\[(?P<count>\d)\])?\s*(?=\{)"
    r"|\\def\s*(?P<plain>\\[A-Za-z]+)\s*(?P<places>(?:#\d)*)\s*(?=\{)"
    r"|\\DeclareMathOperator\*?\s*\{?\s*(?P<operator>\\[A-Za-z]+)\s*\}?\s*(?=\{)"
)
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_ROW_END = re.compile(r"(?:\s|\\nonumber|\\notag)*\\\\(?:\s|\\nonumber|\\notag|\[[^\]]*\])*")
_AWAITS_ARGUMENT = re.compile(
    r"\\[cdt]?(?:frac|binom)\s*(?:\w|\\[A-Za-z]+|\{(?:[^{}]|\{[^{}]*\})*\})?\s*$"
)
_MOST_EXPANSIONS = 2_000
_LONGEST_TEXT = 100_000


@dataclass(frozen=True)
class _Macro:
    arguments: int
    body: str


def _argument(text: str, start: int) -> tuple[str, int]:
    """The next token or brace group, and where it ends."""
    depth, first = 0, None
    for token in _TOKEN.finditer(text, start, start + _LONGEST_TEXT // 10):
        first = token.start() if first is None else first
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            whole = text[first : token.end()]
            return whole[1:-1] if whole.startswith("{") else whole, token.end()
    raise InputError("a macro's argument or definition is never closed")


class Macros:
    def __init__(self, text: str) -> None:
        self._known: dict[str, _Macro] = {}
        self._redefined: set[str] = set()
        for match in _DEFINITION.finditer(text):
            name = match["name"] or match["plain"] or match["operator"]
            body, _ = _argument(text, match.end())
            count = int(match["count"] or len(match["places"] or "") // 2)
            macro = _Macro(count, rf"\operatorname{{{body}}}" if match["operator"] else body)
            if self._known.setdefault(name, macro) != macro:
                self._redefined.add(name)

    def body_of(self, name: str) -> str:
        return self._known[name].body if name in self._known else ""

    def standing_for(self, body: str) -> list[str]:
        """Patterns for the macros that are short for `body`."""
        names = (name for name, macro in self._known.items() if macro.body.strip() == body)
        return [re.escape(name) + "(?![A-Za-z])" for name in names]

    def with_plain_row_ends(self, text: str) -> str:
        """With `\\\\` for each macro that ends a row, and everything else at the same offset."""
        ends = {name for name, macro in self._known.items() if _ROW_END.fullmatch(macro.body)}
        return _COMMAND.sub(lambda c: "\\\\".ljust(len(c[0])) if c[0] in ends else c[0], text)

    def expanded(self, formula: str) -> str:
        position = expansions = 0
        while command := _COMMAND.search(formula, position):
            position, macro = command.end(), self._known.get(command[0])
            if macro is None:
                continue
            if command[0] in self._redefined:
                raise InputError(f"{command[0]} is defined in more than one way")
            expansions += 1
            if expansions > _MOST_EXPANSIONS or len(formula) > _LONGEST_TEXT:
                raise InputError(f"the expansion of {command[0]} is too long")
            body = macro.body
            arguments = {}
            for number in range(1, macro.arguments + 1):
                arguments[f"#{number}"], position = _argument(formula, position)
            body = "".join(
                f" {arguments[p]} " if p in arguments else p for p in re.split(r"(#\d)", body)
            )
            before = formula[: command.start()]
            # A fraction takes the macro as its argument before the macro is expanded.
            body = f"{{{body}}}" if _AWAITS_ARGUMENT.search(before) else body
            formula = f"{before} {body} {formula[position:]}"
            position = command.start()
        return formula
