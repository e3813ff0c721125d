"""The champion Pac-Man's plan for points, by rollouts.

It plays out every route for the next few junctions, against ghosts that do the obvious: they chase her, and
they run when she is dangerous. A power pill is worth the ghosts that it would bring, less a price for no
longer having it. Whether a route is safe against cleverer ghosts is a question for the search.
"""

from typing import Any

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import samples
from coursekit.games.pacman.maps import Direction
from coursekit.games.pacman.rules import CAUGHT, NOTHING, POWERED, MazeRecord, PositionRecord, StateRecord
from coursekit.games.pacman.state import State
from coursekit.kernels.jit import inlined, int64, kernel

HORIZON, HUNT_HORIZON, TICKS = 64, 400, 30_000  # the last is for all of one decision's rollouts
PILL_VALUE = rules.PILL_POINTS * 0.975 ** np.arange(HUNT_HORIZON)  # by the tick in which it is eaten
GHOST_DISCOUNT = 0.9995 ** np.arange(HUNT_HORIZON)
DEATH_PRICE = 5000
HALF_VALUE = 20  # the distance at which the next pill counts for half
LURK = 20  # with no pills left, she waits about this far from a power pill
BEST_HAUL, HURRY, PATIENCE = 2900, 200, 600

WORK = np.dtype(
    [
        ("left", np.int64),  # ticks that may be simulated before routes stop branching
        ("power_price", np.float64),
        ("hunter", rules.POSITION),
        ("states", rules.STATE, HORIZON + 1),
    ]
)
Work = Any


class Rollouts:
    def __init__(self) -> None:
        self.work = np.zeros(1, WORK)[0]

    def values(self, state: State) -> dict[Direction, float]:
        """The points of the best route that begins with each of her moves."""
        work, moves, values = self.work, state.maze.exits(state.position.pacman) or [rules.UP], {}
        work["states"][0], work["power_price"] = state.record(), BEST_HAUL * patience(state)
        for move in moves:
            work["left"] = TICKS // len(moves)
            values[move] = _route_value(state.maze.record, work, 0, 0, move)
        return values


def patience(state: State) -> float:
    """The share of the best haul that she holds out for. It falls with fewer ghosts, and as time runs out."""
    ticks_each = (rules.LEVEL_TICKS - state.level_tick) / max(1, len(state.position.power_pills))
    team = ((1 << len(state.maze.graph.doors)) - 1) / ((1 << rules.GHOSTS) - 1)
    return team * min(1, (ticks_each - HURRY) / PATIENCE)


@kernel
def _route_value(maze: MazeRecord, work: Work, ply: int, tick: int, move: int) -> float:
    """The points of the best route that begins with this move from `work.states[ply]`."""
    work.states[ply + 1] = work.states[ply]
    state, value, moves = work.states[ply + 1], 0.0, 1 << move
    while rules.COUNT[moves] == 1:
        points = _step(maze, work, state.position, int64(rules.LOWEST[moves]), tick)
        value += points + (PILL_VALUE[tick] if rules.eat_pill(maze, state) else 0.0)
        tick += 1
        if state.position.event == CAUGHT:
            return value - DEATH_PRICE * (2 - tick / HORIZON)
        if tick >= HORIZON:
            return value + (_hunt_value(maze, work, state, tick) + _next_pill_value(maze, work, state, tick))
        moves = _branches(maze, work, state.position)
    best = -np.inf if moves else 0.0
    for n in range(rules.COUNT[moves]):
        best = max(best, _route_value(maze, work, ply + 1, tick, rules.nth(moves, n)))
    return value + best


@inlined
def _branches(maze: MazeRecord, work: Work, position: PositionRecord) -> int:
    """The set of her directions. She turns back only at a power pill, and once the work is spent, has one."""
    node = maze.nodes[position.pacman]
    moves = int64(node.exits if position.event == POWERED else node.options[position.heading])
    if work.left < 0:
        return moves & -moves  # the lowest
    return int64(node.exits) if rules.is_power_left(position, node.by_power) else moves


@kernel
def _step(maze: MazeRecord, work: Work, position: PositionRecord, move: int, tick: int) -> float:
    """Play one tick, and give what it is worth in ghosts and power pills."""
    work.left -= 1
    eaten = rules.advance(maze, position, move, _obvious_requests(maze, position), rules.NO, rules.NO_DICE)
    price = work.power_price if position.event == POWERED else 0.0
    return float((rules.ghost_points(position, eaten) - price) * GHOST_DISCOUNT[tick])


@kernel
def _obvious_requests(maze: MazeRecord, position: PositionRecord) -> int:
    requests = 0
    for i in range(rules.GHOSTS):
        ghost, request = position.ghosts[i], rules.NONE
        options = rules.options_of(maze, ghost)
        if rules.COUNT[options] > 1:
            way = samples.AWAY if ghost.edible or samples.is_near_power(maze, position) else samples.TOWARDS
            request = samples.head(maze, ghost.node, options, position.pacman, way)
        requests |= request << (rules.REQUEST_BITS * i)
    return requests


@kernel
def _hunt_value(maze: MazeRecord, work: Work, state: StateRecord, start: int) -> float:
    """Beyond the horizon she runs down one edible ghost after another."""
    work.hunter = state.position
    hunter, value = work.hunter, 0.0
    for tick in range(start, HUNT_HORIZON):
        prey = samples.nearest_edible(maze, hunter)
        if prey == NOTHING:
            break
        exits = int64(maze.nodes[hunter.pacman].exits)
        move = samples.head(maze, hunter.pacman, exits, prey, samples.TOWARDS)
        points = _step(maze, work, hunter, move, tick)
        if hunter.event in (CAUGHT, POWERED):
            break
        value += points
    return value


@kernel
def _next_pill_value(maze: MazeRecord, work: Work, state: StateRecord, tick: int) -> float:
    """She likes to end a route near a pill."""
    pill = samples.nearest_pill(maze, state, rules.NO) if state.pills_left else NOTHING
    power, here, wait = samples.nearest_power(maze, state.position), state.position.pacman, 0
    if pill != NOTHING:
        wait = rules.distance(maze, here, pill)
    elif power != NOTHING:
        wait = abs(rules.distance(maze, here, power) - (LURK if work.power_price > 0 else 0))
    return float(PILL_VALUE[tick] / (1 + wait / HALF_VALUE))
