"""A symbol in LaTeX: its letter, accent, subscript, primes and star, taken as one name."""

import re
from collections import deque
from collections.abc import Sequence

from nestsym.notation.names import ACCENTS, LETTERS
from nestsym.reading.syntax.latex_atoms import Atom
from nestsym.reading.syntax.tokens import SUBSCRIPTS, Tokens, letter_name, lowered

FONTS = (r"\mathrm", r"\mathit", r"\rm", r"\it")


def take_argument(tokens: Tokens, command: Atom, rest: deque[Atom]) -> Atom:
    if not rest:
        raise tokens.error("something must follow this", command.at)
    argument = rest.popleft()
    if argument.text in FONTS and rest:
        return Atom("{", argument.at, (argument, rest.popleft()))
    touching = rest and rest[0].at == argument.at + 1
    if command.text in ("^", "_") and touching and (argument.text + rest[0].text).isdigit():
        raise tokens.error("LaTeX takes only the first digit here: use braces", argument.at)
    return argument


def _letter(atom: Atom) -> str | None:
    if len(atom.text) == 1:
        return letter_name(atom.text)
    return atom.text[1:] if atom.text[1:] in LETTERS else None


def is_letter(atom: Atom) -> bool:
    return _letter(atom) is not None


def take_letter(rest: deque[Atom]) -> str | None:
    """The letter, accented letter or word in `\\mathit` that comes next, if one does."""
    first = rest[0]
    if first.text == "{" and len(first.inside) == 1 and len(rest) > 1 and rest[1].text in "_^'":
        first = first.inside[0]
    if letter := _letter(first):
        rest.popleft()
        return letter
    if len(rest) < 2:
        return None
    content, accent = rest[1].content, first.text.removeprefix("\\")
    if accent in ACCENTS and len(content) == 1 and (letter := _letter(content[0])):
        name = letter + accent
    elif first.text in FONTS and re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", rest[1].spelling):
        name = rest[1].spelling
    else:
        return None
    rest.popleft(), rest.popleft()
    return name


def _subscript(tokens: Tokens, atoms: Sequence[Atom]) -> str:
    text, rest = "", deque(atoms)
    while rest:
        atom = rest[0]
        if atom.text in FONTS:
            rest.popleft()
        elif atom.text == "{":
            text += _subscript(tokens, rest.popleft().inside)
        elif letter := take_letter(rest):
            text += letter
        elif re.fullmatch(r"[0-9,]|[A-Za-z0-9]+|\\(min|max|sup|inf)|∞", atom.spelling):
            text += rest.popleft().spelling.strip("\\").replace(",", "_").replace("∞", "oo")
        else:
            cause = "a subscript is part of a name, so it can hold only letters and digits"
            raise tokens.error(cause, atom.at)
    return text


def take_marks(tokens: Tokens, letter: str, rest: deque[Atom]) -> str:
    """The whole name that starts with `letter`. An exponent among its marks stays in `rest`."""
    subscript = primes = ""
    exponent: list[Atom] = []
    while rest:
        mark = rest[0]
        raised = rest[1].spelling if mark.text == "^" and len(rest) > 1 else ""
        if mark.text == "'":
            primes += rest.popleft().text
        elif mark.text[0] in SUBSCRIPTS and not subscript:
            subscript = "_" + lowered(rest.popleft().text)
        elif mark.text == "_" and not subscript:
            subscript = "_" + _subscript(
                tokens, take_argument(tokens, rest.popleft(), rest).content
            )
            if not re.fullmatch(r"(_[A-Za-z0-9]+)+", subscript):
                raise tokens.error("this subscript cannot be part of a name", mark.at)
        elif re.fullmatch(r"\*|(\\prime)+", raised):
            rest.popleft(), rest.popleft()
            letter += "star" * (raised == "*")
            primes += "'" * raised.count("prime")
        elif raised and not exponent:
            exponent = [rest.popleft(), rest.popleft()]
        else:
            break
    rest.extendleft(reversed(exponent))
    return letter + subscript + primes
