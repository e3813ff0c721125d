"""The champion's search through space and time, compiled.

Tables are indexed [tick, cell], where tick 0 is the board as it stands. Every cost is in points.
"""

from typing import Any

from coursekit.games.bomberman.files import FUSE, REACH
from coursekit.games.bomberman.layout import NOWHERE
from coursekit.games.bomberman.rules import beside
from coursekit.games.bomberman.threats import ESCAPE, KEEPS_GOING
from coursekit.kernels.jit import kernel

NEGLIGIBLE = 1e-4
UNREACHED = 1e18

Array = Any


@kernel
def forecast(size: int, solid: Array, belief: Array, burning: Array, choppers: Array) -> None:
    """From `belief[0, cell, heading]`, fill in the expected number of choppers on each cell at each tick."""
    for t in range(len(choppers)):
        now, later = belief[t % 2], belief[1 - t % 2]
        later[:] = 0
        for cell in range(size * size):
            choppers[t, cell] = 0
            for heading in range(NOWHERE + 1):
                if now[cell, heading] > NEGLIGIBLE:
                    choppers[t, cell] += now[cell, heading]
                    if not burning[t, cell]:
                        scatter(size, solid, cell, heading, now[cell, heading], later)


@kernel
def scatter(size: int, solid: Array, cell: int, heading: int, chance: float, later: Array) -> None:
    ways = 0
    for way in range(NOWHERE):
        ways += not solid[beside(size, cell, way)]
    if ways == 0:
        later[cell, NOWHERE] += chance
    straight = KEEPS_GOING if heading != NOWHERE and not solid[beside(size, cell, heading)] else 0.0
    for way in range(NOWHERE):
        if not solid[beside(size, cell, way)]:
            later[beside(size, cell, way), way] += chance * (
                (1 - straight) / ways + straight * (way == heading)
            )


@kernel
def walk_costs(size: int, start: int, peril: Array, closed_until: Array, cost: Array, came_by: Array) -> None:
    """The least peril on the way to each cell at each tick. Time only runs forward, so one sweep does it."""
    cost[:] = UNREACHED
    cost[0, start] = 0
    for t in range(1, len(cost)):
        for cell in range(size * size):
            if cost[t - 1, cell] < UNREACHED:
                relax(size, cell, cost[t - 1, cell], t, -1, peril[t], closed_until, cost[t], came_by[t])


@kernel
def relax(
    size: int,
    cell: int,
    so_far: float,
    t: int,
    bomb: int,
    peril: Array,
    closed_until: Array,
    cost: Array,
    came_by: Array,
) -> None:
    """Offer each step from `cell` in tick t. One can stay on a bomb, but not step onto it."""
    for way in range(NOWHERE, -1, -1):
        ahead = beside(size, cell, way)
        is_open = way == NOWHERE or (t > closed_until[ahead] and ahead != bomb)
        if is_open and so_far + peril[ahead] < cost[ahead]:
            cost[ahead], came_by[ahead] = so_far + peril[ahead], way


@kernel
def blast_total(size: int, solid: Array, bomb: int, values: Array) -> float:
    """The sum of `values` over the cells that a bomb would cover or stop at."""
    total = values[bomb]
    for way in range(NOWHERE):
        cell = bomb
        for _ in range(REACH):
            cell = beside(size, cell, way)
            total += values[cell]
            if solid[cell]:
                break
    return float(total)


@kernel
def is_in_blast(size: int, solid: Array, bomb: int, target: int) -> bool:
    for way in range(NOWHERE):
        cell = bomb
        for _ in range(REACH):
            cell = beside(size, cell, way)
            if solid[cell]:
                break
            if cell == target:
                return True
    return target == bomb


@kernel
def escape(
    size: int,
    solid: Array,
    bomb: int,
    placed: int,
    peril: Array,
    closed_until: Array,
    cost: Array,
    came_by: Array,
) -> int:
    """The safest way to outlive a bomb that is placed after tick `placed`. Returns where it ends, or -1."""
    y, x = divmod(bomb, size)
    rows = range(max(0, y - ESCAPE), min(size, y + ESCAPE + 1))
    left, right = max(0, x - ESCAPE), min(size, x + ESCAPE + 1)
    for row in rows:
        cost[:, row * size + left : row * size + right] = UNREACHED
    cost[0, bomb], end = 0, -1
    for step in range(ESCAPE + 1):
        for row in rows:
            for cell in range(row * size + left, row * size + right):
                if cost[step, cell] >= UNREACHED or (step == FUSE and is_in_blast(size, solid, bomb, cell)):
                    continue
                if step < ESCAPE:
                    t, obstacle = placed + step + 1, bomb if step < FUSE else -1
                    relax(
                        size,
                        cell,
                        cost[step, cell],
                        t,
                        obstacle,
                        peril[t],
                        closed_until,
                        cost[step + 1],
                        came_by[step + 1],
                    )
                elif end < 0 or cost[step, cell] < cost[step, end]:
                    end = cell
    return end


@kernel
def best_bomb(
    size: int,
    solid: Array,
    prizes: Array,
    peril: Array,
    closed_until: Array,
    to_reach: Array,
    earliest: int,
    tick_cost: float,
    least_prize: float,
    scratch: Array,
    came_by: Array,
) -> tuple[float, int, int]:
    """The (cost, tick, cell) of the cheapest plan to walk, bomb and live. The cell is -1 if none."""
    best, best_t, best_cell = UNREACHED, 0, -1
    for t in range(earliest, len(to_reach)):
        for cell in range(size * size):
            if to_reach[t, cell] >= UNREACHED or t < closed_until[cell]:
                continue
            prize = blast_total(size, solid, cell, prizes[t + FUSE])
            bound = tick_cost * t + to_reach[t, cell] - prize
            if prize >= least_prize and bound < best:  # escaping can only add to it
                end = escape(size, solid, cell, t, peril, closed_until, scratch, came_by)
                if end >= 0 and bound + scratch[ESCAPE, end] < best:
                    best, best_t, best_cell = bound + scratch[ESCAPE, end], t, cell
    return best, best_t, best_cell
