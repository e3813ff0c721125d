"""Where a point is on the track, and what the road ahead of a car looks like. Compiled.

Units are metres, seconds and radians. y grows downward, as on the screen, so every positive angle, offset
and curvature is to the driver's right.
"""

import math
from typing import Any

import numpy as np

from coursekit.kernels.jit import int64, kernel

SPACING, SIGHT = 5.0, 200.0  # a driver sees a point of the road every SPACING
RIVAL_SIGHT = 100.0  # how far off a car is noticed
POINTS = round(SIGHT / SPACING) + 1
# The columns of a driver's picture of the road. Places and directions are relative to the car.
AHEAD, ASIDE, DIRECTION, CURVATURE, LEFT, RIGHT = COLUMNS = range(6)
GAP, OFFSET, SPEED = RIVAL_COLUMNS = range(3)  # and of its list of other cars
NEAR_TIE = 1e-6  # square metres, which is far more than rounding can explain

NODE = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "right", "left")),  # the centre, and the room each side
        ("along", np.float64),  # from the starting line
        ("length", np.float64),  # to the next node
        ("direction", np.float64),  # of the track here
        ("turn", np.float64),  # from that to the next node's
    ]
)
Nodes = Any  # an array of NODE
CarRecord = Any  # a `rules.Car` that compiled code can change
Cars = Any  # an array of those
Place = tuple[int, float, float]  # a segment, the share along it, and the offset


@kernel
def _modulo(value: float, period: float) -> float:
    """`%` is slow for floats, and most values need nothing done."""
    return value if 0 < value < period else value % period


@kernel
def wrapped(value: float, period: float) -> float:
    """The same angle, or place on the loop, taken the short way round."""
    return _modulo(value + period / 2, period) - period / 2


@kernel
def _remainder(value: float, period: float) -> float:
    """As `math.remainder`, which numba lacks. It is `wrapped` with no rounding, so equal gaps stay equal."""
    size = _modulo(abs(value), period)
    return (size - period if size > period / 2 else size) * math.copysign(1.0, value)


@kernel
def lap_length(nodes: Nodes) -> float:
    length: float = nodes[-1].along + nodes[-1].length
    return length


@kernel
def _neighbour(nodes: Nodes, segment: int, way: int) -> int:
    """The next segment round the loop, or with a `way` of -1 the one before."""
    segment += way
    return 0 if segment == len(nodes) else len(nodes) - 1 if segment < 0 else segment


@kernel
def _project(nodes: Nodes, segment: int, x: float, y: float) -> tuple[float, float, float, float]:
    """The share along a segment that is nearest to the point, the step from there to it, and its side."""
    a, b = nodes[segment], nodes[_neighbour(nodes, segment, 1)]
    dx, dy, px, py = b.x - a.x, b.y - a.y, x - a.x, y - a.y
    share = min(1.0, max(0.0, (px * dx + py * dy) / (a.length * a.length)))
    return share, px - share * dx, py - share * dy, dx * py - dy * px


@kernel
def _is_shorter(x: float, y: float, other_x: float, other_y: float) -> bool:
    """Squares settle all but near ties, and spare two roots. A NaN is never shorter."""
    excess = x * x + y * y - (other_x * other_x + other_y * other_y)
    return excess < 0 if abs(excess) > NEAR_TIE else math.hypot(x, y) < math.hypot(other_x, other_y)


@kernel
def locate(nodes: Nodes, segment: int, x: float, y: float) -> Place:
    """The nearest segment, the share along it and the offset.

    It walks from the last known segment, so another part of the track that passes close by cannot mislead it.
    """
    share, dx, dy, side = _project(nodes, segment, x, y)
    for way in (1, -1):
        while True:
            neighbour = _neighbour(nodes, segment, way)
            there = _project(nodes, neighbour, x, y)
            if not _is_shorter(there[1], there[2], dx, dy):
                break
            segment, (share, dx, dy, side) = neighbour, there
    return segment, share, math.copysign(math.hypot(dx, dy), side)


@kernel
def segment_at(nodes: Nodes, segment: int, along: float) -> tuple[int, float]:
    """The segment that holds this distance from the starting line, and the share along it."""
    along = _modulo(along, lap_length(nodes))
    if 2 * along < nodes[segment].along:  # it is nearer to walk from the line
        segment = 0
    while along < nodes[segment].along:
        segment -= 1
    while segment + 1 < len(nodes) and nodes[segment + 1].along <= along:
        segment += 1
    return segment, (along - nodes[segment].along) / nodes[segment].length


@kernel
def centre_at(nodes: Nodes, segment: int, share: float) -> tuple[float, float, float]:
    """x, y and the track's direction."""
    a, b = nodes[segment], nodes[_neighbour(nodes, segment, 1)]
    return a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.direction + share * a.turn


@kernel
def room_at(nodes: Nodes, segment: int, share: float, side: float) -> float:
    """From the centre line to the edge, on the right if `side` is positive."""
    a, b = nodes[segment], nodes[_neighbour(nodes, segment, 1)]
    room: float = a.right + share * (b.right - a.right) if side > 0 else a.left + share * (b.left - a.left)
    return room


@kernel
def look(nodes: Nodes, cars: Cars, player: int, road: Any, rivals: Any) -> tuple[float, int]:
    """Fill in what a driver sees. Returns the radius of the car's own segment, and the number of rivals."""
    car = cars[player]
    survey(nodes, car, road)
    here = int64(car.segment)
    radius = min(room_at(nodes, here, 0.0, car.offset), room_at(nodes, here, 1.0, car.offset))
    count, length = 0, lap_length(nodes)
    for i in range(len(cars)):
        if i != player and not cars[i].finished:
            gap = _remainder(cars[i].distance - car.distance, length)
            if abs(gap) < RIVAL_SIGHT:
                rivals[count, GAP], rivals[count, OFFSET] = gap, cars[i].offset
                rivals[count, SPEED] = cars[i].speed
                count += 1
    return radius, count


@kernel
def survey(nodes: Nodes, car: CarRecord, road: Any) -> None:
    """A row for each point of the centre line ahead."""
    cos, sin, segment = math.cos(car.heading), math.sin(car.heading), int64(car.segment)
    angle, latest = 0.0, car.heading
    for i in range(POINTS):
        segment, share = segment_at(nodes, segment, car.distance + i * SPACING)
        x, y, direction = centre_at(nodes, segment, share)
        angle, latest = angle + wrapped(direction - latest, math.tau), direction
        road[i, AHEAD] = (x - car.x) * cos + (y - car.y) * sin
        road[i, ASIDE] = (y - car.y) * cos - (x - car.x) * sin
        road[i, DIRECTION] = angle
        road[i, LEFT] = room_at(nodes, segment, share, -1.0)
        road[i, RIGHT] = room_at(nodes, segment, share, 1.0)
    for i in range(POINTS):
        before, after = i - (i > 0), i + (i < POINTS - 1)
        road[i, CURVATURE] = (road[after, DIRECTION] - road[before, DIRECTION]) / ((after - before) * SPACING)
