"""Squares of a grid, for every game that is played on one."""

from coursekit.core.scene import Point

Cell = tuple[int, int]  # (x, y), from the top left


def steps_apart(a: Cell, b: Cell) -> int:
    """The Manhattan distance."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5
