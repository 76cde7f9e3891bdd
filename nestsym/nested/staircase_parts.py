"""The blocks and scores of a matrix that is a staircase in some order of its rows and columns."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import arb

from nestsym.nested.links import Array
from nestsym.nested.solution import ONE, Part, Score
from nestsym.nested.staircase import Staircase, scores_from_ratios
from nestsym.rationals import as_fmpq

# Exact scores take room quadratic in a block's groups; larger blocks get balls unless asked.
MOST_EXACT_GROUPS = 200


def staircase_parts(
    stairs: Staircase, row_group: Array, column_group: Array, metric: str, exact: bool
) -> list[Part]:
    steps = stairs.blocks(metric)
    fitness_ratios = stairs.group_fitness_ratios(metric)
    complexity_ratios = stairs.group_complexity_ratios(metric)
    fitness: list[Score] = []
    complexity: list[Score] = []
    for step in steps:
        start, stop = step.groups.start, step.groups.stop
        one = ONE if exact or stop - start <= MOST_EXACT_GROUPS else arb(1)
        fitness += _scores(fitness_ratios[start : stop - 1], stairs.epsilon[start:stop], one)
        complexity += _scores(complexity_ratios[start : stop - 1], stairs.delta[start:stop], one)

    block = np.repeat(np.arange(len(steps)), [len(step.groups) for step in steps])
    parts = [Part(step.growth, step.power, [], [], [], []) for step in steps]
    part_of = [parts[index] for index in block.tolist()]
    for row, group in enumerate(row_group.tolist()):
        part_of[group].rows.append(row)
        part_of[group].fitness.append(fitness[group])
    for column, group in enumerate(column_group.tolist()):
        part_of[group].columns.append(column)
        part_of[group].complexity.append(complexity[group])
    return parts


def _scores(ratios: Sequence[Fraction], counts: Sequence[int], one: Score) -> list[Score]:
    return scores_from_ratios(list(map(as_fmpq, ratios)), counts, one) if ratios else [ONE]
