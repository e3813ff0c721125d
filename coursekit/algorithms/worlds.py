"""Many games that step together, as the deep learners see them, and tiny ones that each test one thing.

Probe worlds are an idea of Andy Jones's, in "Debugging RL, Without the Agonizing Pain".
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from coursekit.algorithms.neural import Array

PROBE_DISCOUNT = 0.5  # the probes' true values are for this


class Stepped(NamedTuple):
    """What one action did in each game."""

    rewards: Array
    reached: Array  # the observation that it led to, even if the game then began again
    terminal: Any  # whether nothing more could be earned from there
    ended: Any  # whether the episode stopped, for that reason or because time ran out


class Worlds(Protocol):
    """`seen` has a row for each game. A game that ends begins again at once."""

    seen: Array

    def step(self, actions: Any) -> Stepped: ...


@dataclass(frozen=True)
class Probe:
    """A world with two rooms and two actions. An observation is a 1 for the room, and a 0 for the other.

    Attributes:
        name: What it tests.
        rule: From a room and an action to a reward and the next room, or None for the end.
        starts: The rooms in which a game may begin.
        truth: The true values of the two actions, in each room that can be reached.
        limit: The time limit, in steps.
    """

    name: str
    rule: Callable[[int, int], tuple[float, int | None]]
    starts: tuple[int, ...]
    truth: dict[int, tuple[float, float]]
    limit: int = 100

    def world(self, rng: np.random.Generator, size: int = 8) -> "ProbeWorld":
        return ProbeWorld(self, rng, size)

    def values(self, network: Callable[[Array], Array]) -> dict[int, list[float]]:
        """What a network says, in the form of `truth`."""
        return {room: network(ROOMS[room]).tolist() for room in self.truth}


ROOMS = np.eye(2, dtype=np.float32)


class ProbeWorld:
    def __init__(self, probe: Probe, rng: np.random.Generator, size: int) -> None:
        self._probe, self._rng, self._ages = probe, rng, np.zeros(size, int)
        self.seen: Array = ROOMS[rng.choice(probe.starts, size)]

    def step(self, actions: Any) -> Stepped:
        rooms = self.seen.argmax(axis=1).tolist()
        rewards, nexts = zip(*map(self._probe.rule, rooms, np.asarray(actions).tolist()), strict=True)
        terminal = np.array([then is None for then in nexts])
        reached = ROOMS[[room if then is None else then for room, then in zip(rooms, nexts, strict=True)]]
        ended = terminal | (self._ages + 1 >= self._probe.limit)
        self._ages = np.where(ended, 0, self._ages + 1)
        self.seen = np.where(ended[:, None], ROOMS[self._rng.choice(self._probe.starts, len(rooms))], reached)
        return Stepped(np.array(rewards, np.float32), reached, terminal, ended)


PROBES = (
    Probe("one reward", lambda room, action: (1, None), (0,), {0: (1, 1)}),
    Probe("two rooms", lambda room, action: (2 * room - 1, None), (0, 1), {0: (-1, -1), 1: (1, 1)}),
    Probe("two actions", lambda room, action: (2 * action - 1, None), (0,), {0: (-1, 1)}),
    Probe(
        "late reward",
        lambda room, action: (2 * action, None) if room else (0, 1),
        (0,),
        {0: (1, 1), 1: (0, 2)},
    ),
    Probe("time limit", lambda room, action: (room, 1), (0,), {0: (1, 1), 1: (2, 2)}, limit=2),
)
