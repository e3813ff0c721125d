"""Getting a game's compiling done before anyone is waiting for a move."""

from random import Random
from typing import Any

from coursekit.core.agent import PerGame, final_answer
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance
from coursekit.core.game import Game

TICKS, BUDGET = 2, Budget(work=1000)


def play_briefly(game: Game[Any], *players: PerGame) -> Any:
    """Play and sketch the first ticks, with a player in each seat. Returns the state that they reach."""
    agents, chance = [player.make(Random(0), BUDGET) for player in players], Chance.seeded(0)
    state = game.start(chance)
    for _ in range(TICKS):
        decisions = [final_answer(agents[seat](game.observe(state, seat))) for seat in game.to_move(state)]
        for decision in decisions:
            decision.sketch()
        state = game.step(state, [decision.action for decision in decisions], chance)
    return state
