"""The network's value of a position, worked out from that of the last position that it was shown.

Nearly all the weights are in the first layer, and positions in a search are much alike. So the first layer's
sums are kept, and only the inputs that have changed are added or taken away. This is from Yu Nasu's
"Efficiently Updatable Neural-Network-based Evaluation Functions for Computer Shogi".
"""

import math
from functools import cache
from typing import Any

import numpy as np

from coursekit.algorithms.neural import Array, Perceptron
from coursekit.games.football.agents.bitboards import (
    FREE,
    MAX_BANDS,
    SETS,
    Board,
    blank_board,
)
from coursekit.games.football.agents.inputs import AWAY, BALL, DRAWN, HORIZON, INPUTS_PER_POINT, LEFT
from coursekit.games.football.rules import BLUE, COUNT, MAX_POINTS, OPPOSITE, ORANGE
from coursekit.games.football.state import Pitch
from coursekit.kernels.jit import inlined, int64, kernel
from coursekit.kernels.perceptron import list_positive
from coursekit.kernels.sparse import add_rows, aligned

MAX_UNITS, MAX_CHANGES = 1024, INPUTS_PER_POINT * MAX_POINTS
FIRST_SET = FREE + OPPOSITE  # the sets before this hold the same segments, by their other ends
DE_BRUIJN = 0x03F79D71B4CB0A89  # times each power of two, its top six bits are different
ON, OFF = np.float32(1), np.float32(-1)

EVALUATOR = np.dtype(
    [
        ("sums", np.float32, (2, MAX_UNITS)),  # the first layer, for each player
        ("units", np.float32, MAX_UNITS),  # the later ones
        ("seen", np.int64, (2, MAX_BANDS, SETS)),  # the sets that those sums are of
        ("layers", np.int64),
        ("sizes", np.int64, MAX_UNITS + 1),
        ("input", np.int16, (2, MAX_BANDS, SETS, 64)),  # what each bit stands for, to each player
        ("rows", np.int32, MAX_CHANGES),  # the weights to add next, and how much of each
        ("levels", np.float32, MAX_CHANGES),
    ]
)
Evaluator = Any
Weights = Any


def new_evaluator(pitch: Pitch, network: Perceptron) -> tuple[Evaluator, Weights]:
    evaluator = np.zeros(1, EVALUATOR)[0]
    evaluator["layers"], evaluator["sizes"][: len(network.sizes)] = len(network.sizes), network.sizes
    evaluator["input"] = _inputs_by_bit(pitch)
    return evaluator, _weights_for_sets(pitch, network)


def _weights_for_sets(pitch: Pitch, network: Perceptron) -> Array:
    """The same function, of "at most n" in place of "exactly n", so that a change of 1 costs only one row."""
    copy = Perceptron(network.sizes, aligned(network.parameters))
    weights = next(copy.layers())[0].reshape(len(pitch.points), INPUTS_PER_POINT, -1)
    left_at_first = COUNT[pitch.record["blank"][: len(pitch.points)]]
    weights[:, LEFT:DRAWN][np.arange(8) >= left_at_first[:, None]] = 0  # these inputs are never on
    for first, count in ((AWAY, HORIZON), (LEFT, 8)):
        weights[:, first : first + count - 1] -= weights[:, first + 1 : first + count]
    weights[:, DRAWN:BALL] *= -1  # the sets hold what is free
    return copy.parameters


@cache
def _inputs_by_bit(pitch: Pitch) -> Any:
    """A bit is looked up by the top of its product with DE_BRUIJN."""
    board, table = blank_board(pitch), np.zeros(EVALUATOR["input"].shape, np.int16)
    last = len(pitch.points) - 1
    kinds = np.array([*range(DRAWN, BALL), *range(LEFT, DRAWN), *range(AWAY, LEFT), BALL])  # as the sets are
    for point in range(last + 1):
        inputs = table[:, board["band"][point], FIRST_SET:, (int(board["bit"][point]) * DE_BRUIJN >> 58) & 63]
        inputs[[BLUE, ORANGE]] = np.add.outer(
            [point * INPUTS_PER_POINT, (last - point) * INPUTS_PER_POINT], kinds
        )
        inputs[BLUE, :4] += pitch.record["step"][OPPOSITE:] * INPUTS_PER_POINT  # their other ends own these
    return table


@kernel
def reset(evaluator: Evaluator, weights: Weights, board: Board) -> None:
    """Start again from an empty pitch, before rounding errors can pile up."""
    inputs, width = evaluator.sizes[0], evaluator.sizes[1]
    for player in range(2):
        for unit in range(width):
            evaluator.sums[player, unit] = weights[inputs * width + unit]
        for band in range(board.bands):
            for i in range(SETS):
                evaluator.seen[player, band, i] = board.blank[band, i]


@kernel
def network_value(evaluator: Evaluator, weights: Weights, board: Board, player: int) -> float:
    """For the player to move, on a board that has been flooded."""
    layer = evaluator.sums[player, : evaluator.sizes[1]]
    add_rows(layer, weights, 0, evaluator.rows[: _list_changes(evaluator, board, player)], evaluator.levels)
    start, used = (evaluator.sizes[0] + 1) * len(layer), 0
    for size in evaluator.sizes[2 : evaluator.layers]:
        following, biases = evaluator.units[used : used + size], weights[start + len(layer) * size :]
        for unit in range(size):
            following[unit] = biases[unit]
        count = list_positive(layer, evaluator.rows, evaluator.levels)
        add_rows(following, weights, start, evaluator.rows[:count], evaluator.levels)
        start, used, layer = start + (len(layer) + 1) * size, used + size, following
    return 1 - 2 / (math.exp(2 * layer[0]) + 1)  # tanh, but quicker


@inlined
def _list_changes(evaluator: Evaluator, board: Board, player: int) -> int:
    """List the inputs that have come on or gone off since this player's last position, and count them."""
    count, one = np.uint64(0), np.uint64(1)  # numba need not check that these are not negative
    for band in range(board.bands):
        for i in range(FIRST_SET, SETS):
            now, inputs = board.sets[band, i], evaluator.input[player, band, i]
            changed, evaluator.seen[player, band, i] = now ^ evaluator.seen[player, band, i], now
            while changed:
                bit = changed & -changed  # the lowest
                evaluator.rows[count] = inputs[np.uint64(bit) * np.uint64(DE_BRUIJN) >> np.uint64(58)]
                evaluator.levels[count] = ON if now & bit else OFF
                changed, count = changed & (changed - 1), count + one
    return int64(count)
