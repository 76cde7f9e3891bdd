"""The names of a table's rows and columns: one to each, and matching on a graph."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nestsym.reading.table import Table, listed, shown


def distinct_names(names: Sequence[str], side: str) -> tuple[tuple[str, ...], list[str]]:
    """A blank name becomes its number, and the second `a` becomes `a (2)`."""
    names = [name or str(number) for number, name in enumerate(names, 1)]
    taken = set(names)
    if len(taken) == len(names):
        return tuple(names), []
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[at] = f"{name} ({seen[name]})"
    repeated = listed([name for name, times in seen.items() if times > 1])
    return tuple(names), [f"Some {side}s share a name, and were kept apart by number: {repeated}."]


def look_alikes(names: Sequence[str], side: str) -> list[str]:
    """A note if two names of a long table differ as a slip of typing would make them."""
    first_spelling: dict[str, str] = {}
    for name in names:
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if (other := first_spelling.setdefault(key, name)) != name:
            return [f"{shown(other)} and {shown(name)} are spelled differently: two {side}s."]
    return []


def with_columns_in_row_order(table: Table) -> Table:
    if table.rows == table.columns or set(table.rows) != set(table.columns):
        return table
    position = {name: at for at, name in enumerate(table.rows)}
    columns = np.array([position[name] for name in table.columns])[table.column_index]
    order = np.lexsort((columns, table.row_index))
    return replace(
        table, columns=table.rows, column_index=columns[order], scaled=table.scaled[order]
    )
