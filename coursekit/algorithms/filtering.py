"""Following a hidden state from noisy readings: Bayes' rule, the exact filter and the particle filter.

The particle filter is from Gordon, Salmond and Smith, "Novel approach to nonlinear/non-Gaussian Bayesian
state estimation".
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

State = Any
Chances = Mapping[State, float]  # what is missing has no chance
Belief = dict[State, float]


def bayes(belief: Chances, likelihood: Chances) -> Belief:
    """The belief after a reading, whose chance in each state is `likelihood`.

    A reading that the belief calls impossible leaves it as it was.
    """
    weights = {state: p * likelihood.get(state, 0) for state, p in belief.items()}
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items() if weight} if total else dict(belief)


def elapse(belief: Chances, moves: Mapping[State, Chances]) -> Belief:
    """The belief one step later. `moves[a][b]` is the chance of going from a to b."""
    later: Belief = defaultdict(float)
    for state, p in belief.items():
        for then, chance in moves[state].items():
            later[then] += p * chance
    return dict(later)


def exact_filter(belief: Chances, steps: Sequence[tuple[Mapping[State, Chances], Chances]]) -> list[Belief]:
    """The forward algorithm: the belief after each step, which is some `moves` and then a `likelihood`."""
    beliefs = []
    for moves, likelihood in steps:
        beliefs.append(belief := bayes(elapse(belief, moves), likelihood))
    return beliefs


def draw(chances: Chances, rng: Random) -> State:
    return rng.choices(list(chances), list(chances.values()))[0]


def resample(particles: Sequence[State], weights: Sequence[float], rng: Random) -> list[State]:
    """As many again, each drawn in proportion to its weight. If none has any, all are kept."""
    return rng.choices(particles, weights, k=len(particles)) if any(weights) else list(particles)


def particle_step(
    particles: Sequence[State],
    move: Callable[[State, Random], State],
    weigh: Callable[[State], float],
    rng: Random,
) -> list[State]:
    """Move each particle by chance, weigh it by the reading's likelihood, and resample."""
    moved = [move(particle, rng) for particle in particles]
    return resample(moved, [weigh(particle) for particle in moved], rng)


def shares(particles: Sequence[State]) -> Belief:
    """The belief that the particles stand for."""
    return {state: count / len(particles) for state, count in Counter(particles).items()}


def total_variation(a: Chances, b: Chances) -> float:
    """The share of one belief that must be moved to make the other: 0 if they are equal, and at most 1."""
    return sum(abs(a.get(state, 0) - b.get(state, 0)) for state in {**a, **b}) / 2
