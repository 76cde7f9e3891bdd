"""What the two scanners share: pasted Unicode, words, and the matching of brackets."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal

from lark import Token

from nestsym.reading.syntax.nodes import DEEPEST_NESTING, Place, ReadError

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵐˣ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₘₙₚₜₓ"
INVISIBLE = "\u200b\u200c\u200d\u2060\u2061\u2062\ufeff"
CLOSER = {"(": ")", "[": "]", "{": "}", "⦃": "⦄", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩", "|": "|"}
SIGNS = {
    **dict.fromkeys("-−–‐‑", ("SIGN", "-")),
    **dict.fromkeys("*×·⋅∗∙", ("TIMES", "*")),
    **dict.fromkeys("/÷∕⁄", ("TIMES", "/")),
    **dict.fromkeys(("<=", "≤", "⩽", "≦"), ("RELATION", "<=")),
    **dict.fromkeys((">=", "≥", "⩾", "≧"), ("RELATION", ">=")),
    **dict.fromkeys(("!=", "≠"), ("RELATION", "!=")),
    **dict.fromkeys(("=", "=="), ("RELATION", "=")),
    **dict.fromkeys((":=", "≔"), ("RELATION", ":=")),
    "+": ("SIGN", "+"),
    "<": ("RELATION", "<"),
    ">": ("RELATION", ">"),
    ",": ("_COMMA", ","),
    "∧": ("_COMMA", "and"),
    "∞": ("NAME", "oo"),
    "∈": ("IN", "in"),
    "ℤ": ("SET", "Z"),
    "ℝ": ("SET", "R"),
    "ℕ": ("SET", "N"),
}
KINDS = ("integer", "real", "positive", "negative", "nonnegative", "even", "odd")
PHRASE = re.compile(
    r"(?P<_FOR>for(?:\s+(?:all|every|any))?|where|when|if|with)\b|(?P<_COMMA>and)\b"
    rf"|(?:(?:is|are)\s+)?(?:an?\s+)?(?P<KIND>{'|'.join(KINDS)})s?\b|(?P<IN>in)\b"
)
_OPERAND_ENDS = frozenset({"NUMBER", "NAME", "MATH", "CLOSE", "POSTFIX", "DIFFERENTIAL", "SET"})
_OPERAND_STARTS = frozenset({"NUMBER", "NAME", "OPEN", "PREFIX", "CALL", "PAIR", "INTEGRAL"})
_STATING = ("RELATION", "IN", "KIND")
# Unicode and LaTeX disagree on which shape is the plain one.
_VARIANTS = {"ε": "epsilon", "ϵ": "epsilon", "λ": "lambda", "Λ": "Lambda", "∆": "Delta"}
_VARIANTS |= {"ς": "varsigma", "ϑ": "vartheta", "ϱ": "varrho", "ℓ": "ell", "ℏ": "hbar"}


def letter_name(character: str) -> str | None:
    """`Delta` for Δ and `x` for 𝑥; None for what is not a letter that we know."""
    if character in _VARIANTS:
        return _VARIANTS[character]
    if character in SUPERSCRIPTS + SUBSCRIPTS or character in SIGNS:
        return None
    letter = unicodedata.normalize("NFKC", character)
    if len(letter) != 1 or not letter.isalpha():
        return None
    if letter.isascii() or letter in _VARIANTS:
        return _VARIANTS.get(letter, letter)
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    return greek and (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())


def lowered(script: str) -> str:
    """Superscript or subscript characters, as ordinary ones."""
    return unicodedata.normalize("NFKC", script).replace("−", "-")


def _may_be_in_condition(token: Token, before: Token) -> bool:
    """A plain bound has no arithmetic in it, and is no equation."""
    if token.type in ("SIGN", "NAME", "NUMBER"):
        return before.type not in _OPERAND_ENDS
    return token != "=" and token.type in ("OPEN", "CLOSE", "SET", "_COMMA", *_STATING)


def _depths(tokens: list[Token]) -> list[int]:
    """How many brackets are open after each token."""
    return list(accumulate((token.type == "OPEN") - (token.type == "CLOSE") for token in tokens))


def _is_bracketed_relation(tokens: list[Token]) -> bool:
    *inside, _ = zip(tokens, _depths(tokens), strict=True)
    stating = any(token.type in _STATING and depth == 1 for token, depth in inside)
    return stating and all(depth for _, depth in inside)


class Tokens:
    """The tokens so far, and the brackets that are still open."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.items: list[Token] = []
        self.open: list[tuple[str, int]] = []
        # What has come since the last token: the end of a row or a column, or a wide space.
        self.gap: Literal["", "break", "space"] = ""

    def __iter__(self) -> Iterator[Token]:
        if self.open:
            raise self.unclosed()
        return iter(self.items)

    def error(self, cause: str, at: int) -> ReadError:
        return ReadError(cause, Place(self.source, at))

    def unclosed(self) -> ReadError:
        if self.innermost == "∫":
            return self.error("this integral has no differential, such as dx", self.open[-1][1])
        return self.error("this bracket is never closed", self.open[-1][1])

    @property
    def last(self) -> str:
        return self.items[-1].type if self.items else ""

    @property
    def after_operand(self) -> bool:
        return self.last in _OPERAND_ENDS

    @property
    def innermost(self) -> str:
        return self.open[-1][0] if self.open else ""

    def add(self, kind: str, value: str, at: int) -> None:
        gap, self.gap = self.gap, ""
        if gap == "break":
            self._continue_row(kind, value, at)
        elif gap == "space" and self.after_operand and not self.open and self._is_complete():
            if value == "-":
                raise self.error("is this a new formula, or a term? Write a comma, or no space", at)
            if kind in _OPERAND_STARTS:
                self.items.append(Token("_COMMA", ",", at))
        # "x > 0, and y > 0", "x = 1, for y > 0" and "for x > 0 with y > 0" are all one list.
        if kind in ("_COMMA", "_FOR") and self.last == "_COMMA" and value.isalpha():
            self.items.pop()
        if kind == "_FOR" and self._has_conditions():
            kind = "_COMMA"
        self.items.append(Token(kind, value, at))

    def _has_conditions(self) -> bool:
        return any(token.type == "_FOR" for token in self.items)

    def _is_complete(self) -> bool:
        """Whether there is a relation so far, and no sum or limit that awaits what it acts on."""
        depths = zip(self.items, _depths(self.items), strict=True)
        outer = [token.type for token, depth in depths if depth == 0]
        while outer[-2:] == ["SCRIPT", "CLOSE"]:
            del outer[-2:]
        return "RELATION" in outer and outer[-1] != "PREFIX"

    def _continue_row(self, kind: str, value: str, at: int) -> None:
        if self.after_operand and kind in _OPERAND_STARTS:
            raise self.error(r"is this a new formula, or a factor? For a product, use \times", at)
        # Some journals print the sign at the end of one row and again at the start of the next.
        is_repeated = kind in ("SIGN", "TIMES", "RELATION") and self.items[-1:] == [value]
        if is_repeated or (kind == "RELATION" and self.last == "_COMMA"):
            self.items.pop()

    def phrase(self, match: re.Match[str], at: int) -> None:
        assert match.lastgroup is not None
        self.add(match.lastgroup, match[match.lastgroup].split()[0], at)

    def enter(self, opener: str, at: int) -> None:
        if len(self.open) >= DEEPEST_NESTING:
            raise self.error(f"brackets are nested more than {DEEPEST_NESTING} deep", at)
        self.open.append((opener, at))

    def begin(self, opener: str, at: int) -> None:
        is_interval = self.last == "IN" and opener in "(["
        self.add("OPEN", opener, at)
        self.enter("interval" if is_interval else opener, at)

    def end(self, closer: str, at: int) -> None:
        if self.innermost == "∫":
            raise self.unclosed()
        if closer not in (")]" if self.innermost == "interval" else CLOSER.get(self.innermost, "")):
            raise self.error("this bracket does not match the last one opened", at)
        if self.last == "SIGN" and len(self.items) > 1 and self.items[-2].type in _OPERAND_ENDS:
            side = self.items.pop()
            self.add("POSTFIX", side, side.start_pos or at)
        self.open.pop()
        self.add("CLOSE", closer, at)

    def punctuation(self, text: str, at: int) -> bool:
        """Add a bracket or a sign, if `text` is one."""
        if text == "|":
            closes = self.innermost == "|" and self.after_operand
            (self.end if closes else self.begin)("|", at)
        elif text == "<" and not self.after_operand:
            self.begin("⟨", at)
        elif text in (">", ">=") and self.innermost == "⟨":
            self.end("⟩", at)
            if text == ">=":
                self.add("RELATION", "=", at + 1)
        elif text in CLOSER:
            self.begin(text, at)
        elif text in CLOSER.values():
            self.end(text, at)
        elif text in SIGNS:
            self.add(*SIGNS[text], at)
        else:
            return False
        return True

    def mark_trailing_conditions(self) -> None:
        """In `x/x = 1, \\quad x > 0` and `x/x = 1 \\quad (x > 0)`, the last part is a condition."""
        items = self.items
        if self._has_conditions():
            return
        simple = len(items)
        while simple and _may_be_in_condition(items[simple - 1], items[simple - 2]):
            simple -= 1
        last_relation = max((k for k, t in enumerate(items) if t.type in _STATING), default=0)
        has_claim = False
        for place, depth in enumerate(_depths(items[:last_relation])):
            token = items[place]
            if has_claim and depth == 0 and token == "," and place >= simple:
                items[place] = token.update(type="_FOR")
                return
            if has_claim and depth == 1 and token == "(" and _is_bracketed_relation(items[place:]):
                start = place - (items[place - 1].type == "_COMMA")
                items[start:place] = [token.update(type="_FOR")]
                return
            has_claim |= depth == 0 and token.type == "RELATION"

    def superscript(self, characters: str, at: int) -> None:
        if self.last == "SET" and characters == "⁺":
            self.items[-1] = self.items[-1].update(value=self.items[-1] + "+")
            return
        self.add("SCRIPT", "^", at)
        self.begin("{", at)
        for part in re.finditer(r"\d+|.", lowered(characters)):
            if not self.punctuation(part[0], at + part.start()):
                self.add("NUMBER" if part[0].isdigit() else "NAME", part[0], at + part.start())
        self.end("}", at)
