"""The car's figures, and how a race lies in memory for the compiled rules.

Units are metres, seconds and radians. y grows downward, as on the screen, so every positive angle, offset
and curvature is to the driver's right.
"""

import numpy as np

WHEELBASE, LOCK, STEERING_RATE = 2.7, 0.5, 1.5
GRIP, ENGINE, TOP_SPEED, REVERSE_SPEED = 9.81, 5.0, 50.0, -6.0
STEP, STEPS = 0.02, 2  # of the physics, and how many of them make a tick
TICK = STEP * STEPS
RESPONSE = 0.2  # the pedals ask for the acceleration that would give the wanted speed in this time

MAX_CARS, CAR_RADIUS = 8, 1.0  # a car is two circles, one round each axle
VERGE, VERGE_SPEED = 4.0, 12.0  # the grass between the edge and the barrier, and the most that it allows
RESET_SECONDS = 2.0  # a car that stands and asks for no speed this long is put back on the track

SPACING, SIGHT, RIVAL_SIGHT = 5.0, 200.0, 100.0  # a driver sees a point of the road every SPACING
POINTS = round(SIGHT / SPACING) + 1

NODE = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "right", "left")),  # the centre, and the room each side
        ("along", np.float64),  # from the starting line
        ("length", np.float64),  # to the next node
        ("direction", np.float64),  # of the track here
        ("turn", np.float64),  # from that to the next node's
    ]
)
CAR = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "heading", "speed", "steering")),  # at the rear axle
        ("distance", np.float64),  # along the track since the starting line, laps included
        ("offset", np.float64),  # from the centre line
        ("lap_began", np.float64),
        ("best_lap", np.float64),
        ("waited", np.float64),
        *((name, np.int32) for name in ("segment", "laps", "off_track", "crashes", "resets")),
        *((name, np.bool_) for name in ("finished", "on_verge", "touching", "was_touching")),
    ]
)
# The columns of a driver's picture of the road. Places and directions are relative to the car.
AHEAD, ASIDE, DIRECTION, CURVATURE, LEFT, RIGHT = range(6)
