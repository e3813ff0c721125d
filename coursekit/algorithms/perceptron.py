"""A multilayer perceptron, and how it learns: back-propagation and Adam."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


class Perceptron:
    """Hidden units pass on only what is positive (ReLU). Outputs lie between -1 and 1 (tanh).

    All the weights and biases are one vector, `parameters`, which is easy to save, step or mutate.
    """

    def __init__(self, sizes: Sequence[int], parameters: Array) -> None:
        self.sizes, self.parameters = tuple(sizes), parameters
        if len(sizes) < 2 or min(sizes) < 1 or len(parameters) != parameter_count(sizes):
            raise ValueError(f"{len(parameters)} parameters do not fit layers of sizes {self.sizes}.")

    @classmethod
    def random(cls, sizes: Sequence[int], rng: np.random.Generator) -> "Perceptron":
        """Weights that are smaller in wider layers, so that no unit starts out saturated."""
        network = cls(sizes, np.zeros(parameter_count(sizes), np.float32))
        for weights, _ in network.layers():
            weights[:] = rng.normal(0, len(weights) ** -0.5, weights.shape)
        return network

    def layers(self) -> Iterator[tuple[Array, Array]]:
        """Each layer's weights, with a row for each input, and its biases. They are views."""
        start = 0
        for inputs, outputs in pairwise(self.sizes):
            block = self.parameters[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            yield block[:-1], block[-1]
            start += block.size

    def activations(self, inputs: Array) -> list[Array]:
        """Every layer's values, from the inputs to the outputs."""
        values = [inputs]
        *hidden, (last_weights, last_biases) = self.layers()
        for weights, biases in hidden:
            values.append(np.maximum(values[-1] @ weights + biases, 0))
        return [*values, np.tanh(values[-1] @ last_weights + last_biases)]

    def __call__(self, inputs: Array) -> Array:
        return self.activations(inputs)[-1]

    def gradient(self, inputs: Array, targets: Array) -> tuple[float, Array]:
        """The mean squared error on a batch with one example in each row, and its slope."""
        *values, outputs = self.activations(inputs)
        error = outputs - targets
        blame = (2 * error / error.size * (1 - outputs**2)).astype(outputs.dtype)
        slopes: list[Array] = []
        for (weights, _), below in reversed(list(zip(self.layers(), values, strict=True))):
            slopes = [(below.T @ blame).ravel(), blame.sum(axis=0), *slopes]
            if below is not inputs:
                blame = (blame @ weights.T) * (below > 0)
        return float(np.mean(error**2)), np.concatenate(slopes)


def parameter_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


class Adam:
    """Gradient descent that sizes each parameter's step by its own history.

    From Kingma and Ba, "Adam: A Method for Stochastic Optimization".
    """

    MEAN_MEMORY, SQUARE_MEMORY, TINY = 0.9, 0.999, 1e-8

    def __init__(self, parameters: Array, rate: float) -> None:
        self.parameters, self.rate, self.steps = parameters, rate, 0
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)

    def step(self, slope: Array) -> None:
        self.steps += 1
        self.mean += (1 - self.MEAN_MEMORY) * (slope - self.mean)
        self.square += (1 - self.SQUARE_MEMORY) * (slope**2 - self.square)
        mean = self.mean / (1 - self.MEAN_MEMORY**self.steps)  # both averages began at 0
        square = self.square / (1 - self.SQUARE_MEMORY**self.steps)
        self.parameters -= self.rate * mean / (np.sqrt(square) + self.TINY)
