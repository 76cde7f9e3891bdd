"""Matrix terms as combinations of words in a noncommutative algebra."""

from nestsym.kernel.language.matrices import (
    MATMUL,
    MATRIX_ADD,
    MATRIX_NEG,
    MATRIX_POW,
    MATRIX_SUB,
    SCALE,
    TRANSPOSE,
    Identity,
    Zero,
)
from nestsym.kernel.language.numbers import is_natural_literal
from nestsym.kernel.terms import KernelError, Term, as_term

Word = tuple[Term, ...]
Combination = dict[Word, Term]

_ONE = as_term(1)
_MOST_WORDS = 100_000
_LARGEST_POWER = 64


def combination(term: Term, conditions: list[Term]) -> Combination:
    """The coefficient of each word in a canonical `term`; the empty word is the identity.

    It is the term's value if the shapes match, as the formulas added to `conditions` say.
    """
    op, args = term.op, term.args
    expandable = (
        op is MATRIX_POW and is_natural_literal(args[1]) and args[1].value <= _LARGEST_POWER
    )
    if op.domain and (expandable or op in (MATRIX_ADD, MATRIX_SUB, MATMUL)):
        conditions.append(op.domain(*args))
    if op is Zero:
        return {}
    if op is Identity:
        return {(): _ONE}
    if op in (SCALE, MATRIX_NEG):
        factor = args[0] if op is SCALE else as_term(-1)
        return _product({(): factor}, combination(args[-1], conditions))
    if op is TRANSPOSE:
        inner = combination(args[0], conditions)
        return {tuple(map(_transposed, reversed(word))): inner[word] for word in inner}
    if op is MATMUL:
        return _product(combination(args[0], conditions), combination(args[1], conditions))
    if op in (MATRIX_ADD, MATRIX_SUB):
        total = combination(args[0], conditions)
        for word, factor in combination(args[1], conditions).items():
            _add(total, word, factor if op is MATRIX_ADD else -factor)
        return total
    if expandable:
        base = combination(args[0], conditions)
        power: Combination = {(): _ONE}
        for _ in range(int(args[1].value)):
            power = _product(power, base)
        return power
    return {(term,): _ONE}


def _transposed(letter: Term) -> Term:
    return letter.args[0] if letter.op is TRANSPOSE else letter.T


def _add(total: Combination, word: Word, factor: Term) -> None:
    total[word] = total[word] + factor if word in total else factor


def _product(left: Combination, right: Combination) -> Combination:
    if len(left) * len(right) > _MOST_WORDS:
        raise KernelError("the expansion is too large")
    total: Combination = {}
    for first, a in left.items():
        for second, b in right.items():
            _add(total, first + second, b if a is _ONE else a if b is _ONE else a * b)
    return total
