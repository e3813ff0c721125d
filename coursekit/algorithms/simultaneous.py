"""Search for two sides that move at once. She wants the value high, and they want it low."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from statistics import fmean
from typing import Any, Protocol, Self, TypeVar

from coursekit.core.budget import OutOfBudget


class Position(Protocol):
    @property
    def is_over(self) -> bool: ...

    @property
    def her_moves(self) -> Sequence[Any]: ...

    @property
    def their_moves(self) -> Sequence[Any]: ...

    def after(self, hers: Any, theirs: Any) -> Self: ...


State = TypeVar("State", bound=Position)
Evaluate = Callable[[State], float]


def bounds(matrix: Sequence[Sequence[float]]) -> tuple[float, float]:
    """What she is sure of if she must choose her row first, and if they must choose their column first."""
    return max(min(row) for row in matrix), min(max(column) for column in zip(*matrix, strict=True))


def maximin(position: State, depth: int, evaluate: Evaluate[State]) -> float:
    """She commits, and they reply: a lower bound on the value of the real game."""
    if depth == 0 or position.is_over:
        return evaluate(position)
    return max(
        min(maximin(position.after(hers, theirs), depth - 1, evaluate) for theirs in position.their_moves)
        for hers in position.her_moves
    )


def expectimax(position: State, depth: int, evaluate: Evaluate[State]) -> float:
    """She does her best against opponents who move at random."""
    if depth == 0 or position.is_over:
        return evaluate(position)
    return max(
        fmean(
            expectimax(position.after(hers, theirs), depth - 1, evaluate) for theirs in position.their_moves
        )
        for hers in position.her_moves
    )


def pruned(
    position: State, depth: int, evaluate: Evaluate[State], alpha: float = -math.inf, beta: float = math.inf
) -> float:
    """`maximin` with alpha-beta. Outside the window, the result is only a bound."""
    if depth == 0 or position.is_over:
        return evaluate(position)
    for hers in position.her_moves:
        worst = beta
        for theirs in position.their_moves:
            worst = min(worst, pruned(position.after(hers, theirs), depth - 1, evaluate, alpha, worst))
            if worst <= alpha:
                break
        alpha = max(alpha, worst)
        if alpha >= beta:
            break
    return alpha


def deepen(moves: Sequence[Any], value: Callable[[Any, int], float]) -> Iterator[Any]:
    """The best move by `value(move, depth)` at depth 1, 2, 3 and so on, until that raises OutOfBudget."""
    try:
        for depth in count(1):
            yield max(moves, key=lambda move: value(move, depth))
    except OutOfBudget:
        return
