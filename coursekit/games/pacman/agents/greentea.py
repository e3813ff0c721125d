"""Exhaustive minimax on distances, as GreenTea describes it in "Ms Pac-man vs Ghosts Competition WCCI 2012".

The article gives the terms of its evaluation but not their weights, so those are ours. It also keeps its tree
from tick to tick, in a pool of nodes. This search makes no nodes, and keeps a transposition table.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget, Meter, OutOfBudget
from coursekit.games.pacman.agents.samples import SAMPLE_PLAYERS
from coursekit.games.pacman.agents.searcher import Restrictions, Searcher, Verdict, in_time
from coursekit.games.pacman.maps import Direction
from coursekit.games.pacman.rules import NONE
from coursekit.games.pacman.state import IDLE, Position, State

DISTANCES = {"mean_distance": 1, "least_distance": 0.5, "separation": -0.3, "eaten": 200}
FOR_GHOSTS = DISTANCES | {"prey": 0}  # a power pill is worth 0, so that they stay on the attack
FOR_PACMAN = DISTANCES | {"power": -60, "prey": 60}  # it is worth taking only if the ghosts are near
WORK = 40_000
INDIFFERENCE = 25  # she follows the pills among moves whose values are this close


@dataclass(frozen=True)
class Settings:
    restrictions: Restrictions = field(default_factory=Restrictions)
    prunes: bool = False  # GreenTea saw no way to use alpha-beta


def greentea(she: bool, settings: Settings | None = None) -> PerGame:
    """Its search knows nothing of pills, so as Pac-Man it heads for one wherever that is nearly as safe."""
    chosen = settings or Settings()

    def make(rng: Random, budget: Budget) -> Agent:
        searcher = Searcher(she, FOR_PACMAN if she else FOR_GHOSTS, chosen.restrictions, prunes=chosen.prunes)
        greedy = SAMPLE_PLAYERS["nearest_pill"].make(rng, budget)

        def is_good_enough(wish: Direction, position: Position, best: Verdict, meter: Meter) -> bool:
            matters = best.is_capture or any(ghost.edible for ghost in position.ghosts)
            value = searcher.search(position, best.depth, meter, 1 << wish).value
            return value >= best.value - (0 if matters else INDIFFERENCE)

        def agent(state: State) -> Iterator[Any]:
            position, meter = state.position, Meter(in_time(budget, WORK))
            wish = greedy(state) if she else NONE
            yield wish if she else IDLE
            with suppress(OutOfBudget):
                for verdict in searcher.deepen(position, meter):
                    follows = wish != NONE and is_good_enough(wish, position, verdict, meter)
                    yield searcher.decision(position, verdict._replace(hers=wish) if follows else verdict)

        return agent

    return PerGame(make)
