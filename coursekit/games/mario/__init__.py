"""Mario, by the rules of the 2009 Mario AI Competition's engine."""

from coursekit.core.agent import Agent, PerGame
from coursekit.games.mario.baselines import forward, masher, reflex
from coursekit.games.mario.game import Mario
from coursekit.games.mario.planner import champion, luigi

__all__ = ["AGENTS", "Mario", "new_game", "warm_up"]

new_game = Mario
AGENTS: dict[str, Agent | PerGame] = {
    "random": masher,
    "forward": forward,
    "reflex": reflex,
    "luigi": luigi,
    "champion": champion,
}


def warm_up() -> None:
    """Compile the rules and the planners, or load them from the cache."""
    from random import Random

    from coursekit.core.budget import Budget

    planner, seen = champion.make(Random(), Budget()), Mario().level.start().observe()
    planner(seen)
    planner(seen)
