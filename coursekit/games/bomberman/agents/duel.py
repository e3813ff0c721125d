"""The chance that one hero, the hunter, catches another, the quarry, in a blast. Choppers are left out.

Both move at once, so each position is a table: a row for each of the hunter's commands, and a column for
each way that the quarry can go. The champion searches it as the hunter, and again as the quarry.
"""

from typing import NamedTuple

import numpy as np

from coursekit.games.bomberman.agents.memo import Memo, recall
from coursekit.games.bomberman.agents.outlook import OURS, THEIRS, Array, Outlook, ray_length, step, will_burn
from coursekit.games.bomberman.agents.spacetime import bomb_site
from coursekit.games.bomberman.files import COMMANDS, FUSE, MAX_SIZE, REACH
from coursekit.games.bomberman.rules import BOMB_FIRST, COMMAND_BOMB, COMMAND_WAY, NO_CELL, NOWHERE, beside
from coursekit.kernels.jit import int64, kernel

LAST_BOMB = 3  # the last tick in which the hunter may place one
DEPTH, CODES = LAST_BOMB + FUSE, MAX_SIZE**2 + 1
OTHER_DEATH = 0.1  # as a share of a kill: a death that earns the hunter nothing
HASTE = 0.95  # a kill that is one tick later is worth this much
CARELESS = 0.15  # how much a rival goes by our average command, and not by our best
FUSSINESS, SLIP = 4, 0.001  # the quarry's odds are (safety + SLIP) ** FUSSINESS
ILLEGAL = UNDECIDED = -1.0


class Chase(NamedTuple):
    side: int  # the hunter's: OURS or THEIRS
    reloading: int  # ticks before the hunter can place a bomb
    careless: float  # how careless the quarry is, from 0 to 1
    tables: Array  # [tick, command, way]: of the position that is being searched at each depth
    odds: Array  # [tick, way]: how likely the quarry is to go each way there


def attack(outlook: Outlook, hero: int, rival: int, reloading: int) -> Array:
    """For each of our commands, the chance of bombing a rival who prefers the ways that look safe."""
    table, odds = _search(outlook, hero, rival, OURS, reloading, CARELESS)
    return table @ odds


def threat(outlook: Outlook, hero: int, rival: int, reloading: int) -> Array:
    """For each way that we can go, the chance of being bombed if the rival's next command is the worst."""
    return _search(outlook, rival, hero, THEIRS, reloading, 0.0)[0].max(axis=0)


def _search(
    outlook: Outlook, hunter: int, quarry: int, side: int, reloading: int, careless: float
) -> tuple[Array, Array]:
    tables, odds = np.zeros((DEPTH, len(COMMANDS), NOWHERE + 1)), np.zeros((DEPTH, NOWHERE + 1))
    chase = Chase(side, reloading, careless, tables, odds)
    _kill_chance(outlook, chase, Memo.empty(), 0, hunter, quarry, NO_CELL, 0)
    return np.maximum(tables[0], 0), odds[0]


@kernel
def _kill_chance(
    outlook: Outlook, chase: Chase, memo: Memo, tick: int, hunter: int, quarry: int, bomb: int, due: int
) -> float:
    """After this tick. The hunter may have placed one new bomb, which explodes in tick `due`."""
    result = _result(outlook, chase, tick, hunter, quarry, bomb, due)
    if result != UNDECIDED:
        return result
    slot, is_known = recall(
        memo, (((hunter * CODES + quarry) * CODES + bomb + 1) * DEPTH + due) * DEPTH + tick
    )
    if is_known:
        return float(memo.values[slot])
    table, now = chase.tables[tick], tick + 1
    may_bomb = bomb == NO_CELL and chase.reloading < now <= LAST_BOMB
    for way in range(NOWHERE + 1):
        flees_to = step(outlook, now, quarry, way, bomb)
        is_safe = flees_to != NO_CELL
        for command in range(len(COMMAND_WAY)):
            table[command, way] = ILLEGAL
            if flees_to == NO_CELL or (COMMAND_BOMB[command] and not may_bomb):
                continue
            goes_to = step(outlook, now, hunter, COMMAND_WAY[command], bomb)
            if goes_to == NO_CELL:
                continue
            # A board does not show who moves first, so if that matters we take the mean of both orders.
            orders, total = 2 if goes_to in (flees_to, quarry) or flees_to == hunter else 1, 0.0
            for order in range(orders):
                h, q = _settle(hunter, quarry, goes_to, flees_to, command, order)
                site, blast = (
                    (bomb_site(command, hunter, h), tick + FUSE) if COMMAND_BOMB[command] else (bomb, due)
                )
                total += _kill_chance(outlook, chase, memo, now, h, q, site, blast)
            table[command, way] = total / orders
            is_safe &= total == 0
        if tick and is_safe and not chase.careless:
            memo.values[slot] = 0.0
            return 0.0
    _fill_odds(table, chase.odds[tick], chase.careless)
    memo.values[slot] = HASTE * _best_reply(table, chase.odds[tick])
    return float(memo.values[slot])


@kernel
def _result(
    outlook: Outlook, chase: Chase, tick: int, hunter: int, quarry: int, bomb: int, due: int
) -> float:
    """A chase ends with a death, or when the quarry is clear of every blast that can come."""
    in_range = due >= tick and _reaches(outlook, due, bomb, quarry)
    if outlook.burning[tick, hunter] or (due == tick and _reaches(outlook, due, bomb, hunter)):
        return 0.0
    if outlook.burning[tick, quarry] & chase.side or (in_range and due == tick):
        return 1.0
    if outlook.burning[tick, quarry]:
        return OTHER_DEATH
    may_bomb = bomb == NO_CELL and max(tick, chase.reloading) < LAST_BOMB
    return UNDECIDED if tick == 0 or may_bomb or in_range or will_burn(outlook, tick, quarry) else 0.0


@kernel
def _settle(
    hunter: int, quarry: int, goes_to: int, flees_to: int, command: int, order: int
) -> tuple[int, int]:
    """Where the two end up. Heroes move one after the other, and block each other."""
    if COMMAND_BOMB[command] == BOMB_FIRST and flees_to == hunter:
        flees_to = quarry
    if order == 0:
        hunter = hunter if goes_to == quarry else goes_to
        return hunter, quarry if flees_to == hunter else flees_to
    quarry = quarry if flees_to == hunter else flees_to
    return hunter if goes_to == quarry else goes_to, quarry


@kernel
def _fill_odds(table: Array, odds: Array, careless: float) -> None:
    """The safer a way looks to the quarry, the likelier it is."""
    total = 0.0
    for way in range(len(odds)):
        worst, summed, count = 0.0, 0.0, 0
        for chance in table[:, way]:
            if chance != ILLEGAL:
                worst, summed, count = max(worst, chance), summed + chance, count + 1
        odds[way] = (
            (1 - (1 - careless) * worst - careless * summed / count + SLIP) ** FUSSINESS if count else 0
        )
        total += odds[way]
    for way in range(len(odds)):
        odds[way] /= total


@kernel
def _best_reply(table: Array, odds: Array) -> float:
    best = 0.0
    for command in range(len(table)):
        expected = 0.0
        for way in range(len(odds)):
            expected += odds[way] * table[command, way]
        best = max(best, expected)
    return best


@kernel
def _reaches(outlook: Outlook, tick: int, bomb: int, cell: int) -> bool:
    for way in range(NOWHERE if bomb != NO_CELL else 0):
        stride = beside(outlook.size, int64(0), way)
        for distance in range(REACH + 1):
            if cell == bomb + distance * stride and distance <= ray_length(outlook, tick, bomb, way):
                return True
    return False
