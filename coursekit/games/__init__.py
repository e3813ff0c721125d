"""The games, by name. Each is imported on first use, since most bring the compiler with them.

A game's package provides `new_game(map=None)`, which takes a map's text, and `AGENTS`. One with a learner
also provides `load_agent(path)`, and one whose sides differ has `OPPONENTS` for the other seats.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol, cast

from coursekit.core.agent import Agent, PerGame
from coursekit.core.errors import unknown

GAMES = ("bomberman", "boxes", "football", "gems", "mario", "pacman", "racing")
# The modules that have a `warm_up` function.
COMPILED = ("routes.fast.finder", "bomberman", "football", "mario", "mario.training", "pacman", "racing")


class GamePackage(Protocol):
    AGENTS: Mapping[str, Agent | PerGame]
    new_game: Any  # the game's class


def package(name: str) -> GamePackage:
    if name not in GAMES:
        raise unknown("game", name, GAMES)
    return cast(GamePackage, import_module(f"{__name__}.{name}"))


def agents(name: str, seat: int = 0) -> Mapping[str, Agent | PerGame]:
    """The game's own agents for one seat."""
    return getattr(package(name), "OPPONENTS" if seat else "AGENTS", package(name).AGENTS)


def warm_up(game: str = "") -> None:
    """Compile one game's kernels, or all of them, into the cache."""
    for module in COMPILED:
        if module.startswith(game):
            import_module(f"{__name__}.{module}").warm_up()
