"""The games, by name. Each is imported on first use, since most bring the compiler with them.

A game's package provides `new_game(map=None)`, which takes a map's text, and `AGENTS`. One with a learner
also provides `load_agent(path)`.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, Protocol, cast

from coursekit.core.agent import Agent, PerGame
from coursekit.core.errors import unknown
from coursekit.core.game import Game

GAMES = ("bomberman", "boxes", "football", "gems")
COMPILED = ("routes.fast.finder", "bomberman", "football")  # modules with a `warm_up` function


class GamePackage(Protocol):
    AGENTS: Mapping[str, Agent | PerGame]
    new_game: Callable[..., Game[Any]]


def package(name: str) -> GamePackage:
    if name not in GAMES:
        raise unknown("game", name, GAMES)
    return cast(GamePackage, import_module(f"{__name__}.{name}"))


def warm_up() -> None:
    """Compile every kernel into the cache, so that no lesson has to wait for it."""
    for module in COMPILED:
        import_module(f"{__name__}.{module}").warm_up()
