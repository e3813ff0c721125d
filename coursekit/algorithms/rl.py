"""Reinforcement learning: returns, and Q-learning with a table or with a weighted sum of features.

Q-learning is from Watkins and Dayan, "Q-learning". The λ-return is from Sutton, "Learning to Predict by the
Methods of Temporal Differences". SARSA is from Rummery and Niranjan, "On-line Q-learning using connectionist
systems".
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import Any, Protocol, TypeVar

Action = TypeVar("Action", bound=Hashable)
Step = tuple[Any, Any, float, Any, Sequence[Any]]  # state, action, reward, next state, next actions
Table = dict[tuple[Any, Any], float]  # Q[state, action]. A pair that is missing is worth 0
Features = Mapping[Any, float]  # by name. One that is missing is 0, and so is a missing weight
Weights = dict[Hashable, float]

RATE, LINEAR_RATE = 0.5, 0.05  # learning rates, for a table and for weights
DISCOUNT, EXPLORATION = 0.9, 0.1  # gamma and epsilon


class World(Protocol):
    """Whatever the learner acts on, any opponent included. An episode is over when no action is left."""

    def reset(self) -> tuple[Any, Sequence[Any]]:
        """The first state of a new episode, and its actions."""

    def step(self, action: Any) -> tuple[float, Any, Sequence[Any]]:
        """The reward, the next state and its actions."""


def discounted_returns(rewards: Sequence[float], discount: float) -> list[float]:
    """For each step, its reward plus the discounted return of the next."""
    later, result = 0.0, []
    for reward in reversed(rewards):
        later = reward + discount * later
        result.append(later)
    return result[::-1]


def lambda_returns(
    guesses: Sequence[float], movers: Sequence[int], winner: int, lambda_: float
) -> list[float]:
    """For each position of a two-player game, a blend of the mover's guess and what came after.

    Each is for that position's mover. With a λ of 0 the guesses stand, and with 1 only the result counts.
    """
    later, later_mover, targets = 1.0, winner, []
    for guess, mover in zip(reversed(guesses), reversed(movers), strict=True):
        outcome = later if mover == later_mover else -later
        later, later_mover = (1 - lambda_) * guess + lambda_ * outcome, mover
        targets.append(later)
    return targets[::-1]


def q_update(Q: Table, step: Step, rate: float = RATE, discount: float = DISCOUNT) -> None:
    """Move Q[state, action] toward the reward plus the best that is expected afterwards."""
    state, action, reward, next_state, next_actions = step
    future = max((Q.get((next_state, a), 0.0) for a in next_actions), default=0.0)
    old = Q.get((state, action), 0.0)
    Q[state, action] = old + rate * (reward + discount * future - old)


def sarsa_update(
    Q: Table, step: tuple[Any, Any, float, Any, Any], rate: float = RATE, discount: float = DISCOUNT
) -> None:
    """Like `q_update`, but the step ends with the action that is really taken next, or None at the end."""
    q_update(Q, (*step[:4], () if step[4] is None else (step[4],)), rate, discount)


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


def experience_replay(episodes: Sequence[Sequence[Step]], passes: int = 20, rate: float = 0.1) -> Table:
    """A table that is learnt from recorded steps alone. They need not make whole episodes."""
    Q: Table = {}
    for _ in range(passes):
        for steps in episodes:
            for step in reversed(steps):
                q_update(Q, step, rate)
    return Q


def linear_value(weights: Mapping[Any, float], features: Features) -> float:
    return sum(weights.get(name, 0.0) * amount for name, amount in features.items())


def linear_update(weights: Weights, features: Features, target: float, rate: float = LINEAR_RATE) -> None:
    """Share the error among the weights, in proportion to their features."""
    error = target - linear_value(weights, features)
    for name, amount in features.items():
        weights[name] = weights.get(name, 0.0) + rate * error * amount


def linear_episode(
    world: World,
    weights: Weights,
    describe: Callable[[Any], Mapping[Any, Features]],
    rng: Random,
    epsilon: float = EXPLORATION,
    rate: float = LINEAR_RATE,
    update: Callable[[Weights, Features, float, float], None] = linear_update,
) -> float:
    """Learn from one episode, and return its last reward. `describe` gives each action's features."""
    reward, (state, actions) = 0.0, world.reset()
    options = describe(state) if actions else {}
    while options:
        action = epsilon_greedy({a: linear_value(weights, f) for a, f in options.items()}, epsilon, rng)
        reward, state, actions = world.step(action)
        chosen, options = options[action], describe(state) if actions else {}
        future = max((linear_value(weights, f) for f in options.values()), default=0.0)
        update(weights, chosen, reward + DISCOUNT * future, rate)
    return reward
