"""Solves a two-player zero-sum matrix game exactly, by the simplex method on fractions."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.analysis.odds.budget import Budget


class Solution(NamedTuple):
    value: Fraction
    rows: list[Fraction]  # the chance with which the maximiser takes each
    columns: list[Fraction]


def solve(payoffs: Sequence[Sequence[Fraction]], budget: Budget) -> Solution:
    """A game with a saddle point gets its first one, so that no side mixes its answers without need."""
    height, width = len(payoffs), len(payoffs[0])
    floors, ceilings = [min(row) for row in payoffs], [max(column) for column in zip(*payoffs, strict=True)]
    if (value := max(floors)) == min(ceilings):
        return Solution(value, _surely(floors.index(value), height), _surely(ceilings.index(value), width))
    # With every payoff positive, maximise sum(y) where payoffs × y <= 1. The dual gives the other side's chances.
    shift = 1 - min(floors)
    tableau = [[*(each + shift for each in row), Fraction(1)] for row in payoffs]
    tableau.append([*[Fraction(-1)] * width, Fraction(0)])
    across, down = list(range(width)), list(range(width, width + height))  # the variables, with the slack ones last
    while gaining := [column for column in range(width) if tableau[-1][column] < 0]:
        budget.spend(height * width)
        column = min(gaining, key=across.__getitem__)  # Bland's rule, which never cycles
        ratios = ((it[-1] / it[column], down[row], row) for row, it in enumerate(tableau[:-1]) if it[column] > 0)
        row = min(ratios)[2]
        _pivot(tableau, row, column)
        across[column], down[row] = down[row], across[column]
    total = tableau[-1][-1]
    weights = dict(zip(across, tableau[-1], strict=False)), {it: tableau[row][-1] for row, it in enumerate(down)}
    rows = [weights[0].get(width + row, Fraction(0)) / total for row in range(height)]
    return Solution(1 / total - shift, rows, [weights[1].get(column, Fraction(0)) / total for column in range(width)])


def _surely(chosen: int, count: int) -> list[Fraction]:
    return [Fraction(place == chosen) for place in range(count)]


def _pivot(tableau: list[list[Fraction]], row: int, column: int) -> None:
    pivot = tableau[row][column]
    scaled = tableau[row] = [each / pivot for each in tableau[row]]
    scaled[column] = 1 / pivot
    for place, other in enumerate(tableau):
        if place != row and (factor := other[column]):
            other[column] = Fraction(0)
            tableau[place] = [each - factor * own for each, own in zip(other, scaled, strict=True)]
