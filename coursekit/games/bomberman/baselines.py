"""A hero that does not think."""

from random import Random

from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.games.bomberman.files import MOVES


@PerGame
def blunderer(rng: Random, budget: Budget) -> Agent:
    return lambda board: rng.choice([*MOVES, "ACT", "STOP"])
