"""How well one game went."""

from dataclasses import dataclass
from typing import NamedTuple

from coursekit.core.arguments import is_number
from coursekit.core.errors import InputError
from coursekit.games.mario.state import State


class Outcome(NamedTuple):
    kills: int
    coins: int
    distance: float  # in pixels
    ticks: int
    won: bool
    hits: int

    @classmethod
    def of(cls, end: State) -> "Outcome":
        return cls(end.kills, end.coins, end.x, len(end.buttons), end.won, end.hits)


@dataclass(frozen=True)
class Weights:
    """What each thing is worth."""

    kills: float = 0
    coins: float = 0
    speed: float = 0  # for each pixel a tick, of which 10.9 is flat out
    finish: float = 0
    hits: float = 0  # taken away

    def __post_init__(self) -> None:
        if not all(is_number(weight) and abs(weight) <= 1e6 for weight in vars(self).values()):
            raise InputError("A fitness weight is a number from -1,000,000 to 1,000,000.")


BREEDS = {
    "collector": Weights(coins=10, speed=20, finish=500, hits=50),
    "hunter": Weights(kills=25, speed=20, finish=500, hits=50),
}


def fitness(outcome: Outcome, weights: Weights) -> float:
    """Equation 4.1 of Barreto and Henríquez's thesis."""
    return (
        weights.kills * outcome.kills
        + weights.coins * outcome.coins
        + weights.speed * outcome.distance / outcome.ticks
        + weights.finish * outcome.won
        - weights.hits * outcome.hits
    )
