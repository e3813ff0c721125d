"""How the champion learns: from an expert by DAgger (Ross, Gordon and Bagnell), and then by practice."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from threadpoolctl import threadpool_limits

from coursekit.algorithms.neural import Perceptron
from coursekit.core.learner import uninterrupted
from coursekit.games.racing.agents import champion, expert
from coursekit.games.racing.agents.champion import Champion
from coursekit.games.racing.agents.fleet import LOST, MOMENTS, Fleet, drive, new_tracks
from coursekit.games.racing.agents.imitation import Examples, Imitator, Rounds, decayed, joined, ramp
from coursekit.games.racing.agents.practice import practise

TAUGHT_ROUNDS, PRACTICE_ROUNDS, TRACKS = 40, 30, 32  # each round has new tracks
EVERY, JOLT = 2, (0.1, 0.05)  # moments between examples, and the noise in each turn and push
STEPS = 100  # of gradient descent, in a round of practice


@dataclass(repr=False, eq=False)
class DAgger(Imitator):
    """The champion's network. It drives, and first an expert and then the stopwatch says what to change."""

    names, sizes, Settings = ("champion",), champion.SIZES, Rounds
    field_types: ClassVar = Imitator.field_types | {"practised": object}  # which the first files lack

    practised: int = 0  # how many of its rounds were practice

    @property
    def driver(self) -> Champion:
        return Champion(self.network, practised=self.practised > 0)

    def prepare(self, settings: Rounds) -> int:
        return TAUGHT_ROUNDS + PRACTICE_ROUNDS if settings.rounds is None else settings.rounds

    def examples_and_rate(self, rng: np.random.Generator) -> tuple[Examples, float]:
        fleet = Fleet(new_tracks(TRACKS, rng), rng)
        return corrections(self.network, fleet, rng), decayed(1.5e-3, self.rounds, 20)

    def study(self, rng: np.random.Generator) -> float:
        with threadpool_limits(1):  # threads would add up in an order of their own
            return super().study(rng) if self.rounds < TAUGHT_ROUNDS else self._practise(rng)

    def _practise(self, rng: np.random.Generator) -> float:
        """It works on a copy, since a round is long and may be stopped."""
        network = Perceptron(self.network.sizes, self.network.parameters.copy())
        rates = [decayed(4e-4, self.practised, 10) * ramp(step, STEPS) for step in range(STEPS)]
        error = practise(network, new_tracks(TRACKS, rng), rates, rng)
        with uninterrupted():
            self.network, self.rounds, self.practised = network, self.rounds + 1, self.practised + 1
        return error

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"practised": self.practised}

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        learner = super().restored(fields)
        learner.practised = 0 if fields["practised"] is None else fields["practised"]
        if not (isinstance(learner.practised, int) and 0 <= learner.practised <= learner.rounds):
            raise ValueError("the number of rounds is impossible")
        return learner


def corrections(network: Perceptron, fleet: Fleet, rng: np.random.Generator) -> Examples:
    """What the network sees, and the expert's answers. It is jolted, so that it learns to recover too."""
    parts = []
    for moment in range(MOMENTS):
        view = fleet.view(fleet.cars[None])
        if moment % EVERY == 0 and (kept := view.strays < LOST).any():
            parts.append(_labelled(view.inputs[kept], view.roads[kept], fleet.cars["speed"][kept]))
        answers = champion.answers(network, view.inputs)
        drive(fleet.cars, answers + rng.normal(0, JOLT, answers.shape), view.limits)
    return joined(parts)


def _labelled(inputs: Any, roads: Any, speeds: Any) -> Examples:
    curvatures, wanted = expert.advice(roads, speeds).T
    turns, pushes = curvatures / champion.full_turn(speeds), (wanted - speeds) / champion.SPEED_RANGE
    return champion.both_ways(inputs, np.column_stack([turns.clip(-0.9, 0.9), pushes.clip(-0.9, 0.5)]))
