"""The rules of the Ms Pac-Man versus Ghosts competition at WCCI 2012, compiled, and the records they use.

`advance` is the part that moves the pieces, and is all that a search needs. `tick` adds the bookkeeping.
"""

from typing import Any

import numpy as np

from coursekit.kernels.jit import boolean, inlined, int64, kernel

UP, RIGHT, DOWN, LEFT, NONE = range(5)
DIRECTIONS, HEADINGS = 4, 5  # a heading may also be NONE
LETTERS = "URDLN"
OPPOSITE = np.array([DOWN, LEFT, UP, RIGHT, NONE])
GHOSTS = 4

PILL_POINTS, POWER_POINTS, GHOST_POINTS = 10, 50, 200
LIVES, EXTRA_LIFE_POINTS = 3, 10_000
CONTACT = 2
LEVELS, LEVEL_TICKS = 16, 3000
REVERSALS, OUT_OF = 15, 10_000  # the chance in each tick that every ghost turns round
SIDES = 12  # of a ghost's die, which is fair for 2, 3 or 4 options
DIE_PLACES = SIDES ** np.arange(GHOSTS)  # the ghosts' dice are the digits of one number
SHRINK = float(np.float32(0.9)) ** np.arange(LEVELS)  # in single precision, so level 1 has 179 and not 180
EDIBLE_TICKS = (200 * SHRINK).astype(np.int64)
LAIR_TICKS = np.outer(SHRINK, [40, 60, 80, 100]).astype(np.int64)

MAX_NODES, MAX_PILLS, MAX_POWERS, LANDMARKS = 6000, 1024, 32, 64
NOTHING, UNREACHABLE = -1, 9999
NO, YES, NO_DICE = boolean(False), boolean(True), int64(0)

# A set of directions is a number whose bit d is set for each.
COUNT = np.array([directions.bit_count() for directions in range(16)])
LOWEST = np.array([NONE] + [(directions & -directions).bit_length() - 1 for directions in range(1, 16)])
# A ghost team's move is one number, with a hexadecimal digit for each ghost's request.
REQUEST_BITS, REQUEST_MASK, NO_REQUESTS = 4, 0xF, 0x4444

NODE = np.dtype(
    [
        ("next", np.int16, HEADINGS),  # by direction. Without an exit, the node itself
        ("pill", np.int16),
        ("power", np.int8),
        ("exits", np.int8),
        ("options", np.int8, HEADINGS),  # a ghost's, by its heading
        ("by_power", np.int8),  # the power pill that is one step away
        ("end", np.int16, DIRECTIONS),  # by direction: the junction that ends this corridor,
        ("arrival", np.int8, DIRECTIONS),  # the heading on getting there,
        ("power_ahead", np.int8, DIRECTIONS),  # and a power pill on the way
        ("landmark", np.int16),  # its number, if it is one
        ("x", np.int16),
        ("y", np.int16),
    ]
)
# A pill as seen from a node. Its `ways` are the directions in which a shortest path to it begins.
SIGHT = np.dtype([("pill", np.int16), ("distance", np.int16), ("ways", np.int8)])
# Room is set aside for the largest maze. The system provides only the pages that are used.
MAZE = np.dtype(
    [
        *((name, np.int64) for name in ("size", "start", "lair", "ghosts", "pills", "powers", "landmarks")),
        ("door", np.int64, GHOSTS),
        ("pill_node", np.int16, MAX_PILLS),
        ("power_node", np.int16, MAX_POWERS),
        ("landmark", np.int16, LANDMARKS),  # the power pills first, and then junctions
        ("nodes", NODE, MAX_NODES),
        ("corridor", np.int16, (MAX_NODES, DIRECTIONS)),  # the steps to a node's `end`
        ("to_landmark", np.int16, (MAX_NODES, LANDMARKS)),
        ("ghost_to_landmark", np.int16, (MAX_NODES, HEADINGS, LANDMARKS)),  # with no turning back
        ("distances", np.int16, MAX_NODES * MAX_NODES),  # for each node in turn, with no gaps between them
        ("sights", SIGHT, MAX_NODES * MAX_PILLS),  # for each node in turn, all the pills, the nearest first
    ]
)

