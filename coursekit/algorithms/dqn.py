"""Deep Q-learning, with a replay memory and a target network.

From Mnih and others, "Human-level control through deep reinforcement learning". The target follows a little
at every step, as in Lillicrap and others, "Continuous control with deep reinforcement learning".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from coursekit.algorithms.network import Network
from coursekit.algorithms.neural import Array
from coursekit.algorithms.worlds import PROBE_DISCOUNT, Probe, Worlds

STEPS, DISCOUNT = 500, 0.97  # of a round
BATCH, SHARE = 256, 0.02  # the steps in one update, and how far the target then follows


@dataclass(eq=False)
class Memory:
    """A ring buffer. `count` is how many steps have ever been stored, so it may pass the capacity."""

    arrays: list[Any]  # observations, actions, rewards, the observations reached, and whether terminal
    count: int = 0

    @classmethod
    def empty(cls, capacity: int, inputs: int) -> Self:
        rows, column = (capacity, inputs), (capacity,)
        forms = zip((rows, column, column, rows, column), ("f4", "i8", "f4", "f4", "?"), strict=True)
        return cls([np.zeros(shape, kind) for shape, kind in forms])

    @property
    def capacity(self) -> int:
        return len(self.arrays[0])


def explore(values: Array, epsilon: float, rng: np.random.Generator) -> Any:
    """For each row of values, any action with chance `epsilon`, and otherwise the best."""
    games, actions = values.shape
    return np.where(rng.random(games) < epsilon, rng.integers(actions, size=games), values.argmax(axis=1))


def store(memory: Memory, steps: Sequence[Any]) -> None:
    """Write new rows over the oldest. `steps` has an array for each of the memory's."""
    places = (memory.count + np.arange(len(steps[0]))) % memory.capacity
    for array, rows in zip(memory.arrays, steps, strict=True):
        array[places] = rows
    memory.count += len(places)


def recall(memory: Memory, size: int, rng: np.random.Generator) -> list[Any]:
    """So many of the stored steps, at random."""
    places = rng.integers(min(memory.count, memory.capacity), size=size)
    return [array[places] for array in memory.arrays]


def td_targets(rewards: Array, next_values: Array, terminal: Any, discount: float) -> Any:
    return rewards + discount * np.where(terminal, 0, next_values.max(axis=1))


def td_slopes(values: Array, actions: Any, targets: Array) -> Array:
    """The slope of half the squared TD error. Only the action that was taken has one."""
    rows, slopes = np.arange(len(values)), np.zeros_like(values)
    slopes[rows, actions] = values[rows, actions] - targets
    return slopes


def follow(target: Network, online: Network, share: float) -> None:
    """Move the target network a share of the way to the online one."""
    target.parameters += share * (online.parameters - target.parameters)


def dqn_round(
    online: Network,
    target: Network,
    memory: Memory,
    world: Worlds,
    epsilon: float,
    rng: np.random.Generator,
    steps: int = STEPS,
    discount: float = DISCOUNT,
) -> None:
    """Step every game, remember that, and learn from one batch of memories, so many times."""
    for _ in range(steps):
        actions = explore(online(seen := world.seen), epsilon, rng)
        rewards, reached, terminal, _ = world.step(actions)
        store(memory, (seen, actions, rewards, reached, terminal))
        seen, actions, rewards, reached, terminal = recall(memory, BATCH, rng)
        targets = td_targets(rewards, target(reached), terminal, discount)
        online.learn(seen, td_slopes(online(seen), actions, targets))
        follow(target, online, SHARE)


def probed(probe: Probe, loop: Callable[..., None] = dqn_round, seed: int = 0) -> dict[int, list[float]]:
    """The values that a small network has learnt in a probe world, after one round of `loop`."""
    rng = np.random.default_rng(seed)
    online = Network([2, 16, 2], rng, rate=0.01)
    loop(online, online.copy(), Memory.empty(500, 2), probe.world(rng), 0.5, rng, 300, PROBE_DISCOUNT)
    return probe.values(online)
