"""The ghost hunt: Pac-Man cannot see the ghosts, and hears only roughly how far away each one is."""

from coursekit.core.agent import Agent, PerGame
from coursekit.core.spec import GameSpec
from coursekit.games.pacman.hunt.agents import champion, forgetful
from coursekit.games.pacman.hunt.game import Hunt
from coursekit.games.pacman.hunt.rules import MOVES, Night, State, View, night_of

__all__ = ["MOVES", "Hunt", "Night", "State", "View", "night_of"]

new_game = Hunt
AGENTS: dict[str, Agent | PerGame] = {
    "random": PerGame(lambda rng, budget: lambda view: rng.choice(list(MOVES))),
    "forgetful": forgetful,
    "champion": champion,
}

SPEC = GameSpec(Hunt, "Ghost hunt", agents=AGENTS, maps=("yard", "theta", "ring", "harbour"), warm_up=Hunt)
