"""A multilayer perceptron, and how it learns: back-propagation and Adam."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from coursekit.core import arrays

Array = NDArray[np.float32]
Layers = list[tuple[Array, Array]]  # each one's weights and biases

MAX_PARAMETERS = 1_000_000  # in a stored network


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

    def packed(self) -> dict[str, Any]:
        """As JSON."""
        return {"sizes": self.sizes, "parameters": arrays.pack(self.parameters, "<f4")}

    @classmethod
    def unpacked(cls, fields: Mapping[str, Any], inputs: int, outputs: int) -> "Perceptron":
        """The opposite of `packed`, or a ValueError if it has other numbers of inputs and outputs."""
        sizes = [int(size) for size in fields["sizes"]]
        if (sizes[0], sizes[-1]) != (inputs, outputs) or parameter_count(sizes) > MAX_PARAMETERS:
            raise ValueError("the network does not fit its task")
        return cls(sizes, arrays.unpack(fields["parameters"], "<f4", parameter_count(sizes)))

    def layers(self) -> Iterator[tuple[Array, Array]]:
        """Each layer's weights, with a row for each input, and its biases. They are views."""
        start = 0
        for inputs, outputs in pairwise(self.sizes):
            block = self.parameters[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            yield block[:-1], block[-1]
            start += block.size

    def activations(self, inputs: Array) -> list[Array]:
        return forward(list(self.layers()), inputs)

    def __call__(self, inputs: Array) -> Array:
        return self.activations(inputs)[-1]

    def gradient(self, inputs: Array, targets: Array) -> tuple[float, Array]:
        """The mean squared error on a batch with one example in each row, and its gradient."""
        values = self.activations(inputs)
        gradients = backward(list(self.layers()), values, targets)
        return float(np.mean((values[-1] - targets) ** 2)), flattened(gradients)


def forward(layers: Layers, inputs: Array, last: Callable[[Array], Array] = np.tanh) -> list[Array]:
    """Every layer's values, from the inputs to the outputs. `last` is the outputs' activation."""
    values = [inputs]
    *hidden, (last_weights, last_biases) = layers
    for weights, biases in hidden:
        values.append(np.maximum(values[-1] @ weights + biases, 0))
    return [*values, last(values[-1] @ last_weights + last_biases)]


def backward(layers: Layers, values: Sequence[Array], targets: Array) -> Layers:
    """Back-propagation: the gradient of the mean squared error, for each layer's weights and biases."""
    outputs = values[-1]
    delta = (2 * (outputs - targets) / outputs.size * (1 - outputs**2)).astype(outputs.dtype)
    return propagate(layers, values, delta)


def propagate(layers: Layers, values: Sequence[Array], delta: Array) -> Layers:
    """The gradient of any loss, given its slope `delta` for the totals of the last layer."""
    gradients = []
    for i in reversed(range(len(layers))):
        gradients.append((values[i].T @ delta, delta.sum(axis=0)))
        if i:
            delta = (delta @ layers[i][0].T) * (values[i] > 0)
    return gradients[::-1]


def descend(layers: Layers, slopes: Layers, rate: float) -> Layers:
    """One step of plain gradient descent. `slopes` is the gradient, in the shape of `layers`."""
    return [(w - rate * dw, b - rate * db) for (w, b), (dw, db) in zip(layers, slopes, strict=True)]


def flattened(layers: Layers) -> Array:
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def parameter_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


class Adam:
    """Gradient descent that sizes each parameter's step by its own history.

    From Kingma and Ba, "Adam: A Method for Stochastic Optimization".
    """

    BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # the betas say how slowly each running average forgets

    def __init__(self, parameters: Array, rate: float) -> None:
        self.parameters, self.rate, self.steps = parameters, rate, 0
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)

    def step(self, gradient: Array) -> None:
        self.steps += 1
        self.mean += (1 - self.BETA1) * (gradient - self.mean)
        self.square += (1 - self.BETA2) * (gradient**2 - self.square)
        mean = self.mean / (1 - self.BETA1**self.steps)  # both averages began at 0
        square = self.square / (1 - self.BETA2**self.steps)
        self.parameters -= self.rate * mean / (np.sqrt(square) + self.EPSILON)


def fit(
    network: Perceptron,
    examples: tuple[Any, Array],
    rng: np.random.Generator,
    *,
    rate: float,
    batch_size: int,
    epochs: int = 1,
    schedule: Callable[[int, int], float] = lambda step, steps: 1,
    encode: Callable[[Any], Array] = lambda rows: rows,
) -> float:
    """Minibatch gradient descent with Adam, on (inputs, targets). Gives the mean squared error on the way.

    `schedule` scales the rate at each step. `encode` turns a batch of compact inputs into the network's.
    """
    inputs, targets = examples
    order = np.concatenate([rng.permutation(len(targets)) for _ in range(epochs)])
    batches = np.array_split(order, math.ceil(len(order) / batch_size))
    optimiser, errors = Adam(network.parameters, rate), []
    with threadpool_limits(1):  # threads would add up in an order of their own
        for step, batch in enumerate(batches):
            error, gradient = network.gradient(encode(inputs[batch]), targets[batch])
            optimiser.rate = rate * schedule(step, len(batches))
            optimiser.step(gradient)
            errors.append(error)
    return float(np.mean(errors))
