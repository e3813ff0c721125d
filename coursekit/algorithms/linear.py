"""Q-learning in which a value is a weighted sum of features, so that one lesson applies to many states."""

from collections.abc import Callable, Hashable, Mapping
from random import Random
from typing import Any

from coursekit.algorithms.qlearning import DISCOUNT, EXPLORATION, World, epsilon_greedy

Features = Mapping[Any, float]  # by name. One that is missing is 0, and so is a missing weight
Weights = dict[Hashable, float]

RATE = 0.05


def estimate(weights: Mapping[Any, float], features: Features) -> float:
    return sum(weights.get(name, 0.0) * amount for name, amount in features.items())


def linear_update(weights: Weights, features: Features, target: float, rate: float = RATE) -> None:
    """Share the error among the weights, in proportion to their features."""
    error = target - estimate(weights, features)
    for name, amount in features.items():
        weights[name] = weights.get(name, 0.0) + rate * error * amount


def linear_episode(
    world: World,
    weights: Weights,
    describe: Callable[[Any], Mapping[Any, Features]],
    rng: Random,
    epsilon: float = EXPLORATION,
    rate: float = RATE,
    update: Callable[[Weights, Features, float, float], None] = linear_update,
) -> float:
    """Learn from one episode, and return its last reward. `describe` gives each action's features."""
    reward, (state, actions) = 0.0, world.reset()
    options = describe(state) if actions else {}
    while options:
        action = epsilon_greedy({a: estimate(weights, f) for a, f in options.items()}, epsilon, rng)
        reward, state, actions = world.step(action)
        chosen, options = options[action], describe(state) if actions else {}
        future = max((estimate(weights, f) for f in options.values()), default=0.0)
        update(weights, chosen, reward + DISCOUNT * future, rate)
    return reward
