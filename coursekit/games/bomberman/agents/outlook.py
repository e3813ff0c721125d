"""One board's future, as the tables that the champion's searches read: the fast form of `threats`.

Tables are indexed [tick, cell], where tick 0 is the board as it stands.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from coursekit.core.cells import Cell
from coursekit.games.bomberman.files import FUSE, MOVES, REACH, Board
from coursekit.games.bomberman.rules import NO_CELL, NOWHERE, beside
from coursekit.games.bomberman.threats import KEEPS_GOING, Heading, blast_times
from coursekit.kernels.jit import int64, kernel

OURS, THEIRS = 1, 2  # a bit for whose blast it is
HEADINGS = [*MOVES.values(), None]  # as the rules number them
NEGLIGIBLE = 1e-4
OFFSETS = [(dx, dy) for dx in range(-FUSE, FUSE + 1) for dy in range(-FUSE, FUSE + 1)]
NEAREST_FIRST = np.array(sorted(OFFSETS, key=lambda offset: abs(offset[0]) + abs(offset[1])))

Array = Any


class Outlook(NamedTuple):
    size: int
    solid: Array  # whether it has a wall or a crate
    closed: Array  # whether a hero cannot step onto it
    burning: Array  # OURS, THEIRS, both or neither


def numbers(board: Board, cells: Iterable[Cell]) -> list[int]:
    return [y * board.size + x for x, y in cells]


def their_fuses(board: Board, reloading: int) -> list[int]:
    """A board does not say whose a bomb is, but ours explodes just as we finish reloading."""
    fuses = list(board.bombs.values())
    if reloading in fuses:
        fuses.remove(reloading)
    return fuses


def outlook_of(board: Board, reloading: int, ticks: int) -> Outlook:
    solid, burning = np.zeros((ticks, board.size**2), np.bool_), np.zeros((ticks, board.size**2), np.int8)
    solid[0, numbers(board, [*board.walls, *board.crates])] = True
    solid[1:] = solid[0]
    for fuse, zone in blast_times(board):
        cells = numbers(board, zone)
        burning[fuse, cells] |= OURS * (fuse == reloading) | THEIRS * (fuse in their_fuses(board, reloading))
        solid[fuse + 1 :, cells] = False
    closed = solid.copy()
    for cell, fuse in zip(numbers(board, board.bombs), board.bombs.values(), strict=True):
        closed[: fuse + 1, cell] = True
    return Outlook(board.size, solid, closed, burning)


def with_our_bomb(outlook: Outlook, bomb: int) -> Outlook:
    """The outlook if we place a bomb in tick 1."""
    if bomb == NO_CELL:
        return outlook
    closed, burning = outlook.closed.copy(), outlook.burning.copy()
    closed[2 : FUSE + 1, bomb] = True
    burning[FUSE, bomb] |= OURS
    for dx, dy in MOVES.values():
        for distance in range(1, REACH + 1):
            burning[FUSE, cell := bomb + distance * (dx + outlook.size * dy)] |= OURS
            if outlook.solid[FUSE, cell]:
                break
    return outlook._replace(closed=closed, burning=burning)


def expected_choppers(board: Board, headings: Mapping[Cell, Heading], outlook: Outlook) -> Array:
    belief, choppers = np.zeros((2, board.size**2, len(HEADINGS))), np.zeros(outlook.solid.shape)
    for cell, number in zip(board.choppers, numbers(board, board.choppers), strict=True):
        belief[0, number, HEADINGS.index(headings.get(cell))] = choppers[0, number] = 1
    _forecast(outlook, belief, choppers)
    return choppers


@kernel
def _forecast(outlook: Outlook, belief: Array, choppers: Array) -> None:
    """From `belief[0, cell, heading]`, fill in how many choppers to expect on each cell at each tick."""
    for tick in range(1, len(choppers)):
        before, now = belief[1 - tick % 2], belief[tick % 2]
        for cell in range(outlook.size**2):
            for heading in range(NOWHERE + 1 if choppers[tick - 1, cell] else 0):
                chance, before[cell, heading] = before[cell, heading], 0  # ready to be `now`
                if chance > NEGLIGIBLE and not outlook.burning[tick - 1, cell]:
                    for way, share in enumerate(turn_chances(outlook, tick, cell, heading)):
                        now[beside(outlook.size, cell, way), way] += chance * share
                        choppers[tick, beside(outlook.size, cell, way)] += chance * share


@kernel
def turn_chances(outlook: Outlook, tick: int, cell: int, heading: int) -> tuple[float, ...]:
    """The chance that a chopper goes left, right, up, down or nowhere, if no other is in its way."""
    size, solid = outlook.size, outlook.solid[tick]
    is_open = not solid[cell - 1], not solid[cell + 1], not solid[cell - size], not solid[cell + size]
    ways = is_open[0] + is_open[1] + is_open[2] + is_open[3]
    straight = KEEPS_GOING if heading != NOWHERE and is_open[heading] else 0.0
    turning = (1 - straight) / max(1, ways)

    def chance(way: int) -> float:
        return float(is_open[way] * turning + (way == heading) * straight)

    return chance(0), chance(1), chance(2), chance(3), 0.0 if ways else 1.0


@kernel
def step(outlook: Outlook, tick: int, cell: int, way: int, bomb: int) -> int:
    """Where a hero gets to, or NO_CELL if the way is closed. One can stay on a bomb, but not step onto it."""
    ahead = beside(outlook.size, cell, way)
    return ahead if way == NOWHERE or not (outlook.closed[tick, ahead] or ahead == bomb) else NO_CELL


@kernel
def ray_length(outlook: Outlook, tick: int, bomb: int, way: int) -> int:
    """How far a blast would go this way, counting the wall or crate that stops it."""
    cell, length = bomb, int64(0)
    while length < REACH and not outlook.solid[tick, cell]:
        cell, length = beside(outlook.size, cell, way), length + 1
    return length


@kernel
def will_burn(outlook: Outlook, tick: int, cell: int) -> bool:
    """In any later tick."""
    for later in range(tick + 1, FUSE + 1):  # noqa: SIM110 (numba has no generator expressions)
        if outlook.burning[later, cell]:
            return True
    return False


@kernel
def count_within(steps: int) -> int:
    """How many cells are at most this many steps from one."""
    return 2 * steps * (steps + 1) + 1


@kernel
def nearby(outlook: Outlook, tick: int, centre: int, rank: int) -> int:
    """The cell with this rank in distance from `centre`, or NO_CELL if it is solid or off the board."""
    cell = int64(centre + NEAREST_FIRST[rank, 0] + outlook.size * NEAREST_FIRST[rank, 1])
    return cell if 0 <= cell < outlook.size**2 and not outlook.solid[tick, cell] else NO_CELL
