"""Thin ice: a penguin slides towards the fish, and does not always go where it meant to."""

from coursekit.core.agent import Agent, PerGame
from coursekit.core.spec import GameSpec
from coursekit.games.ice.agents import champion, daredevil
from coursekit.games.ice.game import Ice
from coursekit.games.ice.maps import MAPS, read_rink
from coursekit.games.ice.rules import MOVES, Rink, State, View

__all__ = ["MOVES", "Ice", "Rink", "State", "View", "read_rink"]

new_game = Ice
AGENTS: dict[str, Agent | PerGame] = {
    "random": PerGame(lambda rng, budget: lambda view: rng.choice(list(MOVES))),
    "daredevil": daredevil,
    "champion": champion,
}

SPEC = GameSpec(Ice, "Thin ice", agents=AGENTS, maps=MAPS)
