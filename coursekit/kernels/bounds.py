"""What a table of positions may remember about a value that alpha-beta found inside some window."""

from typing import Any

from coursekit.kernels.jit import kernel

EXACT, AT_LEAST, AT_MOST = range(3)


@kernel
def bound_of(value: float, alpha: float, beta: float) -> int:
    return AT_LEAST if value >= beta else AT_MOST if value <= alpha else EXACT


@kernel
def settles(entry: Any, alpha: float, beta: float) -> bool:
    """Whether an entry's `value` and `bound` spare a search with this window."""
    beyond = entry.value >= beta if entry.bound == AT_LEAST else entry.value <= alpha
    return bool(entry.bound == EXACT or beyond)
