"""Limits on how hard an agent may think."""

import math
import time
from dataclasses import dataclass

from coursekit.core.arguments import limit


class OutOfBudget(Exception):
    """The work or the time for this decision is used up."""


@dataclass(frozen=True)
class Budget:
    """The allowance for one decision.

    `work` counts expansions or simulator steps, so it gives the same play on every machine.
    `milliseconds` is for live play and timed competitions.
    """

    work: float = math.inf
    milliseconds: float = math.inf

    def __post_init__(self) -> None:
        limit("A budget's work", self.work)
        limit("A budget's time", self.milliseconds)

    def or_work(self, usual: float) -> "Budget":
        """This budget, or an agent's usual work if it sets no limit at all."""
        return Budget(work=usual) if self == Budget() else self


class Meter:
    """Spends one budget, from the moment it is made."""

    def __init__(self, budget: Budget) -> None:
        self.work_left = budget.work
        self.deadline = time.perf_counter() + budget.milliseconds / 1000

    def spend(self, work: int = 1) -> None:
        if work > self.work_left or time.perf_counter() > self.deadline:
            raise OutOfBudget
        self.work_left -= work

    def milliseconds_left(self) -> float:
        return 1000 * (self.deadline - time.perf_counter())
