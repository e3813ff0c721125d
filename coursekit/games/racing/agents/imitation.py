"""What the two networks that learn to drive have in common: each round fits one to some examples.

A round depends only on the network, the seed and its own number. So a run that is stopped and resumed
ends up where an unbroken one would.
"""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from coursekit.algorithms.neural import Array, Perceptron, fit
from coursekit.core import learner
from coursekit.core.agent import Agent, PerGame
from coursekit.core.chance import derive_seed
from coursekit.core.learner import MAX_COUNT, Figures, Learner, setting, uninterrupted
from coursekit.games.racing.agents.state_machine import piloting
from coursekit.games.racing.game import Racing

BATCH, EPOCHS, WARM_UP_STEPS = 128, 2, 20

Examples = tuple[Array, Array]  # inputs and targets, with a row for each example


@dataclass(frozen=True)
class Rounds(learner.Settings):
    rounds: int | None = setting("Train until it has had this many in all.", low=0)


@dataclass(repr=False, eq=False)
class Imitator(Learner):
    """A network that is fitted, a round at a time, to examples of what to do."""

    game, kind = Racing.name, "racing driver"
    unit, measures = "rounds", ("error",)
    field_types: ClassVar = {"rounds": int, "laps": str, "laps_from": int, "sizes": list, "parameters": str}
    sizes: ClassVar[tuple[int, ...]]

    network: Perceptron
    rounds: int = 0
    laps: str = ""  # a digest of the recorded laps that it studied last
    laps_from: int = 0  # and the round in which it began on them

    @property
    @abstractmethod
    def driver(self) -> Agent:
        """The bare network as an agent."""

    @abstractmethod
    def examples_and_rate(self, rng: np.random.Generator) -> tuple[Examples, float]:
        """What to study in the next round, and the learning rate."""

    @classmethod
    def new(cls, name: str, settings: Rounds) -> Self:
        return cls(Perceptron.random(cls.sizes, np.random.default_rng(derive_seed(settings.seed, "network"))))

    @property
    def done(self) -> int:
        return self.rounds

    @property
    def agent(self) -> PerGame:
        """The network under the state machine, which takes over to overtake and to recover."""
        return piloting(self.driver)

    def round(self, settings: Rounds, left: int, jobs: int) -> Figures:
        rng = np.random.default_rng(derive_seed(settings.seed, "round", self.rounds))
        return {"error": self.study(rng)}

    def study(self, rng: np.random.Generator) -> float:
        """One round's learning. Gives the error."""
        examples, rate = self.examples_and_rate(rng)
        with uninterrupted():
            error = fit(
                self.network, examples, rng, rate=rate, batch_size=BATCH, epochs=EPOCHS, schedule=ramp
            )
            self.rounds += 1
        return error

    def report(self) -> dict[str, Any]:
        return {"learner": self.name, "trained": self.rounds}

    def stored(self) -> dict[str, Any]:
        progress = {"rounds": self.rounds, "laps": self.laps, "laps_from": self.laps_from}
        return {"learner": self.name} | progress | self.network.packed()

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        if not 0 <= fields["laps_from"] <= MAX_COUNT:
            raise ValueError("the number of rounds is impossible")
        network = Perceptron.unpacked(fields, cls.sizes[0], cls.sizes[-1])
        return cls(network, fields["rounds"], fields["laps"], fields["laps_from"])


def ramp(step: int, steps: int) -> float:
    """Within a round, the rate rises quickly and then falls to nothing."""
    return min((step + 1) / WARM_UP_STEPS, 1 - step / steps)


def decayed(rate: float, rounds: int, halving_rounds: int) -> float:
    return rate / (1 + (rounds / halving_rounds) ** 2)


def joined(parts: Iterable[Examples]) -> Examples:
    all_inputs, all_targets = zip(*parts, strict=True)
    return np.vstack(all_inputs), np.vstack(all_targets)
