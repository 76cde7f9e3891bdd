"""Reading one entry of a derivation, under the directives before it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from nestsym.errors import InputError
from nestsym.reading import clauses
from nestsym.reading.derivations import DEFINING_SIGN, MOST_DIRECTIVES, Directive, Entry
from nestsym.reading.meanings import Abbreviation
from nestsym.reading.statements import Reading, Setting, read_tree, within_depth
from nestsym.reading.syntax.nodes import EULER, Node, names_in
from nestsym.reading.syntax.parser import parse


class NotAClaim(Exception):
    """A displayed formula that names something, rather than asserting it."""


def _applied(setting: Setting, directive: Directive) -> Setting:
    with within_depth(directive.source):
        tree = parse(directive.source, directive.start, directive.latex, setting.functions)
        return setting.letting(tree) if directive.word == "let" else setting.assuming(tree)


@lru_cache(maxsize=2 * MOST_DIRECTIVES)
def _setting(directives: tuple[Directive, ...]) -> Setting:
    """Nothing is checked under directives that were only partly understood."""
    if not directives:
        return Setting()
    if len(directives) > MOST_DIRECTIVES:
        raise InputError(f"more than {MOST_DIRECTIVES} let and assume lines are in force")
    earlier, last = _setting(directives[:-1]), directives[-1]
    try:
        return _applied(earlier, last)
    except InputError as error:
        cause = f"line {last.line}, which this depends on, cannot be read"
        if last.word != "let":
            raise InputError(f"{cause}: {error}") from None
        return _without_meaning(earlier, last, cause)


def _heads(definition: Directive) -> list[Node]:
    """What it seems to name: by all of its text, the part before its sign, or its first word."""
    source, start = definition.source, definition.start
    before_sign = re.split(f"{DEFINING_SIGN}|=", source)[0]
    first_word = source[:start] + source[start:].partition(" ")[0]
    for text in (source, before_sign, first_word):
        with suppress(InputError):
            listed, _ = clauses.flattened(parse(text, start, definition.latex))
            return [c.args[0] if c.kind in ("chain", "kinds", "member") else c for c in listed]
    return []


def _without_meaning(setting: Setting, definition: Directive, cause: str) -> Setting:
    """A name whose definition was not understood must not pass for a variable."""
    names, spoilt = _heads(definition), {}
    while names:
        node = names.pop()
        if node.kind in ("name", "call", "applied"):
            spoilt[node.text] = Abbreviation((), replace(node, kind="unreadable", text=cause), {})
        else:
            names += node.args
    return replace(setting, abbreviations={**setting.abbreviations, **spoilt})


def check_directive(entry: Entry) -> None:
    _applied(_setting(entry.directives[:-1]), entry.directives[-1])
    if entry.directives[-1].latex:
        raise NotAClaim("this name stands for its formula from here on")


def read_entry(entry: Entry) -> Reading:
    reading = _reading(entry)
    return replace(reading, notes=(*reading.notes, *entry.notes))


def _reading(entry: Entry) -> Reading:
    setting = _setting(entry.directives)
    with within_depth(entry.text):
        tree = parse(entry.text, 0, entry.kind == "formula", setting.functions)
        name = _named_by(tree, setting) if entry.kind == "formula" else None
        if name is None:
            return read_tree(tree, setting)
        chain = tree.args[0].args[0]
        if len(chain.args) == 2:
            raise NotAClaim(f"this defines {name}; to use it later, write := or a `% let` comment")
        rest = replace(chain, text=chain.text.partition(" ")[2], args=chain.args[1:])
        claims = replace(tree.args[0], args=(rest,))
        reading = read_tree(replace(tree, args=(claims, *tree.args[1:])), setting)
        return replace(
            reading, notes=(*reading.notes, f"The first step is taken to define {name}.")
        )


def _named_by(tree: Node, setting: Setting) -> str | None:
    """The S of `S = ...`, if nothing else says what S is."""
    (chain, *others), conditions = clauses.flattened(tree)
    if others or chain.kind != "chain" or chain.text.split()[0] not in ("=", "equiv"):
        return None
    head, *sides = chain.args
    equations = [c for c in (*conditions, *setting.conditions) if "=" in c.text.split()]
    known = {"pi", "oo", EULER, *setting.abbreviations}.union(*map(names_in, sides + equations))
    return head.text if head.kind in ("name", "applied") and head.text not in known else None
