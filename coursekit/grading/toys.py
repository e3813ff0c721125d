"""Tiny games that are written out in full, for exercises on Monte Carlo trees."""

from dataclasses import dataclass
from typing import Any

from coursekit.algorithms.mcts import Node

NAMES = ("blue", "orange")


@dataclass(frozen=True, repr=False)
class Toy:
    """A position whose moves are "a", "b" and so on. Make one with `blue` and `orange`."""

    player: int
    options: tuple["Toy", ...] = ()
    winner: int | None = None

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple("abcdefgh"[: len(self.options)])

    def after(self, move: str) -> "Toy":
        if move not in self.moves:
            raise ValueError(f"{move!r:.40} is not one of this position's moves, which are {self.moves}")
        return self.options[self.moves.index(move)]

    def values(self) -> set[int]:
        """Those for blue with which the game can still end."""
        return set().union(*map(Toy.values, self.options)) or {{0: 1, 1: -1, None: 0}[self.winner]}

    def __repr__(self) -> str:
        if not self.options:
            return "draw" if self.winner is None else f"{NAMES[self.winner]} wins"
        pairs = zip(self.moves, self.options, strict=True)
        return f"{NAMES[self.player]} chooses ({', '.join(f'{move}: {then}' for move, then in pairs)})"


# The player at the end is the loser or the winner, so that it says nothing of the result.
WON, LOST, DRAWN = Toy(1, (), 0), Toy(1, (), 1), Toy(0)


def blue(*options: Toy) -> Toy:
    return Toy(0, options)


def orange(*options: Toy) -> Toy:
    return Toy(1, options)


def searched(position: Toy, *children: tuple[int, float] | None, priors: tuple[float, ...] = ()) -> Node:
    """A node whose children have these visits and totals. None is a move that has not been tried."""
    pairs = zip(position.moves, children, strict=True)
    nodes = {move: Node(position.after(move), *counts) for move, counts in pairs if counts}
    visits, total = 1 + sum(n.visits for n in nodes.values()), sum(n.total for n in nodes.values())
    return Node(position, visits, total, nodes, dict(zip(position.moves, priors, strict=False)))


def in_words(node: Node) -> str:
    """A node and its children, for feedback."""

    def option(move: Any) -> str:
        child, prior = node.children.get(move), f", prior {node.priors[move]}" if node.priors else ""
        counts = f"{child.visits} visits, mean {child.mean:.2f} for blue" if child else "not tried"
        return f"{move}: {counts}{prior}"

    chooser = f"{NAMES[node.position.player].capitalize()} chooses, at a node with {node.visits} visits."
    return f"{chooser} {'; '.join(map(option, node.position.moves))}."


def written_out(node: Any) -> Any:
    """A tree as plain data: its visits, its total, its position's text and its children."""
    if not isinstance(node, Node):
        return node
    children = {move: written_out(child) for move, child in node.children.items()}
    return {"visits": node.visits, "total": node.total, "position": repr(node.position), "children": children}
