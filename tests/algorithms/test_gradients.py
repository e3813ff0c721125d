"""Each deep learner's slopes, against finite differences of the loss that it is meant to descend."""

import numpy as np
import pytest
from scipy.stats import norm

from coursekit import InputError
from coursekit.algorithms import PROBES, Board, Brain, Network, dqn, ppo, probed
from coursekit.grading.toys import LOST, WON, blue

pytestmark = pytest.mark.parametrize("seed", range(4))


def numeric_slopes(loss, array, step=1e-5):
    slopes = np.zeros(array.shape)
    for place in np.ndindex(array.shape):
        kept = array[place]
        array[place] = kept + step
        above, array[place] = loss(), kept - step
        slopes[place], array[place] = (above - loss()) / (2 * step), kept
    return slopes


def gradient_of(network, learn):
    """What `learn` hands to the optimiser."""
    handed = []
    network.optimiser.step = handed.append
    learn()
    return handed[0]


def test_a_network_descends_the_mean_of_any_loss(seed):
    rng = np.random.default_rng(seed)
    network, inputs, targets = Network([3, 5, 2], rng), rng.normal(size=(6, 3)), 5 * rng.normal(size=(6, 2))
    gradient = gradient_of(network, lambda: network.learn(inputs, network(inputs) - targets))
    truth = numeric_slopes(lambda: ((network(inputs) - targets) ** 2).sum() / 12, network.parameters, 1e-4)
    assert gradient == pytest.approx(truth, abs=0.01)
    for slopes in (targets[:, 0], targets * np.nan):
        with pytest.raises(InputError):
            network.learn(inputs, slopes)


def test_a_brain_descends_cross_entropy_plus_squared_error(seed):
    inputs, position = np.random.default_rng(seed).normal(size=3).astype("f4"), blue(WON, LOST)
    brain = Brain(Board(lambda at: inputs, lambda at: {"a": 2, "b": 0}, (3, 4)), hidden=[], seed=seed)

    def loss():
        priors, value = brain.evaluate(position)
        return -0.8 * np.log(priors["a"]) - 0.2 * np.log(priors["b"]) + (value + 0.6) ** 2

    gradient = gradient_of(
        brain.network, lambda: brain.study(brain.encode([(position, {"a": 0.8, "b": 0.2}, -0.6)]))
    )
    assert gradient == pytest.approx(numeric_slopes(loss, brain.network.parameters, 1e-3), abs=2e-3)


def test_td_slopes_are_those_of_the_td_loss(seed):
    rng = np.random.default_rng(seed)
    values, actions, targets = rng.normal(size=(5, 3)), rng.integers(3, size=5), rng.normal(size=5)

    def loss():
        return sum((row[a] - y) ** 2 / 2 for row, a, y in zip(values, actions, targets, strict=True))

    assert dqn.td_slopes(values, actions, targets) == pytest.approx(numeric_slopes(loss, values), abs=1e-6)


def test_clipped_weights_give_the_slopes_of_the_papers_objective(seed):
    rng = np.random.default_rng(seed)
    old, gains = rng.normal(size=(30, 2)), rng.normal(size=30)
    means, actions = old + rng.normal(0, 0.1, old.shape), old + rng.normal(0, 0.5, old.shape)

    def loss():
        ratios = (norm.pdf(actions, means, 0.5) / norm.pdf(actions, old, 0.5)).prod(axis=1)
        return -np.minimum(ratios * gains, np.clip(ratios, 0.8, 1.2) * gains).sum()

    weights = ppo.clipped_weights(ppo.chance_ratios(means, old, actions, 0.5), gains, 0.2)
    assert 0 < (weights == 0).sum() < 20
    assert ppo.reinforce(means, actions, weights, 0.5) == pytest.approx(numeric_slopes(loss, means), abs=1e-5)


def test_with_a_lambda_of_1_an_advantage_is_the_return_less_the_value(seed):
    rewards, values = np.random.default_rng(seed).normal(size=(2, 6, 1))
    ahead, ended = np.vstack([values[1:], [[0]]]), np.zeros((6, 1), bool)
    returns = [sum(0.9**k * r for k, r in enumerate(rewards[t:])) for t in range(6)]
    assert ppo.advantages(rewards, values, ahead, ended, 0.9, 1) == pytest.approx(returns - values)


def test_dqn_learns_every_probes_true_values(seed):
    for probe in PROBES:
        for room, values in probed(probe, seed=seed).items():
            assert values == pytest.approx(probe.truth[room], abs=0.15), probe.name
