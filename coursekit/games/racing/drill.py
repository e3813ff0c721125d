"""How a network practises driving."""

from typing import Any

import numpy as np

from coursekit.core.drill import Drill

OFFSET, LEFT_EDGE, RIGHT_EDGE = 4, 5, 6  # places among the features
PER_METRE, OFF_THE_ROAD = 0.01, -0.01  # the second is for each tick


def reward(seen: Any, step: Any) -> tuple[Any, Any]:
    """Metres count only on the road, or cutting a corner would pay."""
    offset, left, right = step.reached[:, OFFSET], step.reached[:, LEFT_EDGE], step.reached[:, RIGHT_EDGE]
    return np.where(
        (left <= offset) & (offset <= right), PER_METRE * step.reward, OFF_THE_ROAD
    ), step.terminated


DRILL = Drill(tuple(f"seed={seed} length=1000" for seed in range(40)), ticks=1500, hold=4, reward=reward)
