"""An agent is a plain function from an observation to an action."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from coursekit.core.budget import Budget
from coursekit.core.game import Action
from coursekit.core.scene import Shape

Agent = Callable[[Any], Action]


@dataclass(frozen=True)
class Decision:
    """What an agent may return instead of a bare action, to show its thinking in replays."""

    action: Action
    sketch: Callable[[], Iterable[Shape]]  # a function, so that unwatched games do not pay for it


@dataclass(frozen=True)
class PerGame:
    """Decorates the maker of an agent that needs memory or chance. Each game gets a new agent."""

    make: Callable[[Random, Budget], Agent]
