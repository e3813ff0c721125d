"""Dynamic programming over cells and ticks, backwards from the horizon: the cheapest way to go on bombing.

Every cost is in points, and a prize is a negative cost.
"""

from math import inf
from typing import NamedTuple

from coursekit.games.bomberman.agents.outlook import Array, Outlook, count_within, nearby, ray_length, step
from coursekit.games.bomberman.files import FUSE
from coursekit.games.bomberman.rules import (
    BOMB_AFTER,
    BOMB_FIRST,
    COMMAND_BOMB,
    COMMAND_WAY,
    NO_CELL,
    NOWHERE,
    beside,
)
from coursekit.kernels.jit import int64, kernel

LEAST_PRIZE = 5.0  # points; a later bomb that promises less is not worth planning


class Costs(NamedTuple):
    first: int  # the first and last ticks in which a bomb can be placed
    last: int
    peril: Array  # [tick, cell]: the expected cost of being there
    prizes: Array  # [tick, cell]: what a blast there can expect to earn
    to_go: Array  # [tick, cell]: the least cost of being there and of all that follows, with no new bomb yet
    escaping: Array  # [step, cell]: the same, that many steps into the fuse of the bomb last considered


@kernel
def sweep(outlook: Outlook, costs: Costs, away: Array) -> None:
    """Fill in `to_go` from its last row. `away[cell]` is a lower bound on the ticks needed to get there."""
    to_go = costs.to_go
    for tick in range(len(to_go) - 1, 1, -1):
        for cell in range(len(away)):
            if away[cell] < tick and not outlook.solid[tick - 1, cell]:
                to_go[tick - 1, cell] = best_step(outlook, to_go[tick], tick, cell, int64(NO_CELL))[0]
        for cell in range(len(away) if costs.first <= tick <= costs.last else 0):
            if away[cell] <= tick and not outlook.closed[tick, cell]:
                _try_bomb(outlook, costs, tick, cell)
        for cell in range(len(away)):
            to_go[tick - 1, cell] += costs.peril[tick - 1, cell]


@kernel
def price_commands(outlook: Outlook, costs: Costs, tick: int, cell: int, prices: Array) -> None:
    """After the sweep, the cost of the best plan that gives each command here. It may be infinite."""
    for command in range(len(prices)):
        ahead = step(outlook, tick, cell, COMMAND_WAY[command], int64(NO_CELL))
        bomb = bomb_site(command, cell, ahead)
        if ahead == NO_CELL or (bomb != NO_CELL and (tick < costs.first or outlook.closed[tick, bomb])):
            prices[command] = inf
        elif bomb == NO_CELL:
            prices[command] = costs.to_go[tick, ahead]
        else:
            escape(outlook, costs, tick, bomb)
            prices[command] = costs.escaping[1, ahead] - _prize(outlook, costs, tick, bomb)


@kernel
def bomb_site(command: int, here: int, ahead: int) -> int:
    when = COMMAND_BOMB[command]
    return here if when == BOMB_FIRST else ahead if when == BOMB_AFTER else NO_CELL


@kernel
def best_step(outlook: Outlook, later: Array, tick: int, cell: int, bomb: int) -> tuple[float, int]:
    """The least of `later` that one step can reach, and where it is."""
    least, best = later[cell], cell
    for way in range(NOWHERE):
        ahead = step(outlook, tick, cell, way, bomb)
        if ahead != NO_CELL and later[ahead] < least:
            least, best = later[ahead], ahead
    return least, best


@kernel
def _try_bomb(outlook: Outlook, costs: Costs, tick: int, bomb: int) -> None:
    """In one tick a hero can bomb and then step away, or step here and then bomb."""
    prize = _prize(outlook, costs, tick, bomb)
    if prize >= LEAST_PRIZE:
        escape(outlook, costs, tick, bomb)
        before, after = costs.to_go[tick - 1], costs.escaping[1]
        before[bomb] = min(before[bomb], best_step(outlook, after, tick, bomb, bomb)[0] - prize)
        for way in range(NOWHERE):
            near = beside(outlook.size, bomb, way)
            before[near] = min(before[near], after[bomb] - prize)


@kernel
def _prize(outlook: Outlook, costs: Costs, tick: int, bomb: int) -> float:
    due = tick + FUSE - 1
    total = costs.prizes[due, bomb]
    for way in range(NOWHERE):
        cell = bomb
        for _ in range(ray_length(outlook, due, bomb, way)):
            cell = beside(outlook.size, cell, way)
            total += costs.prizes[due, cell]
    return float(total)


@kernel
def escape(outlook: Outlook, costs: Costs, tick: int, bomb: int) -> None:
    """Fill in `escaping` for a bomb that is placed in this tick, backwards from its blast."""
    escaping, due = costs.escaping, tick + FUSE - 1
    for rank in range(count_within(int64(FUSE))):
        cell = nearby(outlook, due, bomb, rank)
        if cell != NO_CELL:
            escaping[FUSE, cell] = costs.to_go[due, cell]
    for way in range(NOWHERE):
        cell, escaping[FUSE, bomb] = bomb, inf
        for _ in range(ray_length(outlook, due, bomb, way)):
            cell = beside(outlook.size, cell, way)
            escaping[FUSE, cell] = inf
    for steps in range(FUSE - 1, 0, -1):
        now = tick + steps - 1
        for rank in range(count_within(steps)):
            cell = nearby(outlook, now, bomb, rank)
            if cell != NO_CELL:
                onward = best_step(outlook, escaping[steps + 1], now + 1, cell, bomb)[0]
                escaping[steps, cell] = costs.peril[now, cell] + onward
