"""Players that do not look ahead."""

from random import Random

from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.games.boxes.rules import Edge, State, closed_by, missing, sides


@PerGame
def scribbler(rng: Random, budget: Budget) -> Agent:
    return lambda state: rng.choice(missing(state))


@PerGame
def grabber(rng: Random, budget: Budget) -> Agent:
    """Takes any box on offer, and otherwise avoids offering one."""

    def agent(state: State) -> Edge:
        edges = missing(state)
        lacking = (box - state.drawn for box in sides(state.width, state.height).values())
        gifts = {edge for pair in lacking if len(pair) == 2 for edge in pair}
        takes = [edge for edge in edges if closed_by(state, edge)]
        return rng.choice(takes or [edge for edge in edges if edge not in gifts] or edges)

    return agent
