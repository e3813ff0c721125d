"""Monte Carlo tree search, for two players who take turns.

A position has `moves`, `player`, `after(move)` and `winner`. One player may move several times in a row, so
every value is for the first player, and `side` turns it round.

UCB1 is from Auer, Cesa-Bianchi and Fischer, "Finite-time Analysis of the Multiarmed Bandit Problem". UCT is
from Kocsis and Szepesvári, "Bandit based Monte-Carlo Planning".
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from coursekit.core.agent import Decision
from coursekit.core.budget import Budget, Meter, OutOfBudget

Position = Any
Move = Any

CURIOSITY = 1.4  # the constant c of UCB1


@dataclass(eq=False)
class Node:
    """A position in a search tree, and the `total` of the results of its `visits`, for the first player."""

    position: Position
    visits: int = 0
    total: float = 0.0
    children: dict[Move, "Node"] = field(default_factory=dict, repr=False)
    priors: dict[Move, float] = field(default_factory=dict, repr=False)  # only for a guided search

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else 0.0


def side(player: int) -> int:
    """Multiply by this to turn the first player's value into this player's, or back."""
    return -1 if player else 1


def outcome(position: Position) -> int:
    """What a finished game is worth to the first player: 1, -1, or 0 for a draw."""
    return 0 if position.winner is None else side(position.winner)


def upper_bound(mean: float, tries: int, total: int, c: float = CURIOSITY) -> float:
    """The most that an arm may plausibly be worth, after `tries` of the `total` pulls."""
    return mean + c * math.sqrt(math.log(total) / tries) if tries else math.inf


def play_bandit(pull: Callable[[int], float], arms: int, rounds: int, c: float = CURIOSITY) -> list[int]:
    """UCB1: always pull the arm with the highest upper bound. Gives how often each was pulled."""
    tries, winnings = [0] * arms, [0.0] * arms
    for done in range(rounds):
        bounds = [upper_bound(w / max(n, 1), n, done, c) for w, n in zip(winnings, tries, strict=True)]
        arm = bounds.index(max(bounds))
        winnings[arm] += pull(arm)
        tries[arm] += 1
    return tries


def rollout(position: Position, rng: Random) -> int:
    """The outcome of random moves from here to the end."""
    while moves := position.moves:
        position = position.after(rng.choice(moves))
    return outcome(position)


def select_child(node: Node, c: float = CURIOSITY) -> Node:
    """The child with the highest upper bound, for the player who chooses."""
    sign = side(node.position.player)
    return max(
        node.children.values(), key=lambda one: upper_bound(sign * one.mean, one.visits, node.visits, c)
    )


def back_up(path: Sequence[Node], value: float) -> None:
    for node in path:
        node.visits += 1
        node.total += value


def simulate(root: Node, rng: Random, c: float = CURIOSITY) -> None:
    """Grow the tree by one simulation: select, expand, roll out and back up."""
    path = [node := root]
    while node.children and len(node.children) == len(node.position.moves):
        path.append(node := select_child(node, c))
    if untried := [move for move in node.position.moves if move not in node.children]:
        move = rng.choice(untried)
        node.children[move] = Node(node.position.after(move))
        path.append(node.children[move])
    back_up(path, rollout(path[-1].position, rng))


def uct(position: Position, simulations: int, rng: Random, c: float = CURIOSITY) -> Node:
    """The root of the tree that so many simulations grow."""
    root = Node(position)
    for _ in range(simulations):
        simulate(root, rng, c)
    return root


def most_visited(root: Node) -> Move:
    """The move to play. The better mean settles a tie."""
    sign = side(root.position.player)
    return max(root.children, key=lambda move: (root.children[move].visits, sign * root.children[move].mean))


def think(root: Node, grow: Callable[[Node], None], budget: Budget) -> Decision:
    """Grow a tree until the budget is spent, at one unit of work each time, and choose a move."""
    meter = Meter(budget)
    while not root.children:  # there must be something to choose from
        grow(root)
    with suppress(OutOfBudget):
        meter.spend(root.visits)
        while len(root.position.moves) > 1:
            meter.spend()
            grow(root)
    return Decision(most_visited(root), notes={"simulations": root.visits})


def flat_monte_carlo(position: Position, simulations: int, rng: Random) -> Move:
    """The move whose rollouts go best. The simulations are shared equally, and there is no tree."""
    each, sign = max(1, simulations // len(position.moves)), side(position.player)
    children = {move: position.after(move) for move in position.moves}
    return max(children, key=lambda move: sign * sum(rollout(children[move], rng) for _ in range(each)))
