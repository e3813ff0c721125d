"""Policy gradients for continuous actions. A policy is a bell curve round the outputs of its network.

REINFORCE is from Williams, "Simple statistical gradient-following algorithms for connectionist reinforcement
learning". The rest is from Schulman and others, "High-Dimensional Continuous Control Using Generalized
Advantage Estimation" and "Proximal Policy Optimization Algorithms".
"""

from typing import Any, NamedTuple

import numpy as np

from coursekit.algorithms.network import Network
from coursekit.algorithms.neural import Array
from coursekit.algorithms.worlds import Worlds

STEPS, DISCOUNT, LAMBDA = 128, 0.98, 0.9  # of a round
EPOCHS, BATCH, CLIP = 2, 512, 0.2


class Trip(NamedTuple):
    """What a policy did. Each array has a row for each step, and in that an entry for each game."""

    seen: Array
    actions: Array
    rewards: Array
    reached: Array
    terminal: Any
    ended: Any


def collect(actor: Network, world: Worlds, spread: float, steps: int, rng: np.random.Generator) -> Trip:
    """Play, with noise whose standard deviation is `spread` added to every action."""
    rows = []
    for _ in range(steps):
        means = actor(seen := world.seen)
        actions = means + spread * rng.standard_normal(means.shape, np.float32)
        rows.append((seen, actions, *world.step(actions)))
    return Trip(*map(np.array, zip(*rows, strict=True)))


def reinforce(means: Array, actions: Array, weights: Array, spread: float) -> Any:
    """For each mean, the slope of the loss: minus the weight times the logarithm of the action's chance."""
    return -weights[:, None] * (actions - means) / spread**2


def standardised(weights: Array) -> Any:
    """With their mean as a baseline, and scaled to a standard deviation of 1."""
    return (weights - weights.mean()) / (weights.std() + 1e-8)


def advantages(
    rewards: Array, values: Array, next_values: Array, ended: Any, discount: float, lam: float
) -> Any:
    """Each step's TD error, plus a fading share of the later ones in its episode."""
    errors = rewards + discount * next_values - values
    for t in reversed(range(len(errors) - 1)):
        errors[t] += discount * lam * np.where(ended[t], 0, errors[t + 1])
    return errors


def chance_ratios(means: Array, old_means: Array, actions: Array, spread: float) -> Any:
    """How many times as likely each action is now as when it was taken."""
    return np.exp(((actions - old_means) ** 2 - (actions - means) ** 2).sum(axis=1) / (2 * spread**2))


def clipped_weights(ratios: Array, gains: Array, clip: float) -> Any:
    """The weights with which `reinforce` climbs the clipped objective. They are 0 where that is flat."""
    has_moved_enough = np.where(gains > 0, ratios > 1 + clip, ratios < 1 - clip)
    return np.where(has_moved_enough, 0, ratios * gains)


def ppo_update(
    actor: Network, seen: Array, actions: Array, gains: Array, spread: float, batches: list[Any]
) -> None:
    """One step for each batch, which lists some rows. `gains` are the actions' advantages."""
    old_means = actor(seen)
    for rows in batches:
        means = actor(inputs := seen[rows])
        ratios = chance_ratios(means, old_means[rows], actions[rows], spread)
        actor.learn(
            inputs, reinforce(means, actions[rows], clipped_weights(ratios, gains[rows], CLIP), spread)
        )


def shuffled_batches(count: int, size: int, epochs: int, rng: np.random.Generator) -> list[Any]:
    """Row numbers in batches of about `size`. In each epoch every row comes once."""
    parts = max(1, count // size)
    return [rows for _ in range(epochs) for rows in np.array_split(rng.permutation(count), parts)]


def ppo_round(
    actor: Network,
    critic: Network,
    world: Worlds,
    spread: float,
    rng: np.random.Generator,
    steps: int = STEPS,
) -> None:
    """Play, let the critic judge each action, and then teach both networks."""
    trip = collect(actor, world, spread, steps, rng)
    values, next_values = critic(trip.seen)[..., 0], critic(trip.reached)[..., 0] * ~trip.terminal
    gains = advantages(trip.rewards, values, next_values, trip.ended, DISCOUNT, LAMBDA)
    seen, actions, targets = map(np.concatenate, (trip.seen, trip.actions, values + gains))
    batches = shuffled_batches(len(seen), BATCH, EPOCHS, rng)
    ppo_update(actor, seen, actions, standardised(gains.ravel()), spread, batches)
    for rows in batches:
        critic.learn(inputs := seen[rows], critic(inputs) - targets[rows, None])
