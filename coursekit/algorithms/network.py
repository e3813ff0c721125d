"""The perceptron as reinforcement learning uses it: outputs of any size, and a loss of the user's choice."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np

from coursekit.algorithms.neural import Adam, Array, Perceptron, flattened, forward, propagate
from coursekit.core import arrays
from coursekit.core.errors import InputError

RATE = 1e-3
QUIET = 0.1  # the last layer starts this much smaller, so that a new network has no strong opinions


class Network:
    """A `Perceptron` with no tanh on its outputs, and its own `Adam`. Call it on one example, or on rows.

    Args:
        sizes: Of the inputs, of each hidden layer and of the outputs.
        rng: A numpy generator or a seed, for the first weights.
        rate: The learning rate, which may be changed at any time.
    """

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator | int = 0, rate: float = RATE) -> None:
        self.perceptron, self.rate = Perceptron.random(sizes, np.random.default_rng(rng)), rate
        self.optimiser = Adam(self.perceptron.parameters, rate)
        list(self.perceptron.layers())[-1][0][:] *= QUIET

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.perceptron.sizes

    @property
    def parameters(self) -> Array:
        """Every weight and bias, in one vector."""
        return self.perceptron.parameters

    @parameters.setter
    def parameters(self, values: Array) -> None:
        self.perceptron.parameters[:] = values  # in place, since the optimiser holds the same vector

    def __call__(self, inputs: Any) -> Array:
        return self._activations(inputs)[-1]

    def _activations(self, inputs: Any) -> list[Array]:
        return forward(list(self.perceptron.layers()), np.asarray(inputs, np.float32), last=np.asarray)

    def learn(self, inputs: Any, slopes: Any) -> None:
        """One step downhill. `slopes` has the slope of each example's loss for each of its outputs."""
        values, slopes = self._activations(inputs), np.asarray(slopes, np.float32)
        if slopes.shape != values[-1].shape or slopes.ndim != 2:
            raise InputError(
                f"`learn` needs a row of slopes for each example, and a column for each output. The outputs "
                f"have the shape {values[-1].shape}, and the slopes {slopes.shape}."
            )
        if not np.isfinite(slopes).all():
            raise InputError("`learn` was given a slope that is infinite or NaN.")
        self.optimiser.rate = self.rate
        self.optimiser.step(
            flattened(propagate(list(self.perceptron.layers()), values, slopes / len(slopes)))
        )

    def copy(self) -> Self:
        return deepcopy(self)

    def packed(self) -> dict[str, Any]:
        """As JSON, with the optimiser's history, so that training carries on exactly."""
        adam = self.optimiser
        history = {"mean": arrays.pack(adam.mean, "<f4"), "square": arrays.pack(adam.square, "<f4")}
        return self.perceptron.packed() | history | {"steps": adam.steps, "rate": float(self.rate)}

    @classmethod
    def unpacked(cls, fields: Mapping[str, Any], inputs: int, outputs: int) -> Self:
        """The opposite of `packed`, or a ValueError."""
        stored = Perceptron.unpacked(fields, inputs, outputs)
        network, count = cls(stored.sizes, rate=float(fields["rate"])), len(stored.parameters)
        network.parameters, adam = stored.parameters, network.optimiser
        adam.mean, adam.square = (arrays.unpack(fields[name], "<f4", count) for name in ("mean", "square"))
        adam.steps = int(fields["steps"])
        if adam.steps < 0 or adam.square.min() < 0 or not 0 <= network.rate <= 1:
            raise ValueError("its optimiser's history is impossible")
        return network

    def __repr__(self) -> str:
        return f"<Network with layers of {', '.join(map(str, self.sizes))}>"


def softmax(logits: Any) -> Array:
    """Chances in proportion to e to the power of each number, along the last axis."""
    powers = np.exp(logits - np.max(logits, axis=-1, keepdims=True))  # the shift prevents overflow
    shares: Array = powers / powers.sum(axis=-1, keepdims=True)
    return shares
