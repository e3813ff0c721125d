"""The hunters. Both use Bayes' rule, but only the champion carries its beliefs from one tick to the next."""

from random import Random

from coursekit.algorithms.filtering import Belief, bayes, elapse
from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget
from coursekit.games.pacman.hunt.draw import belief_overlay
from coursekit.games.pacman.hunt.rules import View

IMPATIENCE = 0.7  # what a ghost is worth for each step that it is further away


def filtered(beliefs: dict[int, Belief], view: View) -> dict[int, Belief]:
    """One step of the exact filter, for each ghost that is still free. One with no belief may be anywhere."""
    night, moves = view.night, view.night.moves(view.me)
    return {
        ghost: bayes(elapse(beliefs.get(ghost) or night.anywhere(), moves), night.likelihood(sound, view.me))
        for ghost, sound in enumerate(view.sounds)
        if sound is not None
    }


def _chase(beliefs: dict[int, Belief], view: View) -> Decision:
    night, exits = view.night, view.night.exits(view.me)

    def appeal(move: str) -> float:
        chances = (pair for belief in beliefs.values() for pair in belief.items())
        return sum(p * IMPATIENCE ** night.distance(cell, exits[move]) for cell, p in chances)

    return Decision(max(exits, key=appeal), lambda: belief_overlay(beliefs))


def forgetful(view: View) -> Decision:
    return _chase(filtered({}, view), view)


@PerGame
def champion(rng: Random, budget: Budget) -> Agent:
    beliefs: dict[int, Belief] = {}

    def agent(view: View) -> Decision:
        nonlocal beliefs
        beliefs = filtered(beliefs, view)
        return _chase(beliefs, view)

    return agent
