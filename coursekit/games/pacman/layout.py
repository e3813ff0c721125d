"""How Pac-Man lies in memory, for the compiled rules, and the constants of the 2012 competition."""

import numpy as np

UP, RIGHT, DOWN, LEFT, NONE = range(5)
LETTERS = "URDLN"
OPPOSITE = np.array([DOWN, LEFT, UP, RIGHT, NONE])
GHOSTS = 4

PILL_POINTS, POWER_POINTS, GHOST_POINTS = 10, 50, 200
LIVES, EXTRA_LIFE_POINTS = 3, 10_000
CONTACT = 2
LEVELS, LEVEL_TICKS = 16, 3000
REVERSALS, OUT_OF = 15, 10_000  # the chance in each tick that every ghost turns round
SHRINK = float(np.float32(0.9)) ** np.arange(LEVELS)  # in single precision, so level 1 has 179 and not 180
EDIBLE_TICKS = (200 * SHRINK).astype(np.int64)
LAIR_TICKS = np.outer(SHRINK, [40, 60, 80, 100]).astype(np.int64)

MAX_NODES, MAX_PILLS, MAX_POWERS, LANDMARKS = 6000, 1024, 32, 64
NOTHING, UNREACHABLE = -1, 9999
MAX_DEPTH = 200  # ticks that any search looks ahead
DEATH = -1e6  # the value of a capture, less one for each tick sooner

# A set of directions is a number whose bit d is set for each. A ghost team's move has four bits a ghost.
COUNT = np.array([bin(directions).count("1") for directions in range(16)])
LOWEST = np.array([NONE] + [(directions & -directions).bit_length() - 1 for directions in range(1, 16)])
NO_REQUESTS = 0x4444

NODE = np.dtype(
    [
        ("next", np.int16, 5),  # by direction. Without an exit, the node itself
        ("pill", np.int16),
        ("power", np.int8),
        ("exits", np.int8),
        ("options", np.int8, 5),  # a ghost's, by its heading
        ("by_power", np.int8),  # the power pill that is one step away
        ("end", np.int16, 4),  # by direction: the junction that ends this corridor,
        ("arrival", np.int8, 4),  # the heading on getting there,
        ("power_ahead", np.int8, 4),  # and a power pill on the way
        ("x", np.int16),
        ("y", np.int16),
    ]
)
# Room is set aside for the largest maze. The system provides only the pages that are used.
MAZE = np.dtype(
    [
        *((name, np.int64) for name in ("size", "start", "lair", "ghosts", "pills", "powers", "landmarks")),
        ("junction_count", np.int64),
        ("door", np.int64, GHOSTS),
        ("pill_node", np.int16, MAX_PILLS),
        ("power_node", np.int16, MAX_POWERS),
        ("junctions", np.int16, MAX_NODES),
        ("landmark", np.int16, LANDMARKS),  # the power pills first, and then junctions
        ("nodes", NODE, MAX_NODES),
        ("to_landmark", np.int16, (MAX_NODES, LANDMARKS)),
        ("ghost_to_landmark", np.int16, (MAX_NODES, 5, LANDMARKS)),  # by heading, with no turning back
        ("distance", np.int16, (MAX_NODES, MAX_NODES)),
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
