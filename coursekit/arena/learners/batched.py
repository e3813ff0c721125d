"""DQN and PPO as learners, on a batch of any game. Their schedules depend only on the steps so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from coursekit.algorithms.dqn import Memory, dqn_round
from coursekit.algorithms.network import Network
from coursekit.algorithms.ppo import ppo_round
from coursekit.arena.envs.setting import Seating
from coursekit.arena.envs.spaces import Choice
from coursekit.arena.learners import networked
from coursekit.arena.learners.networked import NetworkLearner
from coursekit.arena.learners.practice import Practice, seating
from coursekit.arena.players import with_a_word
from coursekit.core import arrays
from coursekit.core.agent import Agent
from coursekit.core.errors import InputError
from coursekit.core.learner import MAX_COUNT, Figures, setting
from coursekit.core.progress import in_notebook

RATE, MIN_SHARE = 1e-3, 0.1


@dataclass(frozen=True)
class Settings(networked.Settings):
    steps: int = setting("Train until it has taken this many in all.", 1_000_000, low=0)


def fading(done: int, half_life: int) -> float:
    """From 1 down to MIN_SHARE, by which time little changes any more."""
    return MIN_SHARE + (1 - MIN_SHARE) * float(0.5 ** (done / half_life))


class BatchLearner(NetworkLearner):
    unit, measures, Settings = "steps", ("score",), Settings
    games_at_once: ClassVar[int]

    @property
    def seating(self) -> Seating:
        return seating(self.spec.game, tuple(self.maps))

    def prepare(self, settings: Any) -> int:
        if in_notebook():  # a batch has kernels of its own
            with_a_word(lambda: self.world(0))
        return super().prepare(settings)

    def world(self, seed: int) -> Practice:
        return Practice(self.spec, self.games_at_once, seed, self.maps)

    def packed_parts(self) -> dict[str, Any]:
        return {name: part.packed() for name, part in self.parts.items() if isinstance(part, Network)}

    def unpack_parts(self, packed: dict[str, Any]) -> None:
        for name, part in self.parts.items():
            if isinstance(part, Network):
                self.parts[name] = Network.unpacked(packed[name], part.sizes[0], part.sizes[-1])


class DQN(BatchLearner):
    """Deep Q-learning, for a game whose actions can be listed."""

    names, called, usual_loop, games_at_once = ("dqn",), "a DQN", dqn_round, 64
    HIDDEN, CAPACITY = (64, 64), 20_000
    EXPLORING, SETTLING = 50_000, 1_000_000  # the half-lives of ε and of the learning rate, in steps

    def new_parts(self, seed: int) -> dict[str, Any]:
        side = self.seating.side
        if not side.choices():
            raise InputError(f"DQN does not suit {self.game}, because its actions are not one list. Try ppo.")
        (inputs,) = side.observation_space.shape
        online = Network([inputs, *self.HIDDEN, len(side.choices())], seed)
        return {"online": online, "target": online.copy(), "memory": Memory.empty(self.CAPACITY, inputs)}

    @property
    def network(self) -> Network:
        """It gives each action's value."""
        online: Network = self.parts["online"]
        return online

    def practise(self, loop: Callable[..., None], parts: dict[str, Any], seed: int) -> tuple[int, Figures]:
        world, epsilon = self.world(seed), fading(self.done, self.EXPLORING)
        parts["online"].rate = RATE * fading(self.done, self.SETTLING)
        loop(parts["online"], parts["target"], parts["memory"], world, epsilon, np.random.default_rng(seed))
        return world.steps, {"score": world.score}

    @property
    def agent(self) -> Agent:
        network = self.network

        def best(seen: Any, action_mask: Any = True) -> Any:
            return np.where(action_mask, network(seen), -np.inf).argmax()

        return self.seating.as_agent(best, 0)

    def packed_parts(self) -> dict[str, Any]:
        memory = self.parts["memory"]
        columns = [arrays.pack(array, "<f4") for array in memory.arrays]
        return super().packed_parts() | {"memory": columns, "remembered": int(memory.count)}

    def unpack_parts(self, packed: dict[str, Any]) -> None:
        super().unpack_parts(packed)
        memory = self.parts["memory"]
        for array, text in zip(memory.arrays, packed["memory"], strict=True):
            array.flat = arrays.unpack(text, "<f4", array.size)
        memory.count, actions = int(packed["remembered"]), memory.arrays[1]
        if not (
            0 <= memory.count <= MAX_COUNT and 0 <= actions.min() <= actions.max() < self.network.sizes[-1]
        ):
            raise ValueError("its memory is impossible")


class PPO(BatchLearner):
    """Proximal policy optimisation, for a game with continuous controls."""

    names, called, usual_loop, games_at_once = ("ppo",), "a PPO", ppo_round, 256
    HIDDEN, SETTLING = (32, 32), 1_500_000  # the half-life of the learning rate and the spread, in steps
    FIRST_SPREAD, LAST_SPREAD = 0.3, 0.1

    def new_parts(self, seed: int) -> dict[str, Any]:
        side, rng = self.seating.side, np.random.default_rng(seed)
        if isinstance(side.action_space, Choice):
            raise InputError(f"This PPO does not suit {self.game}, because its actions are a list. Try dqn.")
        (inputs,), (controls,) = side.observation_space.shape, side.action_space.shape
        return {
            "actor": Network([inputs, *self.HIDDEN, controls], rng),
            "critic": Network([inputs, *self.HIDDEN, 1], rng),
        }

    @property
    def network(self) -> Network:
        """The actor, which gives the mean of each control."""
        actor: Network = self.parts["actor"]
        return actor

    def practise(self, loop: Callable[..., None], parts: dict[str, Any], seed: int) -> tuple[int, Figures]:
        world, youth = self.world(seed), fading(self.done, self.SETTLING)
        parts["actor"].rate = parts["critic"].rate = RATE * youth
        spread = self.LAST_SPREAD + (self.FIRST_SPREAD - self.LAST_SPREAD) * youth
        loop(parts["actor"], parts["critic"], world, spread, np.random.default_rng(seed))
        return world.steps, {"score": world.score}

    @property
    def agent(self) -> Agent:
        return self.seating.as_agent(self.network, 0)
