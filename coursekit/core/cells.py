"""Squares of a grid, for every game that is played on one."""

from typing import Any

from coursekit.core.arguments import is_whole
from coursekit.core.errors import InputError
from coursekit.core.scene import Point

Cell = tuple[int, int]  # (x, y), from the top left


def cell_within(name: str, cell: Any, width: int, height: int) -> Cell:
    """The cell as a tuple of Python's integers. It may come as any pair of whole numbers."""
    try:
        x, y = cell
    except (TypeError, ValueError):
        x = y = None
    if not (is_whole(x, 0, width - 1) and is_whole(y, 0, height - 1)):
        raise InputError(f"{name} must be (x, y) from (0, 0) to {width - 1, height - 1}, not {cell!r:.60}.")
    return int(x), int(y)


def steps_apart(a: Cell, b: Cell) -> int:
    """The Manhattan distance."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5
