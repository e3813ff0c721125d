"""The strongest player: a network that taught itself by self-play, inside a best-first search."""

from functools import cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget
from coursekit.games.football import scene
from coursekit.games.football.minimax import minimax
from coursekit.games.football.state import State

if TYPE_CHECKING:
    from coursekit.games.football.selfplay import ValueNetwork

WEIGHTS = Path(__file__).with_name("champion.json")
WORK = 900  # leaves expanded for one segment
WHIM = 0.005  # enough to vary its games, by choosing among moves that it rates the same
SHOWN_SEGMENTS = 10


@cache
def trained() -> "ValueNetwork":
    from coursekit.games.football import stored  # the compiler is slow to import

    return stored.load(WEIGHTS)  # type: ignore[return-value]


def thinking(learner: "ValueNetwork | None" = None, work: int = WORK) -> PerGame:
    """The champion, with another network or default budget. Off its network's pitch it plays as `minimax`."""

    def make(rng: Random, budget: Budget) -> Agent:
        from coursekit.games.football.thinker import Thinker, whimsical

        brain, allowance = learner or trained(), budget.or_work(work)
        thinker, stand_in = Thinker(brain.pitch, brain.network), cache(lambda: minimax.make(rng, budget))

        def agent(state: State) -> Decision | int:
            if state.pitch != brain.pitch:
                return stand_in()(state)  # type: ignore[no-any-return]
            if state.can_score:
                return Decision(int(state.shot()[0]), lambda: scene.line_overlay(state, state.shot()))
            if len(state.moves) == 1:
                return state.moves[0]
            options = thinker.think(state, allowance)
            move, values = whimsical(options, rng, WHIM), {option.move: option.value for option in options}
            return Decision(
                move,
                lambda: (
                    scene.value_overlay(state.ball, values)
                    + scene.line_overlay(state, thinker.expected_line(move)[:SHOWN_SEGMENTS])
                ),
            )

        return agent

    return PerGame(make)


champion = thinking()
