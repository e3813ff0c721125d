"""How the champion overtakes: its network is shown a narrower road, with the other cars fenced off."""

import math
from typing import Any

from coursekit.games.racing.agents.behaviours import LENGTH
from coursekit.games.racing.geometry import GAP, LEFT, OFFSET, POINTS, RIGHT, SPACING, SPEED
from coursekit.games.racing.rules import CAR_RADIUS, TOP_SPEED
from coursekit.kernels.jit import kernel

FENCE = 2 * CAR_RADIUS + 0.1  # from a rival's middle. The network keeps a margin of its own as well
NARROWEST, AMPLE, HOLD = 2.0, 4.0, 0.8  # metres across: the least road, enough to pass in, and to hold a line
FORESIGHT = 3.5  # fences stand up to so many seconds ahead
TAPER = 4.0  # and their ends slope over so many metres
CAUTION, COMPANY = 0.3, 15.0  # plans change in company, so it keeps that much farther from the real edges
DOUBT = 5.0  # it may gain on a car ahead by this many m/s more than it does now
CRAWL, ASKEW = 8.0, 1.5  # a car that is slower than the first may stand across the road, and be so much wider
HEADWAY, SLOWING, DROP_BACK = 0.2, 5.0, 3.0  # behind a car: the seconds to leave, m/s² and m/s
DARING = 6.0  # how many m/s faster it may pass for each metre of air between the cars


@kernel
def fence_off(road: Any, speed: float, offset: float, rivals: Any) -> float:
    """Move the road's edges in to shut out each rival. Returns the highest speed that is safe among them."""
    limit, crowding = TOP_SPEED, 0.0
    for i in range(len(rivals)):
        crowding = max(crowding, _share(2 - abs(rivals[i, GAP]) / COMPANY))
    for i in range(POINTS):
        road[i, LEFT] -= CAUTION * crowding
        road[i, RIGHT] -= CAUTION * crowding
    for i in range(len(rivals)):
        _fence(road, speed, offset, rivals[i])
        if rivals[i, GAP] > 0:
            limit = min(limit, _speed_behind(offset, rivals[i]))
    return limit


@kernel
def _fence(road: Any, speed: float, offset: float, rival: Any) -> None:
    """Narrow the road wherever the two cars would be side by side, if both kept their speeds."""
    side = _side(road, offset, rival)
    near, far = (LEFT, RIGHT) if side > 0 else (RIGHT, LEFT)
    fence = side * rival[OFFSET] + FENCE + ASKEW * _share(1 - rival[SPEED] / CRAWL)
    if rival[GAP] < -LENGTH:  # it does not move over for a car behind, but nor does it cut across
        fence = min(fence, side * offset - HOLD)
    doubt = DOUBT if rival[GAP] > -LENGTH else 0.0
    for i in range(POINTS):
        seconds = i * SPACING / max(speed, CRAWL)
        apart = abs(rival[GAP] + (rival[SPEED] - speed) * seconds) - LENGTH - doubt * seconds
        lost = max(0.0, road[i, near] + min(fence, road[i, far] - NARROWEST))
        road[i, near] -= lost * _share(1 - apart / TAPER) * _share(FORESIGHT - seconds)


@kernel
def _side(road: Any, offset: float, rival: Any) -> float:
    """1 to keep to the rival's right, or -1. It changes sides only from behind, and for want of room."""
    lean = offset - rival[OFFSET]
    if rival[GAP] > LENGTH + 1:
        there = road[min(POINTS - 1, int(rival[GAP] / SPACING))]
        lean += 2 * (min(AMPLE, there[RIGHT] - rival[OFFSET]) - min(AMPLE, there[LEFT] + rival[OFFSET]))
    return math.copysign(1.0, lean)


@kernel
def _speed_behind(offset: float, rival: Any) -> float:
    """It closes no faster than it can undo by braking, unless it is already out to one side."""
    speed = max(0.0, rival[SPEED])
    room = rival[GAP] - LENGTH - 1 - HEADWAY * speed
    closing = math.sqrt(2 * SLOWING * room + 1) - 1 if room > 0 else max(room, -DROP_BACK)
    limit: float = speed + closing + DARING * max(0.0, abs(offset - rival[OFFSET]) - FENCE)
    return limit


@kernel
def _share(value: float) -> float:
    return min(1.0, max(0.0, value))
