"""The tokens of a formula in LaTeX."""

import re
from collections import deque
from collections.abc import Sequence

from nestsym.notation.names import GREEK
from nestsym.reading.syntax.latex_atoms import Atom, latex_atoms
from nestsym.reading.syntax.latex_names import is_letter, take_argument, take_letter, take_marks
from nestsym.reading.syntax.nodes import EULER
from nestsym.reading.syntax.tokens import PHRASE, SUPERSCRIPTS, Tokens

FUNCTIONS = frozenset(
    {"exp", "log", "ln", "sin", "cos", "tan", "cot", "sec", "csc", "arctan", "atan", "sinh"}
    | {"cosh", "tanh", "coth", "sech", "min", "max", "abs", "floor", "ceil"}
)
_OPERATORS = frozenset({"sum", "prod", "lim"})
_RELATIONS = {"→": "to", r"\choose": "choose", r"\over": "over", r"\equiv": "equiv"}
_UPRIGHT_D = r"\dd"
_DIFFERENTIALS = ("d", _UPRIGHT_D, r"\partial")
_WORDS = {*FUNCTIONS, "sqrt", "sum", "lim", "for", "and", "integer", "where"}
_BARE_WORD = re.compile("|".join(sorted(_WORDS | {name for name in GREEK if len(name) > 3})))
_DIGITS = frozenset("0123456789")
# Packages define these to draw brackets around their argument.
_DELIMITERS = ("abs", "floor", "ceil")
_ENDINGS = (".", ",", ";", "&", r"\quad")
_LABEL = re.compile(r"\{\s*(in|out|min|max)\s*\}|\{?\s*\\(math)?rm(?!\s*\{?e\s*\})")
# In atoms: the d, and a letter with its accent, subscript and prime.
_LONGEST_DIFFERENTIAL = 6


def scan_latex(source: str, start: int, end: int) -> Tokens:
    scanner = _Scanner(source)
    scanner.scan(_trimmed(latex_atoms(source, start, end)))
    scanner.tokens.mark_trailing_conditions()
    return scanner.tokens


def _trimmed(atoms: Sequence[Atom]) -> Sequence[Atom]:
    """Without the punctuation of the sentence, or a box around the whole."""
    while atoms and (atoms[-1].words or atoms[-1].text) in _ENDINGS:
        atoms = atoms[:-1]
    return _trimmed(atoms[0].inside) if len(atoms) == 1 and atoms[0].inside else atoms


def _upright(atoms: Sequence[Atom]) -> deque[Atom]:
    """Upright letters and words as the commands that they stand for."""
    rest, result = deque(atoms), deque[Atom]()
    while rest:
        atom = rest.popleft()
        word = atom.words
        if atom.text == "{" and atom.inside and atom.inside[0].text == r"\rm":
            word = atom.spelling.removeprefix(r"\rm")
        elif atom.text == r"\mathrm" and rest and _has_command(rest[0].spelling):
            word = rest.popleft().spelling
        if word in ("d", "e"):
            atom = Atom(_UPRIGHT_D if word == "d" else EULER, atom.at)
        elif _has_command(word):
            atom = (
                Atom(r"\text", atom.at, words=word)
                if PHRASE.match(word)
                else Atom("\\" + word, atom.at)
            )
        if atom.text != "{" or atom.inside or (result and result[-1].text in "^_"):
            result.append(atom)
    return result


def _has_command(word: str) -> bool:
    return word in FUNCTIONS or word in ("d", "e") or bool(PHRASE.fullmatch(word))


