"""A whole game under a network's choices, compiled, since evolution needs thousands of them.

The executor gets the same observations as in an ordinary match, and so presses the same buttons.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from coursekit.games.mario import strategies
from coursekit.games.mario.agents.astar import Tree
from coursekit.games.mario.agents.belief import update_belief
from coursekit.games.mario.agents.executor import Executor, act, new_executor, perceive, strategy_tree
from coursekit.games.mario.layout import RUNNING, SIGHT, WON
from coursekit.games.mario.rules import Level, State, tick
from coursekit.games.mario.sight import Sight, look
from coursekit.games.mario.state import level_of
from coursekit.kernels.jit import kernel
from coursekit.kernels.perceptron import forward

SLICE = 200  # ticks between returns to Python, where an interrupt is noticed
SENSES = list(strategies.ALL_RANGES)
X, TICKS, PACE = map(SENSES.index, ("x", "ticks", "pace"))
LOW, HIGH = np.array(list(strategies.ALL_RANGES.values()), float).T.copy()
rescale, mean_speed = kernel(strategies.rescale), kernel(strategies.mean_speed)

Network = Any  # a perceptron's sizes and parameters, the sense for each input, then room for its work


class Outcome(NamedTuple):
    """How one game went."""

    kills: int
    coins: int
    distance: float  # in pixels
    ticks: int
    won: bool
    hits: int

    @classmethod
    def of(cls, end: Any) -> "Outcome":
        return cls(end.kills, end.coins, end.x, len(end.buttons), end.won, end.hits)


def rollout(text: str, sizes: Sequence[int], parameters: Sequence[float]) -> Outcome:
    """Play a level to its end. Plain data goes in and comes out, so that another machine can do it."""
    level, executor, network = level_of(text), new_executor(), compiled_network(sizes, parameters)
    state, tree = level.start().record(), strategy_tree()
    sight = np.zeros(1, SIGHT)[0]
    while state["core"]["status"] == RUNNING:
        _play_on(level.record, state, executor, tree, network, sight)
    kills, coins, status, hits = state["core"][["kills", "coins", "status", "hits"]].item()
    distance, ticks = float(state["core"]["mario"]["x"]), 1 + int(executor["ticks"])
    return Outcome(kills, coins, distance, ticks, status == WON, hits)


def compiled_network(sizes: Sequence[int], parameters: Any) -> Network:
    inputs, units = np.zeros(sizes[0], np.float32), np.zeros(sum(sizes[1:]), np.float32)
    wiring = np.array(list(map(SENSES.index, strategies.INPUTS[sizes[0]])))
    rows, levels = np.zeros(max(sizes), np.int32), np.zeros(max(sizes), np.float32)
    return np.array(sizes, np.int64), np.array(parameters, np.float32), wiring, inputs, units, rows, levels


@kernel
def choose(network: Network, senses: Any) -> int:
    """The network's highest output."""
    sizes, parameters, wiring, inputs, units, rows, levels = network
    for i, sense in enumerate(wiring):
        value = mean_speed(senses[X], senses[TICKS]) if sense == PACE else senses[sense]
        inputs[i] = rescale(value, LOW[sense], HIGH[sense])
    first = best = forward(sizes, parameters, inputs, units, rows, levels)
    for i in range(first, len(units)):
        best = i if units[i] > units[best] else best
    return best - first


@kernel
def _play_on(
    level: Level, state: State, executor: Executor, tree: Tree, network: Network, sight: Sight
) -> None:
    for _ in range(SLICE):
        if state.core.status != RUNNING:
            return
        look(level, state, sight)
        update_belief(executor.belief, sight)
        perceive(executor)
        tick(level, state, act(executor, tree, choose(network, executor.senses[:])))
