"""A* for problems whose steps are dear: a child is simulated only when it comes to the front of the queue."""

import heapq
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, TypeVar

State = TypeVar("State")


def lazy_search(
    start: State,
    guesses: Callable[[State], Iterable[tuple[Any, float]]],
    simulate: Callable[[State, Any], tuple[State, float]],
    is_goal: Callable[[State], bool],
) -> State | None:
    """The goal with the least f. `guesses` gives each action with a guess at f that is never too high."""
    order = count()
    frontier: list[tuple[float, int, State, Any]] = [(0.0, next(order), start, None)]
    while frontier:
        _, _, state, action = heapq.heappop(frontier)
        if action is not None:  # only a promise so far, so keep it, and let it queue again at its true f
            child, f = simulate(state, action)
            heapq.heappush(frontier, (f, next(order), child, None))
        elif is_goal(state):
            return state
        else:
            for action, guess in guesses(state):
                heapq.heappush(frontier, (guess, next(order), state, action))
    return None
