"""A search that is guided by a network, and a network that learns from the search.

From Silver and others, "A general reinforcement learning algorithm that masters chess, shogi, and Go through
self-play". Positions are as in `mcts`.
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from coursekit.algorithms.brain import Brain, Example
from coursekit.algorithms.mcts import Move, Node, Position, back_up, outcome, side, think
from coursekit.algorithms.neural import Array
from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget

Evaluate = Callable[[Position], tuple[dict[Move, float], float]]  # the priors, and the value for the mover

CURIOSITY = 1.5
GAMES, SIMULATIONS, USUAL_WORK = 10, 32, 400  # in a round, for each move in it, and for a move in a match
CAPACITY, BATCH, STUDIES = (
    5000,
    64,
    40,
)  # the examples that are kept, those in a batch, and batches in a round


def puct_move(node: Node, c: float = CURIOSITY) -> Move:
    """The move with the highest mean for the mover, plus a bonus for a high prior and few visits."""
    sign, reach = side(node.position.player), c * math.sqrt(node.visits)

    def appeal(move: Move) -> float:
        child = node.children.get(move)
        mean, visits = (sign * child.mean, child.visits) if child else (0.0, 0)
        return mean + reach * node.priors[move] / (1 + visits)

    return max(node.priors, key=appeal)


def simulate(root: Node, evaluate: Evaluate, c: float = CURIOSITY) -> None:
    """Go down to a new node, where `evaluate` takes the place of a rollout, and back up its value."""
    path = [node := root]
    while node.priors:
        if (move := puct_move(node, c)) not in node.children:
            node.children[move] = Node(node.position.after(move))
        path.append(node := node.children[move])
    if node.position.moves:
        node.priors, value = evaluate(node.position)
        back_up(path, side(node.position.player) * value)
    else:
        back_up(path, outcome(node.position))


def guided_search(position: Position, evaluate: Evaluate, simulations: int) -> Node:
    """The root of the tree that PUCT grows. The first simulation only evaluates the root."""
    root = Node(position)
    for _ in range(simulations):
        simulate(root, evaluate)
    return root


def training_targets(roots: Sequence[Node], result: float) -> list[Example]:
    """For each search of a game: its position, each move's share of the visits, and a value for the mover.

    AlphaZero's value is the result alone. With few games, it is steadier to average that with the search's.
    """
    examples = []
    for root in roots:
        visits = {move: child.visits for move, child in root.children.items()}
        shares = {move: count / sum(visits.values()) for move, count in visits.items()}
        examples.append((root.position, shares, side(root.position.player) * (result + root.mean) / 2))
    return examples


def self_play(position: Position, evaluate: Evaluate, simulations: int, rng: Random) -> list[Example]:
    """One game, whose moves are drawn in proportion to their visits, so that games differ."""
    roots = []
    while position.moves:
        roots.append(root := guided_search(position, evaluate, simulations))
        (child,) = rng.choices(list(root.children.values()), [one.visits for one in root.children.values()])
        position = child.position
    return training_targets(roots, outcome(position))


def remember(buffer: list[Any], examples: Sequence[Any], capacity: int) -> None:
    """Add to a replay buffer, which forgets its oldest examples first."""
    buffer.extend(examples)
    del buffer[: max(0, len(buffer) - capacity)]


def alphazero_round(
    brain: Brain,
    buffer: list[Array],
    starts: Sequence[Position],
    rng: Random,
    simulations: int = SIMULATIONS,
    capacity: int = CAPACITY,
    studies: int = STUDIES,
) -> None:
    """Play a game from each start, and then study random batches of all that is remembered."""
    for start in starts:
        remember(buffer, brain.encode(self_play(start, brain.evaluate, simulations, rng)), capacity)
    for _ in range(studies):
        brain.study(rng.choices(buffer, k=BATCH))


def search_agent(brain: Brain) -> PerGame:
    """It plays the most visited move. A budget's work is counted in simulations."""

    def make(rng: Random, budget: Budget) -> Agent:
        def agent(state: Any) -> Move:
            if not (position := brain.board.position(state)).moves:
                return brain.board.finish(state)
            return think(
                Node(position), lambda root: simulate(root, brain.evaluate), budget.or_work(USUAL_WORK)
            )

        return agent

    return PerGame(make)
