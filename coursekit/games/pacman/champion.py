"""The strongest players of both sides. Each plans for an obvious opponent, and searches for the worst."""

from collections.abc import Iterator
from random import Random
from typing import Any

from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget, Meter
from coursekit.games.pacman import layout
from coursekit.games.pacman.forager import FLEEING, Forager
from coursekit.games.pacman.pack import GHOST_WORK, HUNTING, Pack
from coursekit.games.pacman.searcher import ALL_RESTRICTIONS, Restrictions, Searcher
from coursekit.games.pacman.state import State
from coursekit.games.pacman.thoughts import decision, in_time, only_when_choosing


def searching(
    she: bool, evaluation: Any = None, restrictions: Restrictions = ALL_RESTRICTIONS, work: int = GHOST_WORK
) -> PerGame:
    """Alpha-beta alone, for her or for the ghosts, with any evaluation that `Searcher` takes."""

    def make(rng: Random, budget: Budget) -> Agent:
        searcher = Searcher(she, evaluation or (FLEEING if she else HUNTING), restrictions)

        def agent(state: State) -> Iterator[Decision]:
            if she:
                yield Decision(layout.NONE)
            for verdict in searcher.deepen(state.position, Meter(in_time(budget, work))):
                yield decision(state.position, verdict, she, searcher.line)

        return agent if she else only_when_choosing(agent)

    return PerGame(make)


champion, champion_ghosts = PerGame(Forager), PerGame(Pack)
