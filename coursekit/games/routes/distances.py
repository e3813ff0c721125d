"""Estimates of the distance between two cells, and the true distance to compare them with."""

import math
from collections.abc import Callable

from coursekit.algorithms.heuristics import true_costs
from coursekit.core.cells import steps_apart
from coursekit.games.routes.grid import DIAGONAL, Cell, Grid, GridProblem

Estimate = Callable[[Cell, Cell], float]


def octile(a: Cell, b: Cell) -> float:
    """The length of the shortest walk if there were no walls."""
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return dx + (DIAGONAL - 1) * dy if dx > dy else dy + (DIAGONAL - 1) * dx


manhattan = steps_apart  # the same without diagonal steps, so it overestimates wherever they are allowed

ESTIMATES: dict[str, Estimate] = {
    "octile": octile,
    "straight line": math.dist,
    "Manhattan": manhattan,
    "zero": lambda a, b: 0,
}


def flood(grid: Grid, cell: Cell) -> dict[Cell, float]:
    """The true distance between `cell` and each cell that can be reached from it."""
    return true_costs(GridProblem(grid, cell, cell))
