"""Drivers that have learnt nothing."""

from random import Random

from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.games.racing.behaviours import by_stretch, stretch
from coursekit.games.racing.machine import piloting


@PerGame
def erratic(rng: Random, budget: Budget) -> Agent:
    return lambda seen: (rng.uniform(-1, 1), rng.uniform(0, 30))


states = piloting(by_stretch, label=stretch)
