"""How paper football lies in memory, for the compiled rules.

Points are numbered in reading order, from the row of the top goal. Each has one byte, in which bit d is
set while the segment in direction d is free.
"""

import numpy as np

DX = (0, 1, 1, 1, 0, -1, -1, -1)  # directions 0 to 7 run clockwise from north
DY = (-1, -1, 0, 1, 1, 1, 0, -1)
BLUE, ORANGE, NOBODY = 0, 1, -1  # blue attacks the top goal
UNTOUCHED = 0xFF  # the ball bounces off every point but these
FAR = 0xFF
MIN_SIDE, MAX_SIDE = 4, 20
MAX_POINTS = (MAX_SIDE + 1) * (MAX_SIDE + 3) + 1  # one spare, so that records need no padding
MAX_SEGMENTS = 4 * MAX_POINTS

# For each byte: its directions, how many they are, and the lowest.
DIRECTIONS = tuple(tuple(d for d in range(8) if byte >> d & 1) for byte in range(256))
COUNT = np.array([len(directions) for directions in DIRECTIONS], np.uint8)
LOWEST = np.array([min(directions, default=0) for directions in DIRECTIONS], np.uint8)
MIRROR = np.array([-d % 8 for d in range(8)])
MIRRORED_BYTE = np.array([sum(1 << -d % 8 for d in directions) for directions in DIRECTIONS], np.uint8)
TURNED_BYTE = np.array([sum(1 << (d ^ 4) for d in directions) for directions in DIRECTIONS], np.uint8)

PITCH = np.dtype(
    [
        *((name, np.int64) for name in ("width", "height", "points")),
        ("step", np.int64, 8),  # what each direction adds to a point's number
        ("blank", np.uint8, MAX_POINTS),  # the free segments at kick-off
        ("scorer", np.int8, MAX_POINTS),  # who wins if the ball gets here
    ]
)
POSITION = np.dtype(
    [("ball", "<i2"), ("player", np.int8), ("winner", np.int8), ("free", np.uint8, MAX_POINTS)]
)
FLOOD = np.dtype(
    [
        ("away", np.uint8, MAX_POINTS),  # how often the turn must pass before the ball can get here
        ("queue", np.int16, MAX_POINTS),
        ("stops", np.int16, MAX_POINTS),
    ]
)
