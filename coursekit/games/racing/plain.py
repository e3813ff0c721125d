"""A driver's geometry in plain Python, as lesson 13 builds it. Tests hold the compiled form to this."""

import math
from collections.abc import Iterable

from coursekit.core.scene import Point
from coursekit.games.racing.layout import TOP_SPEED


def signed_angle(u: Point, v: Point) -> float:
    """The turn from one direction to the other, from -π to π. Right is positive."""
    return math.atan2(u[0] * v[1] - u[1] * v[0], u[0] * v[0] + u[1] * v[1])


def offset(a: Point, b: Point, car: Point) -> float:
    """The distance from the segment to the car, which is negative if the car is on its left."""
    dx, dy, px, py = b[0] - a[0], b[1] - a[1], car[0] - a[0], car[1] - a[1]
    share = min(1.0, max(0.0, (px * dx + py * dy) / (dx * dx + dy * dy)))
    return math.copysign(math.hypot(px - share * dx, py - share * dy), dx * py - dy * px)


def corner_speed(bends: Iterable[tuple[float, float]], cornering: float, braking: float) -> float:
    """The highest speed from which it can slow down for every (distance, curvature)."""
    limits = (math.sqrt(cornering / abs(bend) + 2 * braking * distance) for distance, bend in bends if bend)
    return min([TOP_SPEED, *limits])
