"""A robot that searches, and does not chase a gem that its rival will reach first."""

from random import Random

from coursekit.algorithms.search import breadth_first, steps_along
from coursekit.algorithms.trace import Watched
from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget, Meter, OutOfBudget
from coursekit.core.game import Action
from coursekit.games.gems.baselines import beeline
from coursekit.games.gems.rules import Cell, Fetch, View
from coursekit.games.gems.scene import plan_overlay


@PerGame
def champion(rng: Random, budget: Budget) -> Agent:
    def agent(view: View) -> Action:
        try:
            return plan(view, Meter(budget))
        except OutOfBudget:
            return beeline(view)

    return agent


def plan(view: View, meter: Meter) -> Decision | str:
    problem = Fetch(view.floor, view.me, worth_chasing(view, meter))
    watched = Watched(problem, meter)
    path = breadth_first(watched)
    if path is None:
        return "stay"
    move, _ = steps_along(problem, path[:2])[0]
    return Decision(move, lambda: plan_overlay(path, watched.expanded))


def worth_chasing(view: View, meter: Meter) -> tuple[Cell, ...]:
    """Every gem but the rival's nearest, unless we can be there as soon."""
    theirs = breadth_first(Watched(Fetch(view.floor, view.rival, view.gems), meter))
    if theirs is None:
        return view.gems
    ours = breadth_first(Watched(Fetch(view.floor, view.me, (theirs[-1],)), meter))
    contested = ours is not None and len(ours) <= len(theirs)
    return tuple(gem for gem in view.gems if contested or gem != theirs[-1])
