"""Which claim rests on which, laid out in columns from the first results to those that use them."""

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

from nestsym.report.explanations import Explanation

_CHARACTER, _PADDING, _GAP, _ROW = 7, 16, 70, 28


@dataclass(frozen=True)
class Node:
    id: str
    verdict: str
    x: int
    y: int
    width: int


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    width: int
    height: int


def dependency_graph(claims: Sequence[Explanation]) -> Graph:
    """An edge that a longer path implies is left out, and so is a claim with no edge."""
    verdicts = {claim.id: claim.verdict for claim in claims}
    uses = {claim.id: [used for used in claim.uses if used in verdicts] for claim in claims}
    ancestors: dict[str, set[str]] = {}
    column: dict[str, int] = {}
    for name in TopologicalSorter(uses).static_order():
        indirect = set().union(*(ancestors[used] for used in uses[name]))
        ancestors[name] = indirect | set(uses[name])
        uses[name] = [used for used in uses[name] if used not in indirect]
        column[name] = 1 + max((column[used] for used in uses[name]), default=-1)
    linked = [name for name in uses if uses[name] or any(name in used for used in uses.values())]
    users = {name: [user for user in linked if name in uses[user][-1:]] for name in linked}
    starts = [0]
    for place in range(1 + max((column[name] for name in linked), default=-1)):
        longest = max(len(name) for name in linked if column[name] == place)
        starts.append(starts[-1] + longest * _CHARACTER + _PADDING + _GAP)
    nodes: dict[str, Node] = {}

    def put(name: str, row: int) -> int:
        """Place a claim, and below one another the claims that hang on it; return the next row."""
        width = len(name) * _CHARACTER + _PADDING
        nodes[name] = Node(name, verdicts[name], starts[column[name]], row * _ROW, width)
        following = row
        for user in users[name]:
            following = put(user, following)
        return max(following, row + 1)

    rows = 0
    for name in linked:
        rows = rows if uses[name] else put(name, rows)
    edges = [(nodes[used], nodes[name]) for name in linked for used in uses[name]]
    return Graph(list(nodes.values()), edges, max(starts[-1] - _GAP, 0), rows * _ROW)