GHOST = np.dtype([(name, "<i2") for name in ("node", "heading", "edible", "lair")])
QUIET, POWERED, CAUGHT = range(3)
# All that a search needs. It leaves out the pills, the score and the clocks.
POSITION = np.dtype(
    [
        ("pacman", "<i2"),
        ("heading", "<i2"),
        ("level", np.int8),
        ("event", np.int8),  # in the latest tick
        ("eaten", "<i2"),  # ghosts, since the latest power pill
        ("powers", "<i8"),  # a bit for each that is left
        ("ghosts", GHOST, GHOSTS),
    ]
)
COUNTERS = ("tick", "level_tick", "score", "lives", "extra_life", "over", "pills_left", "ghosts_eaten")
STATE = np.dtype(
    [("position", POSITION), ("pills", np.uint8, MAX_PILLS // 8), *((name, "<i4") for name in COUNTERS)]
)

MazeRecord = Any  # one record of MAZE, and so on
PositionRecord = Any
StateRecord = Any


@kernel
def start(maze: MazeRecord, state: StateRecord) -> None:
    """`state` begins as zeros."""
    state.lives = LIVES
    _begin_level(maze, state)


@kernel
def tick(
    maze: MazeRecord, following: MazeRecord, state: StateRecord, request: int, requests: int, chance: int
) -> None:
    """One tick, given the mazes of this level and the next.

    `chance % OUT_OF` decides on a reversal, and what is above it is a die for each ghost.
    """
    position, powers = state.position, state.position.powers
    reversal = state.level_tick >= 2 and chance % OUT_OF < REVERSALS
    eaten = advance(maze, position, request, requests, reversal, chance // OUT_OF)
    state.score += PILL_POINTS * eat_pill(maze, state) + ghost_points(position, eaten)
    state.score += POWER_POINTS * (position.powers != powers)
    state.ghosts_eaten += eaten
    if position.event == CAUGHT:
        _lose_life(maze, state)
    if state.score >= EXTRA_LIFE_POINTS and not state.extra_life:
        state.lives, state.extra_life = state.lives + 1, True
    state.tick += 1
    state.level_tick += 1
    if is_clear(state) or state.level_tick == LEVEL_TICKS:
        _end_level(following, state)


@inlined
def advance(
    maze: MazeRecord, position: PositionRecord, request: int, requests: int, reversal: bool, dice: int
) -> int:
    """Move everyone, and count the ghosts eaten. If she is caught, the timers are left as they were."""
    _move_pacman(maze, position, request)
    reversal = reversal or position.event == POWERED
    ghosts, eaten = ghost_count(maze, position), 0
    for i in range(ghosts):
        wish = (requests >> (REQUEST_BITS * i)) & REQUEST_MASK
        _move_ghost(maze, position.ghosts[i], wish, reversal, dice, i)
    for i in range(ghosts):
        ghost = position.ghosts[i]
        if distance(maze, position.pacman, ghost.node) <= CONTACT:
            if not ghost.edible:
                position.event = CAUGHT
                return eaten
            _send_home(maze, ghost, LAIR_TICKS[position.level, 0])
            position.eaten, eaten = position.eaten + 1, eaten + 1
    _run_timers(maze, position, YES)
    return eaten


@kernel
def advance_quietly(maze: MazeRecord, position: PositionRecord, request: int, requests: int) -> None:
    """`advance` with no chance in it, as searches assume."""
    advance(maze, position, request, requests, NO, NO_DICE)


@kernel
def advance_reversed(maze: MazeRecord, position: PositionRecord, request: int) -> None:
    """`advance` in a tick when chance turns the ghosts round."""
    advance(maze, position, request, int64(NO_REQUESTS), YES, NO_DICE)


def winner(event: int, lives: int) -> int:
    """Of a game that is over: 0 for her, and 1 for the ghosts."""
    return int(event == CAUGHT and lives <= 1)


@inlined
def has(members: int, member: int) -> bool:
    """For a set that is kept as bits: of directions, or of pills."""
    return bool((members >> member) & 1)


@inlined
def distance(maze: MazeRecord, start: int, end: int) -> int:
    """The fewest steps between two nodes."""
    return int64(maze.distances[np.uint64(start * maze.size + end)])  # unsigned, to spare a test for below 0


@kernel
def nth(directions: int, n: int) -> int:
    for _ in range(n):
        directions &= directions - 1  # drops the lowest
    return int64(LOWEST[directions])


@inlined
def ghost_count(maze: MazeRecord, position: PositionRecord) -> int:
    """How many ghosts take part: the maze's own, and any more that a position has put on the board."""
    count = int64(GHOSTS)
    while count > maze.ghosts and position.ghosts[count - 1].lair:
        count -= 1
    return count


@inlined
def is_resting(ghost: Any) -> bool:
    """An edible ghost moves only in every other tick."""
    return bool(ghost.lair or (ghost.edible and ghost.edible % 2 == 0))


@inlined
def options_of(maze: MazeRecord, ghost: Any) -> int:
    """The set of directions that a ghost can take in this tick."""
    return 0 if is_resting(ghost) else int64(maze.nodes[ghost.node].options[ghost.heading])


@inlined
def is_power_left(position: PositionRecord, power: int) -> bool:
    return power != NOTHING and has(position.powers, power)


@inlined
def is_pill_left(state: StateRecord, pill: int) -> bool:
    return pill != NOTHING and has(state.pills[pill // 8], pill % 8)


@inlined
def is_clear(state: StateRecord) -> bool:
    return bool(state.pills_left == 0 and state.position.powers == 0)


@inlined
def eat_pill(maze: MazeRecord, state: StateRecord) -> bool:
    """Whether there was one where she stands."""
    pill = int64(maze.nodes[state.position.pacman].pill)
    if not is_pill_left(state, pill):
        return False
    state.pills[pill // 8] ^= 1 << (pill % 8)
    state.pills_left -= 1
    return True


@inlined
def ghost_points(position: PositionRecord, eaten: int) -> int:
    """For the ghosts that she has just eaten. Each is worth twice the one before."""
    return GHOST_POINTS * int64((1 << position.eaten) - (1 << (position.eaten - eaten)))


@inlined
def _move_pacman(maze: MazeRecord, position: PositionRecord, request: int) -> None:
    here = maze.nodes[position.pacman]
    wish = request if has(here.exits, request) else position.heading
    position.heading = wish if has(here.exits, wish) else NONE
    position.pacman, position.event = here.next[position.heading], QUIET
    power = maze.nodes[position.pacman].power
    if is_power_left(position, power):
        _eat_power(position, power)


@kernel
def _eat_power(position: PositionRecord, power: int) -> None:
    position.powers ^= 1 << power
    position.eaten, position.event = 0, POWERED
    for i in range(GHOSTS):
        if not position.ghosts[i].lair:
            position.ghosts[i].edible = EDIBLE_TICKS[position.level]


@inlined
def _move_ghost(maze: MazeRecord, ghost: Any, request: int, reversal: bool, dice: int, number: int) -> None:
    node = maze.nodes[ghost.node]
    options = int64(node.options[ghost.heading])
    if reversal and ghost.heading != NONE:
        ghost.heading = OPPOSITE[ghost.heading]
    elif is_resting(ghost):
        return
    elif has(options, request):
        ghost.heading = request
    elif not has(options, int64(ghost.heading)):
        die = (dice // DIE_PLACES[number]) % COUNT[options] if dice and options else 0
        ghost.heading = nth(options, die)
    ghost.node = node.next[ghost.heading]


@inlined
def _run_timers(maze: MazeRecord, position: PositionRecord, edible_too: bool) -> None:
    for i in range(GHOSTS):
        ghost = position.ghosts[i]
        if ghost.edible and edible_too:
            ghost.edible -= 1
        if ghost.lair and i < maze.ghosts:  # any other has no door
            ghost.lair -= 1
            if not ghost.lair:
                ghost.node = maze.door[i]


@kernel
def _send_home(maze: MazeRecord, ghost: Any, ticks: int) -> None:
    ghost.node, ghost.heading, ghost.edible, ghost.lair = maze.lair, NONE, 0, ticks


@kernel
def _place_pieces(maze: MazeRecord, position: PositionRecord) -> None:
    position.pacman, position.heading, position.eaten = maze.start, LEFT, 0
    for i in range(GHOSTS):
        _send_home(maze, position.ghosts[i], LAIR_TICKS[position.level, i])


@kernel
def _lose_life(maze: MazeRecord, state: StateRecord) -> None:
    state.lives -= 1
    if state.lives:
        _place_pieces(maze, state.position)
    else:
        state.over = True
    _run_timers(maze, state.position, NO)


@kernel
def _begin_level(maze: MazeRecord, state: StateRecord) -> None:
    state.level_tick, state.pills_left, state.position.powers = 0, maze.pills, (1 << maze.powers) - 1
    for byte in range(MAX_PILLS // 8):
        state.pills[byte] = 0
    for pill in range(maze.pills):
        state.pills[pill // 8] |= 1 << (pill % 8)
    _place_pieces(maze, state.position)


@kernel
def _end_level(following: MazeRecord, state: StateRecord) -> None:
    position, points_left = state.position, PILL_POINTS * state.pills_left
    for power in range(MAX_POWERS):
        points_left += POWER_POINTS * has(position.powers, power)
    state.score += points_left // 2
    if position.level == LEVELS - 1:
        state.over = True
    else:
        position.level += 1
        _begin_level(following, state)
