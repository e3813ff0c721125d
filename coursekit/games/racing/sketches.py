"""What a driver is thinking, drawn over the race."""

import math
from collections.abc import Iterable

from coursekit.core.palette import NIGHT, WHITE, YELLOW
from coursekit.core.scene import Circle, Line, Point, Shape, Text
from coursekit.games.racing.observation import Observation


def on_map(seen: Observation, points: Iterable[Point]) -> tuple[Point, ...]:
    """Points that are given as (ahead, aside) of the car."""
    x, y, heading = seen.pose
    cos, sin = math.cos(heading), math.sin(heading)
    return tuple((round(x + u * cos - v * sin, 1), round(y + u * sin + v * cos, 1)) for u, v in points)


def aim(seen: Observation, point: Point) -> list[Shape]:
    car, spot = on_map(seen, [(0, 0), point])
    return [
        Line((car, spot), stroke=YELLOW, thickness=0.2, layer="aim", key="aim line"),
        Circle(*spot, 0.6, fill=YELLOW, layer="aim", key="aim"),
    ]


def label(seen: Observation, state: str) -> Shape:
    ((x, y),) = on_map(seen, [(1.4, 0)])
    return Text(x, y - 9, state, 3, fill=WHITE, stroke=NIGHT, thickness=0.8, layer="state", key="state")


def sight(seen: Observation, distance: float) -> list[Shape]:
    """The stretch of centre line that a network is told about."""
    line = on_map(seen, (seen.point(distance * i / 12) for i in range(13)))
    return [Line(line, stroke=YELLOW, thickness=0.3, alpha=0.6, layer="sight", key="sight")]
