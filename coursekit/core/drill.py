"""How a game is practised by the networks that can learn any game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


def as_scored(seen: Any, step: Any) -> tuple[Any, Any]:
    return step.reward, step.terminated


@dataclass(frozen=True)
class Drill:
    """Every field has a default that suits a small game.

    Attributes:
        maps: Where to practise, unless the user names a map. The default is the game's usual one.
        ticks: The time limit of a practice game.
        hold: For how many ticks each action is repeated, since one tick may change too little to learn from.
        reward: From the observations before a step of a `batch`, and that step, to the rewards and whether
            each is the last. Networks learn best if values stay within about ±10.
        board: For self-play, a `Board` that is better than the game's encoding.
    """

    maps: tuple[str, ...] = ()
    ticks: int | None = None
    hold: int = 1
    reward: Callable[[Any, Any], tuple[Any, Any]] = as_scored
    board: Any = None
