"""The tokens of a statement in plain text, which may hold pasted Unicode and `$LaTeX$`."""

import re

from nestsym.notation.names import LETTERS
from nestsym.reading.syntax.latex_atoms import USUAL
from nestsym.reading.syntax.tokens import (
    INVISIBLE,
    PHRASE,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    Tokens,
    letter_name,
    lowered,
)

_LEXEME = re.compile(
    rf"(?P<space>[\s{INVISIBLE}]+)"
    r"|(?P<math>\$\$.+?\$\$|\$.+?\$|\\\[.+?\\\]|\\\(.+?\\\))"
    r"|(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<command>\\[A-Za-z]+)"
    r"|(?P<word>[A-Za-z][A-Za-z0-9]*)"
    rf"|(?P<superscript>[{SUPERSCRIPTS}]+)"
    r"|(?P<power>\*\*|\^)"
    r"|[<>=!:]=|.",
    re.DOTALL,
)
_SUBSCRIPT = re.compile(
    rf"_\{{([A-Za-z0-9]+)\}}|_([A-Za-z0-9]+|[^\W_])|([{SUBSCRIPTS}]+|(?<![\x00-\x7f])[0-9]+)"
)
_PRIMES = re.compile("['′]*")
_HAS_FACTORIAL = re.compile(r"!(?!=)|^\s*[0-9]+!=")
_CALLED = re.compile(r"\s*\(")


def scan_text(source: str, start: int, end: int) -> Tokens:
    tokens = Tokens(source)
    position = start
    while position < end:
        lexeme = _LEXEME.match(source, position, end)
        assert lexeme is not None
        position = _add(tokens, lexeme, end)
    return tokens


def _add(tokens: Tokens, lexeme: re.Match[str], end: int) -> int:
    """Add the token that starts with `lexeme`, and return where it ends."""
    kind, text, at = lexeme.lastgroup, lexeme[0], lexeme.start()
    follows = tokens.after_operand or tokens.last in ("KIND", "_COMMA")
    phrase = kind == "word" and follows and PHRASE.match(tokens.source, at, end)
    if phrase and (tokens.last != "_COMMA" or phrase.lastgroup in ("_COMMA", "_FOR")):
        tokens.phrase(phrase, at)
        return phrase.end()
    if tokens.last == "IN" and text in ("Z", "R", "N"):
        tokens.add("SET", text, at)
    elif name := (text if kind == "word" else len(text) == 1 and letter_name(text)):
        return _add_name(tokens, name, lexeme, end)
    elif kind == "command":
        # A lone letter or sign means the same with or without dollar signs around it.
        if text[1:] in LETTERS:
            return _add_name(tokens, text[1:], lexeme, end)
        if not tokens.punctuation(USUAL.get(text, text), at):
            raise tokens.error("LaTeX goes between dollar signs", at)
    elif kind in ("number", "math"):
        if tokens.after_operand:
            raise tokens.error("an operator is missing here", at)
        tokens.add(kind.upper(), text, at)
    elif kind == "superscript":
        tokens.superscript(text, at)
    elif kind == "power":
        tokens.add("_POWER", text, at)
    elif text == "!":
        tokens.add("POSTFIX", text, at)
    elif text == "!=" and tokens.source[at - 1].strip() and _HAS_FACTORIAL.search(tokens.source):
        raise tokens.error("is this a factorial? Put a space before or after the !", at)
    elif text == "√":
        tokens.add("PREFIX", text, at)
    elif text == "$":
        raise tokens.error("this dollar sign is never closed", at)
    elif kind != "space" and not tokens.punctuation(text, at):
        raise tokens.error(f"{text!r} has no meaning here", at)
    return lexeme.end()


def _add_name(tokens: Tokens, name: str, lexeme: re.Match[str], end: int) -> int:
    source, at, position = tokens.source, lexeme.start(), lexeme.end()
    is_letter = len(name) == 1 or name in LETTERS
    while subscript := _SUBSCRIPT.match(source, position, end):
        part = subscript[1] or subscript[2] or subscript[3]
        name += "_" + ((len(part) == 1 and letter_name(part)) or lowered(part))
        position = subscript.end()
    if not name.isascii():
        raise tokens.error("this subscript is not a letter or a number that can be read", at)
    primes = _PRIMES.match(source, position, end)
    assert primes is not None
    called = _CALLED.match(source, primes.end(), end) and lexeme[0].isascii()
    if tokens.after_operand and not (is_letter or called):
        # In 2ab, is ab one variable or two?
        raise tokens.error("an operator is missing; in plain text, write 2*a*b for 2ab", at)
    tokens.add("CALL" if called else "NAME", name + "'" * len(primes[0]), at)
    return primes.end()
