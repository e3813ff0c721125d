"""The rules of dots and boxes.

Actions: the player to move draws one missing line between two neighbouring dots.
Score: a point for each box whose fourth side the line is. Whoever scores moves again.
End: every line is drawn.
"""

from collections import defaultdict
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from coursekit.core.arguments import whole_number
from coursekit.core.errors import InputError, one_of

MAX_SIDE = 99

Box = tuple[int, int]  # the dot at its top left
Edge = tuple[int, int, str]  # a dot, and whether the line runs "across" or "down" from it


class State(NamedTuple):
    """The whole position, which is also what each player observes."""

    width: int  # in boxes
    height: int
    drawn: frozenset[Edge] = frozenset()
    owned: tuple[tuple[Box, int], ...] = ()  # (box, player)
    player: int = 0


@cache
def sides(width: int, height: int) -> dict[Box, frozenset[Edge]]:
    width, height = (whole_number("A board's side", side, 1, MAX_SIDE) for side in (width, height))
    return {
        (x, y): frozenset({(x, y, "across"), (x, y + 1, "across"), (x, y, "down"), (x + 1, y, "down")})
        for y in range(height)
        for x in range(width)
    }


@cache
def lines(width: int, height: int) -> dict[Edge, list[tuple[Box, frozenset[Edge]]]]:
    """Every line, in order, with the boxes that it borders and the other three sides of each."""
    bordered = defaultdict(list)
    for box, edges in sides(width, height).items():
        for edge in edges:
            bordered[edge].append((box, edges - {edge}))
    return dict(sorted(bordered.items()))


def missing(state: State) -> list[Edge]:
    return list(filterfalse(state.drawn.__contains__, lines(state.width, state.height)))


def closed_by(state: State, edge: Edge) -> list[Box]:
    """The boxes that a missing line would complete."""
    return [box for box, others in lines(state.width, state.height)[edge] if others <= state.drawn]


def step(state: State, edge: Edge) -> State:
    if edge in state.drawn or edge not in lines(state.width, state.height):
        why = f"It must be {one_of(map(repr, missing(state)))}" if missing(state) else "The game is over"
        raise InputError(
            f"{edge!r:.60} is not a missing line of this {state.width}x{state.height} board. {why}."
        )
    width, height, drawn, owned, player = state
    if won := [(box, player) for box in closed_by(state, edge)]:
        return State(width, height, drawn | {edge}, tuple(sorted([*owned, *won])), player)
    return State(width, height, drawn | {edge}, owned, 1 - player)
