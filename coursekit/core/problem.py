"""What a search needs to know about a world."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)
Heuristic = Callable[[State], float]


class Problem(Protocol[State]):
    """A start, a goal and the steps between. States must be hashable; they need no order."""

    @property
    def start(self) -> State: ...

    def is_goal(self, state: State, /) -> bool: ...

    def successors(self, state: State, /) -> Iterable[tuple[Any, State, float]]:
        """An (action, next state, cost) for each step out of `state`. No cost is negative."""
