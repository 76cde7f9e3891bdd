"""Printed pieces, and the templates that put them together with the brackets they need."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto


class Level(IntEnum):
    """How tightly a piece holds together."""

    CLAUSE = auto()
    IMPLICATION = auto()
    OR = auto()
    AND = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()
    KRONECKER = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


@dataclass(frozen=True)
class Piece:
    """Printed text. An `open` piece, such as a sum, would swallow a factor put after it."""

    text: str
    level: Level = Level.ATOM
    open: bool = False


@dataclass(frozen=True)
class Form:
    """A template in #1, #2, ..., and the level below which each of those gets brackets.

    A lambda fills one place for each of its variables, and then one for its body. In the places
    `before_factor`, an open piece gets brackets too.
    """

    template: str
    level: Level = Level.ATOM
    needs: Mapping[int, Level] = field(default_factory=dict)
    open: bool = False
    before_factor: Collection[int] = ()


def infix(sign: str, level: Level) -> Form:
    """An operator that groups to the left. Its right operand never starts with a bare minus."""
    right = Level.KRONECKER if level is Level.SUM else Level(level + 1)
    return Form(f"#1{sign}#2", level, {1: level, 2: right})


def comparison(sign: str) -> Form:
    return Form(f"#1 {sign} #2", Level.RELATION, {1: Level.SUM, 2: Level.SUM})


def connective(sign: str) -> Form:
    return Form(f"#1 {sign} #2", Level.IMPLICATION, {1: Level.OR, 2: Level.OR})


SHARED_FORMS = {
    "eq": comparison("="),
    "lt": comparison("<"),
    "gt": comparison(">"),
    "add": infix(" + ", Level.SUM),
    "sub": infix(" - ", Level.SUM),
}
