"""Small worlds in disguise, for challenges in which a network must be trained within a check."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from coursekit.algorithms.network import Network
from coursekit.algorithms.neural import parameter_count
from coursekit.algorithms.worlds import Stepped
from coursekit.grading.exercise import Function, Mistake, Wrong, malformed

TEST_GAMES = 1000
OVERSPENT = "It called `step` when `world.left` was 0."
OVER_BUDGET = {OVERSPENT: Mistake("goes over the budget", "Take at most `world.left` more steps, in all.")}


class Machine(ABC):
    """Games that all last `length` steps. `seen` is their state, mixed up in a way that the seed decides."""

    size: ClassVar[int]
    length: ClassVar[int]
    budget: ClassVar[int]  # calls of `step`
    inputs: ClassVar[int]
    outputs: ClassVar[int]

    def __init__(self, seed: int, is_test: bool = False) -> None:
        self._secrets = np.random.default_rng(seed)
        self._mixer = np.linalg.qr(self._secrets.normal(size=(self.inputs, self.inputs)))[0]
        self._rng, self._count = np.random.default_rng([seed, is_test]), TEST_GAMES if is_test else self.size
        self.left, self._age, self._state = self.budget, 0, self._deal()
        self.seen = self._shown(self._state)

    @abstractmethod
    def _deal(self) -> Any:
        """A row of `inputs` numbers for each new game."""

    @abstractmethod
    def _move(self, actions: Any) -> Any:
        """Change `_state`, and give the rewards."""

    def _shown(self, state: Any) -> Any:
        return (state @ self._mixer).astype(np.float32)

    def step(self, actions: Any) -> Stepped:
        if self.left <= 0:
            raise Wrong(OVERSPENT)
        self.left, self._age = self.left - 1, (self._age + 1) % self.length
        rewards, ended = self._move(np.asarray(actions)), np.full(self._count, not self._age)
        reached = self._shown(self._state)
        if not self._age:
            self._state = self._deal()
        self.seen = self._shown(self._state)
        return Stepped(rewards.astype(np.float32), reached, ended, ended)

    def returns(self, policy: Callable[[Any], Any]) -> Any:
        """The total reward of one episode of each game."""
        return sum(self.step(policy(self.seen)).rewards for _ in range(self.length))

    @classmethod
    def driver(cls, train: Function) -> Function:
        """For an answer that takes `(world, rng)`, and returns a `Network`."""

        def ask(seed: int) -> Any:
            network = train(cls(seed), np.random.default_rng(seed))
            if not isinstance(network, Network):
                return None if network is None else f"{network!r:.80}"
            return {"sizes": network.sizes, "parameters": network.parameters}

        return ask

    @classmethod
    def received(cls, said: Any) -> Network:
        """The network that the driver sent back."""
        if not isinstance(said, dict):
            raise malformed(said, "a `Network`")
        sizes = said["sizes"]
        if (sizes[0], sizes[-1]) != (cls.inputs, cls.outputs) or parameter_count(sizes) != len(
            said["parameters"]
        ):
            raise Wrong(
                f"Its layers are {list(sizes)}, but it needs {cls.inputs} inputs and {cls.outputs} outputs."
            )
        network = Network(sizes)
        network.parameters = said["parameters"]
        return network
