"""The network of Márquez's thesis: four sensors in, and steering and wanted speed out."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.algorithms.neural import Array, Perceptron
from coursekit.core.agent import Decision
from coursekit.core.errors import InputError
from coursekit.core.learner import setting
from coursekit.core.record import Record
from coursekit.games.racing import draw
from coursekit.games.racing.agents.behaviours import CREEP
from coursekit.games.racing.agents.imitation import Examples, Imitator, Rounds, decayed, joined
from coursekit.games.racing.game import Racing
from coursekit.games.racing.observation import NEAR_SIGHT, Observation
from coursekit.games.racing.rules import LOCK, TOP_SPEED, WHEELBASE
from coursekit.games.racing.state import Controls

SIZES = (4, 32, 32, 2)
# Each input is shifted and scaled to lie mostly between -1 and 1.
MIDDLES, SPREADS = np.array([0, 0, 0, NEAR_SIGHT / 2]), np.array([1, 0.3, 1, NEAR_SIGHT / 2])

CRUISE, CORNERING = 28.0, 6.0  # the rule of thumb's speed on a straight, and its sideways acceleration
FEED, STRAIGHTEN, RECENTRE = 1.4, 0.3, 0.06  # how hard it steers for the bend, the angle and the offset
STAGE_ROUNDS, GENERATED, REMINDERS = 20, 40_000, 0.15


def inputs(sensors: Any) -> Array:
    """For one reading of the sensors, or for rows of them."""
    return np.asarray((np.asarray(sensors) - MIDDLES) / SPREADS, np.float32)


def targets(controls: Any) -> Array:
    """The outputs that stand for these controls. A tanh is the thesis's sigmoid, already stretched to ±1."""
    return np.asarray(np.asarray(controls) * [1, 2 / TOP_SPEED] - [0, 1], np.float32).clip(-1, 1)


@dataclass(frozen=True)
class NeuralDriver:
    network: Perceptron

    def controls(self, seen: Observation) -> Controls:
        steering, speed = self.network(inputs(seen.sensors)).tolist()
        return steering, max(CREEP, TOP_SPEED * (speed + 1) / 2)

    def __call__(self, seen: Observation) -> Decision:
        return Decision(self.controls(seen), partial(draw.sight, seen, NEAR_SIGHT))


def rule_of_thumb(sensors: Any) -> Any:
    """Sensible controls for rows of readings: go with the bend, straighten up, keep central, slow down."""
    centring, angle, bend, distance = np.asarray(sensors).T
    begun = np.interp(distance, [0, 10, 20, 27], [1, 0.8, 1, 0])
    curvature = FEED * begun * bend / NEAR_SIGHT - STRAIGHTEN * angle - RECENTRE * centring
    # A turn that is all at one end of the sight is packed into less road, so it is tighter.
    tightness = (
        np.abs(bend) / np.interp(distance, [0, 20, 40], [20, 30, 15])
        + 0.04 * np.abs(angle)
        + 0.004 * centring**2
    )
    speed = (CRUISE**-2 + tightness / CORNERING) ** -0.5
    return np.column_stack([np.clip(np.arctan(WHEELBASE * curvature) / LOCK, -1, 1), speed])


def instructor(seen: Observation) -> Controls:
    """A driver who goes by the rule of thumb."""
    steering, speed = rule_of_thumb([seen.sensors])[0].tolist()
    return steering, speed


def generated(count: int, rng: np.random.Generator) -> Examples:
    """The first stage: made-up readings from each sensor's whole range, the small values most often."""
    size = rng.random((count, 3)) ** [1, 3, 2] * [1.3, np.pi, np.pi]
    size[:, 0] = np.minimum(size[:, 0], 1) * (rng.random(count) < 0.6)
    sensors = np.column_stack([size * rng.choice([-1, 1], (count, 3)), rng.uniform(0, NEAR_SIGHT, count)])
    return inputs(sensors), targets(rule_of_thumb(sensors))


def recorded(record: Record, lap: int | None = None) -> Examples:
    """The second stage: what the first car's driver sensed and did, whenever it was driving forward.

    `lap` picks out one lap, counting from 0.
    """
    moments = list(_moments(record, lap))
    if not moments:
        raise InputError("The car never gets going in this race, so there is nothing to learn from it.")
    sensors, controls = zip(*moments, strict=True)
    return inputs(sensors), targets(controls)


def from_files(paths: Iterable[Path]) -> Examples:
    parts = []
    for path in paths:
        record = Record.load(path)
        try:
            parts.append(recorded(record))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    return joined(parts)


def require_race(record: Record) -> None:
    if record.game != Racing.name:
        raise InputError(f"This is a record of {record.game!r:.40}, and not of a race.")


def _moments(record: Record, lap: int | None) -> Iterable[tuple[Sequence[float], Controls]]:
    require_race(record)
    under_way = False  # a standing start says nothing about the speed that a driver likes
    for state, actions in zip(record.states(Racing(record.map)), record.actions, strict=False):
        car = state.cars[0]
        if car.finished:
            return
        under_way = car.speed > CREEP and (under_way or actions[0][1] <= car.speed + 0.5)
        if under_way and lap in (None, car.laps):
            yield state.observe().sensors, actions[0]


@dataclass(frozen=True)
class CloningSettings(Rounds):
    laps: list[Path] | None = setting("Recorded races, or folders of them, to copy.")  # noqa: RUF009


class BehaviourCloning(Imitator):
    """The four-sensor network, from a rule of thumb and then from any recorded laps."""

    names, sizes, Settings = ("neural",), SIZES, CloningSettings
    demonstrations: Examples | None = None

    @property
    def driver(self) -> NeuralDriver:
        return NeuralDriver(self.network)

    def prepare(self, settings: CloningSettings) -> int:
        self.demonstrations = from_files(settings.laps) if settings.laps else None
        usual = STAGE_ROUNDS
        if self.demonstrations:
            digest = hashlib.sha256(self.demonstrations[1].tobytes()).hexdigest()[:16]
            if digest != self.laps:  # new laps get a whole stage of their own
                self.laps, self.laps_from = digest, max(STAGE_ROUNDS, self.rounds)
            usual += self.laps_from
        return usual if settings.rounds is None else settings.rounds

    def examples_and_rate(self, rng: np.random.Generator) -> tuple[Examples, float]:
        if self.demonstrations is None or self.rounds < self.laps_from:
            return generated(GENERATED, rng), decayed(1e-2, self.rounds, 4)
        return with_reminders(self.demonstrations, rng), decayed(3e-3, self.rounds - self.laps_from, 6)


def with_reminders(laps: Examples, rng: np.random.Generator) -> Examples:
    """A player's examples, with a few generated ones for all the places where the player never went."""
    inputs, targets = laps
    chosen = rng.integers(len(inputs), size=GENERATED // 2)
    reminders = generated(round(REMINDERS * len(chosen)), rng)
    return joined([(inputs[chosen], targets[chosen]), reminders])
