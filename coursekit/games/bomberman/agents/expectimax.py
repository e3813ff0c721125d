"""The chance that choppers kill a hero who sees each move as it comes, and dodges as well as it can.

The search follows two choppers at a time. Each is one number, `cell * KINDS + heading`.
"""

from collections.abc import Mapping

from coursekit.core.cells import Cell, steps_apart
from coursekit.games.bomberman.agents.memo import Memo, recall
from coursekit.games.bomberman.agents.outlook import (
    HEADINGS,
    Outlook,
    count_within,
    nearby,
    numbers,
    step,
    turn_chances,
    will_burn,
)
from coursekit.games.bomberman.files import FUSE, MAX_SIZE, Board
from coursekit.games.bomberman.rules import NO_CELL, NOWHERE, beside
from coursekit.games.bomberman.threats import ESCAPE, Heading
from coursekit.kernels.jit import int64, kernel

STILL, KINDS = NOWHERE + 1, 8  # a new crate closes a cell, much as a chopper that stood still would
GONE = 0  # no chopper: cell 0 is always a wall
CODES = KINDS * MAX_SIZE**2
SAFE_ENOUGH = 1e-4
MARGIN = 1  # steps that the hero may have to take towards a chopper
NEAR = 3  # steps within which a newcomer matters


def nearest_three(board: Board, hero: Cell, headings: Mapping[Cell, Heading]) -> tuple[int, ...]:
    cells = sorted(board.choppers, key=lambda cell: steps_apart(cell, hero))[:3]
    codes = [KINDS * numbers(board, [cell])[0] + HEADINGS.index(headings.get(cell)) for cell in cells]
    return (*codes, GONE, GONE, GONE)[:3]


@kernel
def step_risk(
    outlook: Outlook, memo: Memo, cell: int, choppers: tuple[int, ...], newcomers: tuple[float, float]
) -> float:
    """The risk of stepping here in tick 1: that of the worst pair of three choppers, and of what may appear.

    `newcomers` are the chances of a new chopper, and of a new crate, on any one vacant cell.
    """
    tick, total = int64(1), 0.0
    for i in range(3):
        total = max(total, risk(outlook, memo, tick, cell, choppers[i // 2], choppers[1 + (i > 0)]))
    for heading, chance in zip((NOWHERE, STILL), newcomers):  # noqa: B905 (numba's zip is never strict)
        usual = risk(outlook, memo, tick, cell, choppers[0], int64(GONE)) if chance else 0.0
        for rank in range(1, count_within(int64(NEAR)) if chance else 0):
            place = nearby(outlook, tick, cell, rank)
            if place != NO_CELL and not outlook.closed[tick, place]:
                worse = risk(outlook, memo, tick, cell, choppers[0], KINDS * place + heading)
                total += chance * max(0.0, worse - usual)
    return total


@kernel
def risk(outlook: Outlook, memo: Memo, tick: int, cell: int, one: int, other: int) -> float:
    """The chance of dying, now or by tick ESCAPE, for a hero who steps here before the choppers move."""
    if outlook.burning[tick, cell] or cell == one // KINDS or cell == other // KINDS:
        return 1.0
    one, other, can_stay = _threats(outlook, tick, cell, one, other)
    if can_stay:
        return 0.0
    slot, is_known = recall(memo, ((cell * CODES + one) * CODES + other) * (ESCAPE + 1) + tick)
    if is_known:
        return float(memo.values[slot])
    if one and risk(outlook, memo, tick, cell, int64(GONE), int64(GONE)) == 1:
        memo.values[slot] = 1.0  # the bombs alone are enough
        return 1.0
    total, other_chances = 0.0, _chances(outlook, tick, other)
    for way, chance in enumerate(_chances(outlook, tick, one)):
        for other_way in range(NOWHERE + 1 if chance else 0):
            a, b = _moved(outlook, one, way), _moved(outlook, other, other_way)
            is_eaten = cell == a // KINDS or cell == b // KINDS
            least = 1.0 if other_chances[other_way] and (is_eaten or tick < ESCAPE) else 0.0
            for dodge in range(NOWHERE, -1, -1):
                if is_eaten or least <= SAFE_ENOUGH:
                    break
                ahead = step(outlook, tick + 1, cell, dodge, int64(NO_CELL))
                if ahead != NO_CELL:
                    least = min(least, risk(outlook, memo, tick + 1, ahead, a, b))
            total += chance * other_chances[other_way] * least
    memo.values[slot] = total
    return total


@kernel
def _threats(outlook: Outlook, tick: int, hero: int, one: int, other: int) -> tuple[int, int, bool]:
    """The choppers that still matter, with any that is GONE last, and whether standing still is safe."""
    is_hit = outlook.burning[tick - 1, one // KINDS] > 0, outlook.burning[tick - 1, other // KINDS] > 0
    if not (one and other and is_hit[0] and is_hit[1]):  # with two in a blast, either may have been shielded
        one, other = GONE if is_hit[0] else one, GONE if is_hit[1] else other
    gap, other_gap = _gap(outlook, tick, hero, one), _gap(outlook, tick, hero, other)
    margin = min(MARGIN, ESCAPE - tick)
    one, other = GONE if gap > margin else one, GONE if other_gap > margin else other
    if tick > FUSE:  # most positions are this deep, where a pincer can still be avoided later
        one, other = one if gap <= other_gap else other, GONE
    return max(one, other), min(one, other), min(gap, other_gap) > 0 and not will_burn(outlook, tick, hero)


@kernel
def _gap(outlook: Outlook, tick: int, hero: int, chopper: int) -> int:
    """The least number of steps by which a chopper must fall short of this cell."""
    if chopper == GONE:
        return MAX_SIZE
    size, cell = outlook.size, chopper // KINDS
    reach = 1 if chopper % KINDS == STILL else ESCAPE - tick + 1
    return abs(hero % size - cell % size) + abs(hero // size - cell // size) - reach


@kernel
def _chances(outlook: Outlook, tick: int, chopper: int) -> tuple[float, ...]:
    if chopper == GONE or chopper % KINDS == STILL:
        return 0.0, 0.0, 0.0, 0.0, 1.0
    return turn_chances(outlook, tick, chopper // KINDS, chopper % KINDS)


@kernel
def _moved(outlook: Outlook, chopper: int, way: int) -> int:
    return chopper if way == NOWHERE else KINDS * beside(outlook.size, chopper // KINDS, way) + way
