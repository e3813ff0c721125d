"""DAgger's expert: for any moment of a lap, it works out what the driver should have done.

It plans the straightest line through the road in sight, from where the car really is, and then the highest
speed that the line allows. That is slow, so it answers for many cars at once. Every array here has a row
for each moment.
"""

import numpy as np

from coursekit.games.racing.geometry import AHEAD, ASIDE, CURVATURE, DIRECTION, LEFT, POINTS, RIGHT, SPACING
from coursekit.games.racing.rules import GRIP, RESPONSE, TOP_SPEED
from coursekit.games.racing.track import Array, curvatures

MARGIN, SHARE = 1.2, 0.92  # it leaves the learner this much room at the edges, and plans on this much grip
WALL, SPRING = 1.0, 5e-5  # the costs of a metre beyond the margin and from the centre, against one of bending
PASSES, BLIND_SPEED = 14, 10.0


def advice(roads: Array, speeds: Array) -> Array:
    """For each moment, the curvature to steer and the speed to ask for."""
    line = straightest_line(roads)
    first = 2 * line[:, 1, 1] / (line[:, 1] ** 2).sum(axis=1)  # pure pursuit of the line's first point
    bends = np.column_stack([first, curvatures(line[:, :-2], line[:, 1:-1], line[:, 2:])])
    profile = _speeds(np.abs(bends), np.linalg.norm(np.diff(line, axis=1), axis=2))
    return np.column_stack([_soon(bends, 0.06 * speeds), _soon(profile, RESPONSE * speeds)])


def straightest_line(roads: Array) -> Array:
    """(ahead, aside) for each point of the road, beginning with the car itself."""
    centre = roads[:, :, [AHEAD, ASIDE]]
    across = np.stack([-np.sin(roads[:, :, DIRECTION]), np.cos(roads[:, :, DIRECTION])], axis=2)
    centre[:, 0] = 0
    bending = (np.diff(centre, 2, axis=1) * across[:, 1:-1]).sum(axis=2)
    # Farther inside a tight bend than half its radius, the points would crowd together.
    reach = 0.5 / np.maximum(np.abs(roads[:, 1:, CURVATURE]), 1e-3)
    low, high = (
        way * np.minimum(roads[:, 1:, side] - MARGIN, reach) for way, side in ((-1, LEFT), (1, RIGHT))
    )
    offsets = _least_bending(np.column_stack([np.sqrt(2) * centre[:, 1, 1], bending]), low, high)
    centre[:, 1:] += offsets[:, :, None] * across[:, 1:]
    return centre


def _least_bending(bending: Array, low: Array, high: Array) -> Array:
    """The offsets that make the sum of squared bending least. Each pass pulls in those that stray."""
    from scipy.linalg import solveh_banded  # slow to import

    # Moving a point sideways bends the line by 1, -2 and 1 times as much, before, at and after it.
    effect = np.eye(POINTS - 1) - 2 * np.eye(POINTS - 1, k=-1) + np.eye(POINTS - 1, k=-2)
    effect[0, 0] = np.sqrt(2)  # the car's own heading is fixed, and its point counts for half
    normal = effect.T @ effect + SPRING * np.eye(POINTS - 1)
    bands = np.tile([np.pad(np.diag(normal, -k), (0, k)) for k in range(3)], len(low))
    offsets, pull = np.zeros_like(low), -bending @ effect
    for _ in range(PASSES):
        allowed = np.clip(offsets, low, high)
        walls, stiffened = WALL * (allowed != offsets), bands.copy()
        stiffened[0] += walls.ravel()
        offsets = solveh_banded(stiffened, (pull + walls * allowed).ravel(), lower=True).reshape(low.shape)
    return offsets


def _speeds(bends: Array, gaps: Array) -> Array:
    """Working back from the end of sight, where anything might be waiting."""
    grip, speed = SHARE * GRIP, np.full(len(bends), BLIND_SPEED)
    profile = np.sqrt(grip / np.maximum(bends, 1e-5))
    for i in reversed(range(bends.shape[1])):
        spare = np.sqrt(np.maximum(0, grip**2 - (speed**2 * bends[:, i]) ** 2))
        speed = profile[:, i] = np.minimum(profile[:, i], np.sqrt(speed**2 + 2 * spare * gaps[:, i]))
    return np.minimum(profile, TOP_SPEED + 5)


def _soon(values: Array, distances: Array) -> Array:
    """Each row's value a little way ahead, since neither wheel nor pedals answer at once."""
    steps, share = np.divmod(np.maximum(distances, 0) / SPACING, 1)
    rows, i = np.arange(len(values)), steps.astype(int)
    return (1 - share) * values[rows, i] + share * values[rows, i + 1]
