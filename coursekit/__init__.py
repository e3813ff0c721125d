"""A Jupyter course on game AI. Importing this costs nothing: each part loads when it is first used."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coursekit.arena.comparing import compare
    from coursekit.arena.envs.batching import batch
    from coursekit.arena.loading import load
    from coursekit.arena.maps import make
    from coursekit.arena.playing import play
    from coursekit.arena.training import train
    from coursekit.core.agent import Decision, PerGame
    from coursekit.core.budget import Budget
    from coursekit.core.errors import InputError
    from coursekit.core.game import Game
    from coursekit.core.program import Program
    from coursekit.core.spec import GameSpec
    from coursekit.course.checker import Checker
    from coursekit.kernels.learner import Compiled

_HOMES = {
    "make": "arena.maps",
    "play": "arena.playing",
    "compare": "arena.comparing",
    "train": "arena.training",
    "load": "arena.loading",
    "batch": "arena.envs.batching",
    "Game": "core.game",
    "GameSpec": "core.spec",
    "PerGame": "core.agent",
    "Program": "core.program",
    "Decision": "core.agent",
    "Budget": "core.budget",
    "InputError": "core.errors",
}
__all__ = [
    "Budget",
    "Decision",
    "Game",
    "GameSpec",
    "InputError",
    "PerGame",
    "Program",
    "batch",
    "compare",
    "compile",
    "lesson",
    "load",
    "make",
    "play",
    "train",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]
    if name.isidentifier() and not name.startswith("_") and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"coursekit has no {name!r}. It has: {', '.join(__all__)}.")


def __dir__() -> list[str]:
    return __all__


def lesson(number: str | int) -> "Checker":
    """The checks of one lesson. Every notebook begins with `check = coursekit.lesson("01")`."""
    from coursekit.course.checker import Checker

    return Checker(number)


def compile(function: Callable[..., Any]) -> "Compiled":
    """Ready your own evaluation function, and the helpers that it calls, for a compiled search."""
    from coursekit.kernels.learner import Compiled

    return Compiled(function)
