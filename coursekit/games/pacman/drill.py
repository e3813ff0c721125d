"""How a network practises Pac-Man."""

from typing import Any

from coursekit.core.drill import Drill
from coursekit.games.pacman.observations import HER_PROGRESS

LIVES = HER_PROGRESS  # its place among the features
PER_POINT, CAUGHT = 0.01, -1


def reward(seen: Any, step: Any) -> tuple[Any, Any]:
    """Each life is an episode. In the game itself, only the last one costs her anything."""
    caught = step.reached[:, LIVES] < seen[:, LIVES]
    return PER_POINT * step.reward + CAUGHT * caught, caught | step.terminated


DRILL = Drill(("yard",), ticks=1000, hold=2, reward=reward)
