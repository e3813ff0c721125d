"""AlphaZero's network, with its two heads, and how it sees a game."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.algorithms.mcts import Move, Position
from coursekit.algorithms.network import Network, softmax
from coursekit.algorithms.neural import Array
from coursekit.core.errors import InputError

Example = tuple[Position, dict[Move, float], float]  # with each move's share, and the value for the mover

ILLEGAL = -1  # in place of a share, in an encoded example


@dataclass(frozen=True)
class Board:
    """How a network sees a game.

    Attributes:
        inputs: A position as numbers, from the mover's side.
        slots: For a position, which output stands for each legal move.
        sizes: How many inputs there are, and how many slots.
        position: From a state of the game to a position for the search.
        finish: The move to play in a state whose position counts as won already.
    """

    inputs: Callable[[Position], Array]
    slots: Callable[[Position], Mapping[Move, int]]
    sizes: tuple[int, int]
    position: Callable[[Any], Position] = lambda state: state
    finish: Callable[[Any], Move] = lambda state: None


class Brain:
    """A network whose last output gives a position's value. The others give the priors of its moves.

    Args:
        board: How it sees the game.
        hidden: The size of each hidden layer.
        seed: For the first weights.
        rate: The learning rate, which is kept as `network.rate`.
    """

    def __init__(self, board: Board, hidden: Sequence[int] = (64, 64), seed: int = 0, rate: float = 3e-3):
        inputs, slots = board.sizes
        self.board, self.network = board, Network([inputs, *hidden, slots + 1], seed, rate)
        self.row_length = inputs + slots + 1

    def evaluate(self, position: Position) -> tuple[dict[Move, float], float]:
        """The prior of each legal move, and the value for the mover."""
        if not position.moves:
            raise InputError("This game is over, so there is nothing to evaluate. Use its `outcome`.")
        outputs, slots = self.network(self.board.inputs(position)), self.board.slots(position)
        priors = softmax(outputs[list(slots.values())]).tolist()
        return dict(zip(slots, priors, strict=True)), math.tanh(outputs[-1])

    def encode(self, examples: Sequence[Example]) -> list[Array]:
        """Each example as one row of numbers: the inputs, a share for each slot, and the value."""
        rows = []
        for position, shares, value in examples:
            wanted = np.full(self.board.sizes[1] + 1, ILLEGAL, np.float32)
            for move, slot in self.board.slots(position).items():
                wanted[slot] = shares.get(move, 0)
            wanted[-1] = value
            rows.append(np.concatenate([self.board.inputs(position), wanted]))
        return rows

    def study(self, rows: Sequence[Array]) -> None:
        """One step downhill, on the priors' cross-entropy plus the values' squared error."""
        inputs, priors, shares, values, targets = self._compared(rows)
        self.network.learn(
            inputs, np.column_stack([priors - shares, 2 * (values - targets) * (1 - values**2)])
        )

    def errors(self, rows: Sequence[Array]) -> tuple[float, float]:
        """The values' mean squared error, and the mean share of the priors that is on the wrong moves."""
        _, priors, shares, values, targets = self._compared(rows)
        return float(np.mean((values - targets) ** 2)), float(np.abs(priors - shares).sum(axis=1).mean() / 2)

    def _compared(self, rows: Sequence[Array]) -> tuple[Array, Array, Array, Array, Array]:
        """The inputs, and then what each head says and what it should say."""
        inputs, shares, targets = np.split(np.array(rows), [self.board.sizes[0], -1], axis=1)
        outputs = self.network(inputs)
        priors = softmax(np.where(shares == ILLEGAL, -np.inf, outputs[:, :-1]))
        return inputs, priors, np.maximum(shares, 0), np.tanh(outputs[:, -1:]), targets

    def __repr__(self) -> str:
        return f"<Brain with {len(self.network.parameters):,} parameters>"
