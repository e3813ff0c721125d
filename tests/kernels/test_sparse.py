import numpy as np
import pytest

from coursekit.algorithms.neural import Perceptron
from coursekit.kernels.sparse import OnesMatrix, add_rows


@pytest.mark.parametrize("width", [1, 32, 64, 101, 128])
@pytest.mark.parametrize("add", [add_rows, add_rows.py_func], ids=["compiled", "plain"])
def test_adding_rows_is_a_product(add, width):
    rng = np.random.default_rng(width)
    weights, sums = rng.random(3 + 9 * width, np.float32), rng.random(width, np.float32)
    rows, levels = np.int32([8, 0, 3, 3]), np.float32([1, -1, 0.5, 2])
    expected = sums + levels @ weights[3:].reshape(9, width)[rows]
    add(sums, weights, 3, rows, levels)
    assert sums == pytest.approx(expected, abs=1e-5)


def test_a_matrix_of_ones_gives_the_gradient_that_a_full_one_does():
    rng = np.random.default_rng(0)
    full, targets = np.float32(rng.random((50, 20)) < 0.1), rng.random((50, 1), np.float32)
    starts = np.cumsum([0, *np.count_nonzero(full, axis=1)])
    sparse, network = OnesMatrix(np.int32(full.nonzero()[1]), starts, 20), Perceptron.random((20, 33, 1), rng)
    assert network.gradient(sparse, targets)[1] == pytest.approx(network.gradient(full, targets)[1], abs=1e-6)
