"""Q-learning with a table, from Watkins and Dayan, "Q-learning". It knows no game."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, Protocol, TypeVar

Action = TypeVar("Action", bound=Hashable)
Table = dict[tuple[Any, Any], float]  # Q[state, action]. A pair that is missing is worth 0
Step = tuple[Any, Any, float, Any, Sequence[Any]]  # state, action, reward, next state, next actions

RATE, DISCOUNT, EXPLORATION = 0.5, 0.9, 0.1


class World(Protocol):
    """Whatever the learner acts on, any opponent included. An episode is over when no action is left."""

    def reset(self) -> tuple[Any, Sequence[Any]]:
        """The first state of a new episode, and its actions."""

    def step(self, action: Any) -> tuple[float, Any, Sequence[Any]]:
        """The reward, the next state and its actions."""


def q_update(Q: Table, step: Step, rate: float = RATE, discount: float = DISCOUNT) -> None:
    """Move Q[state, action] toward the reward plus the best that is expected afterwards."""
    state, action, reward, next_state, next_actions = step
    future = max((Q.get((next_state, a), 0.0) for a in next_actions), default=0.0)
    old = Q.get((state, action), 0.0)
    Q[state, action] = old + rate * (reward + discount * future - old)


def epsilon_greedy(values: Mapping[Action, float], epsilon: float, rng: Random) -> Action:
    """Any action with chance `epsilon`, and otherwise one of the best."""
    if rng.random() < epsilon:
        return rng.choice(list(values))
    best = max(values.values())
    return rng.choice([action for action, value in values.items() if value == best])


def run_episode(
    world: World, Q: Table, rng: Random, epsilon: float = EXPLORATION, rate: float = RATE
) -> list[Step]:
    """Play one episode, learning after every step. Returns the steps."""
    steps: list[Step] = []
    state, actions = world.reset()
    while actions:
        action = epsilon_greedy({a: Q.get((state, a), 0.0) for a in actions}, epsilon, rng)
        reward, next_state, next_actions = world.step(action)
        steps.append((state, action, reward, next_state, next_actions))
        q_update(Q, steps[-1], rate)
        state, actions = next_state, next_actions
    return steps


def replay(Q: Table, steps: Sequence[Step], rate: float = RATE) -> None:
    """Learn from an episode last step first, so that its result reaches all the way to its start."""
    for step in reversed(steps):
        q_update(Q, step, rate)
