"""The forward pass of `algorithms.neural`, one input at a time, for use inside a search."""

import math
from typing import Any

import numpy as np

from coursekit.kernels.jit import inlined, int64, kernel
from coursekit.kernels.sparse import Floats, Integers, add_rows

ZERO = np.float32(0)


@kernel
def forward(
    sizes: Any, parameters: Floats, inputs: Floats, units: Floats, rows: Integers, levels: Floats
) -> int:
    """Fill `units` with each layer after the inputs, and return where the outputs begin.

    `rows` and `levels` are room to work in, as long as the widest layer.
    """
    count, start, used, layer = len(inputs), 0, 0, inputs[:]
    for i in range(count):
        rows[i], levels[i] = i, inputs[i]
    for size in sizes[1:]:
        following, biases = units[used : used + size], parameters[start + len(layer) * size :]
        for unit in range(size):
            following[unit] = biases[unit]
        add_rows(following, parameters, start, rows[:count], levels)
        start, used, layer = start + (len(layer) + 1) * size, used + size, following
        count = list_positive(layer, rows, levels)
    for i in range(len(layer)):
        layer[i] = math.tanh(layer[i])
    return int(used - len(layer))


@inlined
def list_positive(layer: Floats, rows: Integers, levels: Floats) -> int:
    """Only these units pass anything on. There is no `if`, since the processor would often guess it wrong."""
    count = np.uint64(0)
    for unit in range(len(layer)):
        level = layer[unit]
        rows[count], levels[count] = unit, level
        count += np.uint64(level > ZERO)
    return int64(count)