class _Scanner:
    def __init__(self, source: str) -> None:
        self.tokens = Tokens(source)

    def scan(self, atoms: Sequence[Atom]) -> None:
        rest = _upright(atoms)
        while rest:
            if self.tokens.innermost == "∫" and (variable := self._take_differential(rest)):
                self._end_integral(*variable)
            elif not self._name(rest):
                self._other(rest.popleft(), rest)

    def _group(self, atom: Atom) -> None:
        self.tokens.begin("{", atom.at)
        self.scan(atom.content)
        self.tokens.end("}", atom.at)

    def _name(self, rest: deque[Atom]) -> bool:
        first = rest[0]
        letter = take_letter(rest)
        if letter is None:
            return False
        if word := _BARE_WORD.match(self.tokens.source, first.at):
            cause = f"LaTeX sets {word[0]} as a product of letters: is a backslash missing?"
            raise self.tokens.error(cause, first.at)
        name = take_marks(self.tokens, letter, rest)
        is_word = first.text == r"\mathrm" and len(letter) > 1
        is_operator = self.tokens.source.startswith(r"\operatorname", first.at)
        acts = bool(rest) and (rest[0].text in ("(", "[", "⦃", "{") or is_letter(rest[0]))
        if is_operator or (is_word and acts):
            raise self.tokens.error(f"{letter} is not a known function", first.at)
        raised = bool(rest) and rest[0].text[0] in "^" + SUPERSCRIPTS
        is_euler = name == "e" and raised and first.text != r"\mathit"
        self.tokens.add("NAME", EULER if is_euler else name, first.at)
        return True

    def _other(self, atom: Atom, rest: deque[Atom]) -> None:
        tokens, text, at = self.tokens, atom.text, atom.at
        command = text[1:] if text.startswith("\\") else ""
        if text == "{":
            self._group(atom)
        elif text in _DIGITS or (text == "." and rest and rest[0].text in _DIGITS):
            self._number(atom, rest)
        elif text in ("^", "_"):
            self._script(atom, rest)
        elif text[0] in SUPERSCRIPTS:
            tokens.superscript(text, at)
        elif text == "&":
            tokens.gap = "break"
        elif text == r"\quad":
            tokens.gap = tokens.gap or "space"
        elif text == "!=":
            raise tokens.error(r"is this a factorial? Write \neq, or no space before the !", at)
        elif text == "!":
            tokens.add("POSTFIX", text, at)
        elif text in ("|<", "|>"):
            (tokens.begin if text == "|<" else tokens.end)("|", at)
        elif text in _RELATIONS:
            tokens.add("RELATION", _RELATIONS[text], at)
        elif command in _DELIMITERS and rest and rest[0].text == "{":
            tokens.add("CALL", command, at)
            self._group(rest.popleft())
        elif command in FUNCTIONS or command in _OPERATORS or text == "√":
            tokens.add("PREFIX", command or text, at)
        elif method := getattr(self, f"_command_{command}", None):
            method(atom, rest)
        elif not tokens.punctuation(text, at):
            raise tokens.error(f"{text} is not supported" + " here" * (not command), at)

    def _number(self, first: Atom, rest: deque[Atom]) -> None:
        digits = first.text
        while rest and rest[0].at == first.at + len(digits):
            has_point = "." in digits or len(rest) < 2 or rest[1].text not in _DIGITS
            if rest[0].text not in _DIGITS and (rest[0].text != "." or has_point):
                break
            digits += rest.popleft().text
        self.tokens.add("NUMBER", digits, first.at)

    def _script(self, mark: Atom, rest: deque[Atom]) -> None:
        tokens = self.tokens
        argument = take_argument(tokens, mark, rest)
        if argument.text == r"\frac":
            parts = (take_argument(tokens, argument, rest) for _ in range(2))
            argument = Atom("{", argument.at, (argument, *parts))
        is_on_letter = tokens.last == "NAME" and tokens.items[-1] != EULER
        if is_on_letter and _LABEL.match(tokens.source, argument.at):
            raise tokens.error("a label is supported only as a subscript", argument.at)
        if tokens.last == "SET":
            tokens.items[-1] = tokens.items[-1].update(value=tokens.items[-1] + argument.spelling)
        elif argument.spelling in ("+", "-"):
            tokens.add("POSTFIX", argument.spelling, mark.at)
        else:
            tokens.add("SCRIPT", mark.text, mark.at)
            self._group(argument)

    def _take_differential(self, rest: deque[Atom]) -> tuple[str, int] | None:
        """The x of a dx that comes next."""
        if len(rest) < 2 or rest[0].text not in _DIFFERENTIALS:
            return None
        mark = rest.popleft()
        if letter := take_letter(rest):
            return take_marks(self.tokens, letter, rest), mark.at
        rest.appendleft(mark)
        return None

    def _end_integral(self, variable: str, at: int) -> None:
        self.tokens.open.pop()
        self.tokens.add("DIFFERENTIAL", variable, at)

    def _command_int(self, atom: Atom, _: deque[Atom]) -> None:
        self.tokens.add("INTEGRAL", "", atom.at)
        self.tokens.enter("∫", atom.at)

    def _command_frac(self, atom: Atom, rest: deque[Atom]) -> None:
        above, below = (take_argument(self.tokens, atom, rest) for _ in range(2))
        top = list(_upright(above.content))
        if self._derivative(atom, deque(top), _upright(below.content)):
            return
        splits = range(len(top) if self.tokens.innermost == "∫" else 0)
        for split in splits[-_LONGEST_DIFFERENTIAL:]:
            ending = deque(top[split:])
            if (variable := self._take_differential(ending)) and not ending:
                above = Atom("{", above.at, tuple(top[:split]) or (Atom("1", above.at),))
                self._pair("frac", atom, above, below)
                self._end_integral(*variable)
                return
        self._pair("frac", atom, above, below)

    def _derivative(self, atom: Atom, top: deque[Atom], bottom: deque[Atom]) -> bool:
        """d/dx, d^2/dx^2 or df/dx, as operators before what they act on."""
        if not top or not bottom or (sign := top.popleft().text) != bottom[0].text:
            return False
        if sign not in _DIFFERENTIALS or len(bottom) == 1 or bottom[1].text in "+-*/^_'!":
            return False
        variable = self._take_differential(bottom)
        order = "".join(part.spelling for part in bottom)
        if variable is None or not re.fullmatch(r"(\^[2-9])?", order):
            cause = r"only d/dx to d^9/dx^9 can be read; if d is a factor, write d \cdot"
            raise self.tokens.error(cause, atom.at)
        if order != "".join(top.popleft().spelling for _ in range(min(len(bottom), len(top)))):
            raise self.tokens.error("the orders of this derivative do not match", atom.at)
        if top:
            self.tokens.begin("{", atom.at)
        operator = "∂/∂" if sign == r"\partial" and not top else "d/d"
        for _ in range(int(order[1:] or 1)):
            self.tokens.add("PREFIX", operator + variable[0], atom.at)
        if top:
            self._group(Atom("{", top[0].at, tuple(top)))
            self.tokens.end("}", atom.at)
        return True

    def _pair(self, name: str, atom: Atom, first: Atom, second: Atom) -> None:
        self.tokens.add("PAIR", name, atom.at)
        self._group(first)
        self._group(second)

    def _command_binom(self, atom: Atom, rest: deque[Atom]) -> None:
        self._pair("binomial", atom, *(take_argument(self.tokens, atom, rest) for _ in range(2)))

    def _command_sqrt(self, atom: Atom, rest: deque[Atom]) -> None:
        if rest and rest[0].text == "[":
            opener, index = rest.popleft(), []
            while (part := take_argument(self.tokens, opener, rest)).text != "]":
                index.append(part)
            radicand = take_argument(self.tokens, atom, rest)
            self._pair("root", atom, radicand, Atom("{", opener.at, tuple(index)))
        else:
            self.tokens.add("CALL", "sqrt", atom.at)
            self._group(take_argument(self.tokens, atom, rest))

    def _command_euler(self, atom: Atom, _: deque[Atom]) -> None:
        self.tokens.add("NAME", atom.text, atom.at)

    def _command_forall(self, atom: Atom, _: deque[Atom]) -> None:
        self.tokens.add("_FOR", "for", atom.at)

    def _command_mathbb(self, atom: Atom, rest: deque[Atom]) -> None:
        letter = take_argument(self.tokens, atom, rest).spelling
        if letter == "R" and rest and rest[0].text == r"\ni":
            self.tokens.add("NAME", r"\real", rest.popleft().at)
            self.tokens.add("_COMMA", ",", atom.at)
        else:
            self.tokens.add("SET", letter, atom.at)

    def _command_text(self, atom: Atom, _: deque[Atom]) -> None:
        words = atom.words
        while words:
            phrase = PHRASE.match(words)
            if phrase:
                self.tokens.phrase(phrase, atom.at)
            elif words[0] == ",":
                self.tokens.add("_COMMA", ",", atom.at)
            else:
                raise self.tokens.error("words in a formula cannot be checked", atom.at)
            words = words[phrase.end() if phrase else 1 :].lstrip()
