"""The filters, against counting every history, and against each other."""

from collections import Counter
from itertools import product
from math import prod
from random import Random

import pytest

from coursekit.algorithms import bayes, draw, exact_filter, particle_step, shares, total_variation
from coursekit.labs import hunt


def chances(rng):
    weights = [rng.random() for _ in "abc"]
    return {state: weight / sum(weights) for state, weight in zip("abc", weights, strict=True)}


@pytest.mark.parametrize("seed", range(10))
def test_the_exact_filter_is_the_sum_over_every_history(seed):
    rng = Random(seed)
    prior, steps = chances(rng), [({s: chances(rng) for s in "abc"}, chances(rng)) for _ in range(4)]
    ends = Counter()
    for way in product("abc", repeat=5):
        ends[way[-1]] += prior[way[0]] * prod(
            moves[way[t]][way[t + 1]] * fit[way[t + 1]] for t, (moves, fit) in enumerate(steps)
        )
    assert exact_filter(prior, steps)[-1] == pytest.approx({s: ends[s] / ends.total() for s in ends})


def test_the_particle_filter_converges_on_the_exact_one():
    night, rng, errors = hunt.maze("yard"), Random(0), []
    views = [view for view, _ in hunt.stroll(ticks=8, seed=1)]
    steps = [(night.moves(view.me), night.likelihood(view.sounds[0], view.me)) for view in views]
    for count in (100, 1000, 10_000):
        particles = rng.choices(list(night.anywhere()), k=count)
        for moves, fit in steps:
            particles = particle_step(particles, lambda at, rng: draw(moves[at], rng), fit.get, rng)  # noqa: B023
        errors.append(total_variation(shares(particles), exact_filter(night.anywhere(), steps)[-1]))
    assert errors[0] > 2 * errors[1] > 4 * errors[2] and errors[2] < 0.05


def test_impossible_evidence_changes_nothing():
    assert bayes({"a": 1.0}, {"b": 1}) == {"a": 1.0}
    assert particle_step("aab", lambda state, rng: state, lambda state: 0, Random(0)) == [*"aab"]
