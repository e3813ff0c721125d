"""Robots that do not plan."""

from collections.abc import Callable
from random import Random

from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget
from coursekit.core.cells import steps_apart as steps_apart
from coursekit.games.gems.rules import MOVES, Cell, View
from coursekit.games.gems.scene import plan_overlay


@PerGame
def wanderer(rng: Random, budget: Budget) -> Agent:
    return lambda view: rng.choice(list(MOVES))


def towards(me: Cell, gem: Cell) -> str:
    """A step that would bring the robot closer to the gem if there were no hedges."""
    dx, dy = gem[0] - me[0], gem[1] - me[1]
    if abs(dx) > abs(dy):
        return "right" if dx > 0 else "left"
    return "down" if dy > 0 else "up"


def steered_by(steer: Callable[[Cell, Cell], str]) -> Agent:
    """A robot that picks the gem that looks nearest, and lets `steer` choose the step."""

    def agent(view: View) -> Decision:
        gem = min(view.gems, key=lambda gem: steps_apart(view.me, gem))
        return Decision(steer(view.me, gem), lambda: plan_overlay([view.me, gem]))

    return agent


beeline = steered_by(towards)
