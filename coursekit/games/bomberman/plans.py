"""What the champion pays for, what it decides on, and how that is drawn."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from coursekit.core.arguments import finite_number
from coursekit.core.scene import Shape
from coursekit.games.bomberman import scene
from coursekit.games.bomberman.files import FUSE, Board, Cell, command_for
from coursekit.games.bomberman.threats import blast_times, danger_zone

HORIZON = 24  # ticks of walking
SHOWN_TICKS = 3


@dataclass(frozen=True)
class Prices:
    """In points."""

    tick: float = 6  # a tick spent here is one less for the next chopper
    death: float = 500  # far more than the game's 50, because we mean to stay alive
    # A threat further ahead will be seen more clearly before it comes, and can mostly be dodged.
    undodged: float = 0.5  # the share of a chopper's threat that is left for each tick of warning

    def __post_init__(self) -> None:
        for name, price in vars(self).items():
            finite_number(f"The price `{name}`", price)


@dataclass(frozen=True)
class Plan:
    path: list[Cell]  # where the hero is at each tick, from now
    bomb_tick: int | None  # the bomb is placed on path[bomb_tick], just before leaving it
    cost: float
    choppers: Any  # [tick, y, x]: how many to expect

    @property
    def commands(self) -> list[str]:
        return [command_for(a, b, bomb=t == self.bomb_tick) for t, (a, b) in enumerate(pairwise(self.path))]

    def danger(self, first: int, last: int) -> dict[Cell, float]:
        """For each cell, the highest chance of a chopper in these ticks."""
        worst = self.choppers[first : last + 1].max(axis=0, initial=0)
        return {(x, y): float(worst[y, x]) for y, x in np.argwhere(worst >= scene.FAINTEST).tolist()}


def sketch(board: Board, plan: Plan) -> list[Shape]:
    """The danger, the blasts to come and the plan."""
    blasts, sites = blast_times(board), []
    if plan.bomb_tick is not None:
        sites = [plan.path[plan.bomb_tick]]
        blasts.append((plan.bomb_tick + FUSE, danger_zone(board, sites[0])))
    timing = {cell: when for when, zone in reversed(blasts) for cell in zone}
    danger = scene.danger_overlay(plan.danger(1, SHOWN_TICKS))
    return [*scene.timing_overlay(timing), *danger, *scene.plan_overlay(plan.path, sites)]
