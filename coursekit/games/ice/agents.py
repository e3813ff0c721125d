"""The skaters. Both plan by value iteration, but one believes that it cannot slip."""

from functools import lru_cache

from coursekit.algorithms.mdp import Policy, Values, greedy_policy, value_iteration
from coursekit.core.agent import Decision
from coursekit.games.ice.draw import overlay
from coursekit.games.ice.rules import Rink, View


@lru_cache(maxsize=16)
def _plan(rink: Rink) -> tuple[Values, Policy]:
    values = value_iteration(rink)
    return values, greedy_policy(rink, values)


def _decide(rink: Rink, view: View) -> Decision:
    values, policy = _plan(rink)
    return Decision(policy[view.cell], lambda: overlay(rink, values, policy))


def champion(view: View) -> Decision:
    return _decide(view.rink, view)


def daredevil(view: View) -> Decision:
    """It takes the way that would be best on ice that is not slippery."""
    return _decide(view.rink.but(noise=0), view)
