import numpy as np
import pytest

from coursekit.algorithms.neural import Adam, Perceptron, fit
from coursekit.kernels.perceptron import forward

SHAPES = [(3, 1), (8, 20, 3), (13, 6, 5, 2)]


@pytest.mark.parametrize("sizes", SHAPES)
def test_the_gradient_matches_finite_differences(sizes):
    rng = np.random.default_rng(0)
    network = Perceptron.random(sizes, rng)
    network.parameters = network.parameters + rng.normal(0, 0.1, len(network.parameters))  # in float64
    inputs, targets = rng.normal(size=(7, sizes[0])), rng.uniform(-1, 1, (7, sizes[-1]))
    gradient = network.gradient(inputs, targets)[1]
    for i, nudge in enumerate(1e-6 * np.eye(len(gradient))):
        up, down = (
            Perceptron(sizes, network.parameters + n).gradient(inputs, targets)[0] for n in (nudge, -nudge)
        )
        assert gradient[i] == pytest.approx((up - down) / 2e-6, abs=1e-6)


@pytest.mark.parametrize("sizes", SHAPES)
def test_the_compiled_pass_matches_the_plain_one(sizes):
    rng = np.random.default_rng(1)
    network = Perceptron.random(sizes, rng)
    network.parameters += rng.normal(0, 0.1, len(network.parameters))
    inputs, units = rng.normal(size=sizes[0]).astype(np.float32), np.zeros(sum(sizes[1:]), np.float32)
    rows, levels = np.zeros(max(sizes), np.int32), np.zeros(max(sizes), np.float32)
    first = forward(np.array(sizes), network.parameters, inputs, units, rows, levels)
    assert units[first:] == pytest.approx(network(inputs), abs=1e-5)


def test_adam_learns_exclusive_or():
    inputs, targets = np.float32([[0, 0], [0, 1], [1, 0], [1, 1]]), np.float32([[-0.8], [0.8], [0.8], [-0.8]])
    network = Perceptron.random((2, 16, 1), np.random.default_rng(0))
    descent = Adam(network.parameters, 0.02)
    for _ in range(400):
        descent.step(network.gradient(inputs, targets)[1])
    assert network(inputs) == pytest.approx(targets, abs=0.02)


def test_fitting_visits_every_example_in_each_epoch_and_learns():
    rng, seen = np.random.default_rng(0), []
    inputs = np.linspace(-1, 1, 200, dtype=np.float32)[:, None]
    network, examples = Perceptron.random((1, 16, 1), rng), (np.arange(200), 0.8 * np.abs(inputs))

    def encode(rows):
        seen.extend(rows)
        return inputs[rows]

    fit(network, examples, rng, rate=0.02, batch_size=32, epochs=30, encode=encode)
    assert np.bincount(seen).tolist() == [30] * 200
    assert network(inputs) == pytest.approx(examples[1], abs=0.1)


def test_a_schedule_scales_the_rate():
    rng = np.random.default_rng(0)
    network, ones = Perceptron.random((1, 1), rng), np.ones((4, 1), np.float32)
    before = network.parameters.copy()
    fit(network, (ones, ones), rng, rate=0.1, batch_size=4, schedule=lambda step, steps: 0.5)
    assert network.parameters - before == pytest.approx(
        [0.05, 0.05], abs=1e-5
    )  # Adam's first step is its rate
