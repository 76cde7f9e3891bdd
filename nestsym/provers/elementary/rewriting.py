"""What a rule of the normal form is given to work with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, TermLike, symbol
from nestsym.provers.elementary.quotients import common_unit
from nestsym.provers.elementary.region import Region
from nestsym.provers.steps import by_algebra, chained, reflexive, use

_LARGEST_MULTIPLE = 48
_LARGEST_SHIFT = 24


class Rewriter:
    """Proves equations in a region, and keeps related atoms in terms of the same few.

    `revisions` counts the times that an earlier choice of unit or offset was overturned.
    """

    def __init__(self, region: Region) -> None:
        self.region = region
        self.revisions = 0
        self._multiples: dict[Hashable, list[list[Fraction]]] = defaultdict(list)
        self._offsets: dict[Hashable, set[Fraction]] = defaultdict(set)

    def unit(self, family: Hashable, multiple: Fraction) -> Fraction:
        """A unit of which this and the family's other multiples are small integer multiples."""
        for group in self._multiples[family]:
            unit = common_unit([*group, multiple])
            if max(*group, abs(multiple)) <= _LARGEST_MULTIPLE * unit:
                self.revisions += unit != common_unit(group)
                group.append(abs(multiple))
                return unit
        self._multiples[family].append([abs(multiple)])
        return abs(multiple)

    def has_earlier(self, family: Hashable, offset: Fraction) -> bool:
        """Whether the family has a member a few whole steps before this one."""
        gaps = [offset - other for other in self._offsets[family]]
        steps = [gap for gap in gaps if gap.denominator == 1 and abs(gap) <= _LARGEST_SHIFT]
        self.revisions += bool(steps) and max(steps) < 0
        self._offsets[family].add(offset)
        return any(step > 0 for step in steps)

    def law(self, law: str | Term | Theorem, /, **values: TermLike) -> Theorem:
        """An instance of a law, with its hypotheses proved."""
        return use(law, self.region.need, **values)

    def algebra(self, left: Term, right: TermLike) -> Theorem:
        """An identity of rational functions, with its divisors shown not to be zero."""
        return reflexive(left) if left is right else by_algebra(left, right, self.region.need)

    def regrouped(self, atom: Term, argument: Term, then: Theorem, place: int = 0) -> Theorem:
        """From an equation for an atom with one argument regrouped to one for the atom."""
        return chained(replaced(atom, place, self.algebra(atom.args[place], argument)), then)


def replaced(term: Term, place: int, equation: Theorem) -> Theorem:
    """An application equals itself with an equation used on one argument, and nowhere else."""
    old, new = equation.formula.args
    if old is new:
        return reflexive(term)
    holes = [symbol(f"hole{index}") for index in range(len(term.args) + 1)]
    general = Eq(holes[place], holes[-1])
    step = rules.discharge(rules.rewrite(term.op(*holes[:-1]), rules.assume(general)), general)
    values = dict(zip(holes, [*term.args, new], strict=True))
    return rules.modus_ponens(rules.instantiate(step, values), equation)


# An equation that takes an atom one step nearer to the normal form; None if it is there.
Rule = Callable[[Rewriter, Term], Theorem | None]
