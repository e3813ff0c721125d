"""A line of play in the champions' search: what she has won along it, and the moves that she tries next."""

from typing import Any

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import alphabeta
from coursekit.games.pacman.agents.danger import FADE
from coursekit.games.pacman.agents.moves import HER_SHIFT, TEAM_MASK
from coursekit.games.pacman.agents.zone import mouth_of
from coursekit.games.pacman.rules import CAUGHT, COUNT, GHOSTS, MazeRecord, PositionRecord, StateRecord
from coursekit.kernels.hashing import scramble
from coursekit.kernels.jit import inlined, int64, kernel

WAIT = rules.NONE  # she cannot stand still, so she paces between two nodes
WAIT_TICKS, ALARM = 12, 7  # for so long, or until a ghost is this near
SIGHT = 24  # she keeps out of a corridor that a ghost this near is coming along

LINE = np.dtype(
    [
        ("ticks", np.int64),  # since the root, as are the next three
        ("points", np.int64),  # for ghosts and power pills
        ("pills", np.float64),  # each counts by its worth, and by how soon it was eaten
        ("hunger", np.int64),  # ticks before the first pill
        ("fade", np.float64),  # of a danger here, as seen from the root
        ("haste", np.float64),  # the same for a pill
        ("waiting", np.int32),  # ticks left
        ("may_turn", np.int32),  # even in a corridor
        ("state", rules.STATE),
    ],
    align=True,
)
Line = Any
Floats = Any


@kernel
def begin(state: StateRecord, line: Line) -> None:
    line.state = state
    line.ticks = line.points = line.hunger = line.waiting = 0
    line.pills, line.fade, line.haste, line.may_turn = 0.0, 1.0, 1.0, True
    if state.position.event == CAUGHT:  # that was her previous life
        line.state.position.event = rules.QUIET


@kernel
def play(maze: MazeRecord, line: Line, move: int, worth: Floats, discount: float) -> None:
    """Make a joint move. Each pill has its own `worth`, which is discounted for each tick."""
    state, hers = line.state, move >> HER_SHIFT
    position, powers = state.position, state.position.powers
    if hers == WAIT:
        hers, line.waiting = int64(rules.OPPOSITE[position.heading]), (line.waiting or WAIT_TICKS) - 1
    else:
        line.waiting = 0
    eaten = rules.advance(maze, position, hers, move & TEAM_MASK, rules.NO, rules.NO_DICE)
    points = rules.ghost_points(position, eaten) + rules.POWER_POINTS * (position.powers != powers)
    line.points, line.may_turn = line.points + points, points > 0
    if rules.eat_pill(maze, state):
        line.pills += line.haste * worth[maze.nodes[position.pacman].pill]
    elif position.powers != powers:  # or she could always put it off
        line.pills += line.haste
    line.hunger += line.pills == 0
    line.ticks, line.fade, line.haste = line.ticks + 1, line.fade * FADE, line.haste * discount


@inlined
def is_over(line: Line) -> bool:
    """A line ends with her life, or with the level."""
    state = line.state
    is_late = state.level_tick + line.ticks >= rules.LEVEL_TICKS
    return bool(state.position.event == CAUGHT or rules.is_clear(state) or is_late)


@inlined
def key_of(line: Line) -> int:
    """Lines that meet share an entry in the table only if she has won the same along them."""
    winnings = scramble(line.points + int64(4096 * line.pills)) + 2 * line.waiting + line.may_turn
    return scramble(alphabeta.key_of(line.state.position) ^ winnings)


@kernel
def has_choice(maze: MazeRecord, state: StateRecord, line: Line) -> bool:
    """Whether she would think of anything but carrying on. `line` is room to work in."""
    begin(state, line)
    line.may_turn = False
    onward = maze.nodes[state.position.pacman].options[state.position.heading]
    return bool(COUNT[onward] != 1 or her_moves(maze, line) != onward)


@kernel
def her_moves(maze: MazeRecord, line: Line) -> int:
    """The set that she tries. In a corridor she carries on, unless something gives her cause to turn."""
    position = line.state.position
    node = maze.nodes[position.pacman]
    exits = int64(node.exits)
    if line.waiting:
        return exits if _is_alarmed(maze, position) else 1 << WAIT
    if rules.is_power_left(position, node.by_power):
        return exits if position.heading == rules.NONE else exits | (1 << WAIT)
    if line.may_turn and COUNT[exits] == 2:
        return exits
    usual = exits if COUNT[exits] > 2 else int64(node.options[position.heading])
    clear = exits & ~_oncoming(maze, position)
    return (usual & clear) or clear or usual


@inlined
def _is_alarmed(maze: MazeRecord, position: PositionRecord) -> bool:
    nearest = rules.UNREACHABLE
    for i in range(GHOSTS):
        nearest = min(nearest, rules.distance(maze, position.pacman, position.ghosts[i].node))
    return nearest <= ALARM


@inlined
def _oncoming(maze: MazeRecord, position: PositionRecord) -> int:
    """The set of directions in which she would meet a dangerous ghost before any junction or power pill."""
    her, directions = int64(position.pacman), 0
    for i in range(GHOSTS):
        ghost = position.ghosts[i]
        gap = rules.distance(maze, her, ghost.node)
        is_prey = 3 * ghost.edible > 2 * gap  # at half speed, it meets her after two thirds of the gap
        if gap < SIGHT and ghost.heading != rules.NONE and not is_prey:
            back = rules.OPPOSITE[ghost.heading]
            mouth, inside = mouth_of(maze, ghost.node, back), maze.corridor[ghost.node, back]
            for way in range(rules.DIRECTIONS):
                if mouth_of(maze, her, way) == mouth and inside < maze.corridor[her, way]:
                    directions |= (not rules.is_power_left(position, maze.nodes[her].power_ahead[way])) << way
    return directions
