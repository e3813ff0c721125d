"""A Monte Carlo search tree, drawn so that each branch is as wide as its share of the visits."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from coursekit.algorithms.mcts import Node, side
from coursekit.core.palette import FLOOR, MIST, NIGHT, ORANGE, SKY, WHITE
from coursekit.core.scene import Circle, Line, Rect, Scene, Shape, Text
from coursekit.views.replay import Replay

WIDTH, ROW, MARGIN, LEVELS = 30.0, 1.5, 1.0, 8
FINEST, LABEL = 0.05, 4.2  # the width of the narrowest branch that is drawn, and of a label
FRAMES = (*range(1, 11), 15, 20, 30, 50, 80, 120, 200, 300, 500, 800, 1200, 2000)
COLOURS = (SKY, ORANGE)


def show_tree(root: Node, caption: str = "") -> Scene:
    """The wider first moves show their visits, and their mean for the player who chooses."""
    height = ROW * (LEVELS + 1) + 2 * MARGIN
    ground = Rect(-MARGIN, -MARGIN, WIDTH + 2 * MARGIN, height, 0.3, fill=FLOOR)
    shapes = sorted(_branch(root, 0, WIDTH, 0), key=lambda shape: not isinstance(shape, Line))
    visits = ", ".join(f"{move}: {child.visits}" for move, child in _in_order(root))
    return Scene(
        WIDTH + 2 * MARGIN,
        height,
        [ground, *shapes, *_labels(root)],
        caption,
        legend=(("a move by blue", SKY), ("a move by orange", ORANGE)),
        camera=(-MARGIN, -MARGIN),
        alt=f"A search tree whose deepest line has {depth(root)} moves. The moves' visits are {visits}.",
    )


def watch_tree(position: Any, search: Callable[[Any, int, Random], Node], simulations: int = 800) -> Replay:
    """The trees of ever more simulations. They have the same luck, so each holds the one before."""
    roots = (search(position, count, Random(0)) for count in FRAMES if count <= simulations)
    frames = [show_tree(root, f"Simulations: {root.visits}. Deepest line: {depth(root)}.") for root in roots]
    return Replay(frames, "A tree grows", per_second=1.5)


def depth(node: Node) -> int:
    return max((1 + depth(child) for child in node.children.values()), default=0)


def _in_order(node: Node) -> list[tuple[Any, Node]]:
    return [(move, node.children[move]) for move in node.position.moves if move in node.children]


def _spans(node: Node, left: float, width: float) -> Iterator[tuple[Any, Node, float, float]]:
    total = sum(child.visits for child in node.children.values()) or 1
    for move, child in _in_order(node):
        yield move, child, left, (share := width * child.visits / total)
        left += share


def _height(level: int) -> float:
    return ROW * (level + (level > 0))  # the first moves have a second row, for their labels


def _branch(node: Node, left: float, width: float, level: int) -> Iterator[Shape]:
    x, y, colour = round(left + width / 2, 2), _height(level), COLOURS[node.position.player]
    if width > 4 * FINEST:
        yield Circle(x, y, round(min(0.22, width / 5), 2), fill=WHITE if node.position.moves else MIST)
    for _, child, start, share in _spans(node, left, width) if level < LEVELS else ():
        if share >= FINEST:
            ends = (x, y), (round(start + share / 2, 2), _height(level + 1))
            yield Line(ends, stroke=colour, thickness=round(0.02 + 0.3 * (share / WIDTH) ** 0.5, 2))
            yield from _branch(child, start, share, level + 1)


def _labels(root: Node) -> Iterator[Shape]:
    """The most visited first, and then each that has room."""
    taken: list[float] = []
    for move, child, start, share in sorted(_spans(root, 0, WIDTH), key=lambda span: -span[3]):
        x = min(max(start + share / 2, LABEL / 2 - MARGIN), WIDTH + MARGIN - LABEL / 2)
        if all(abs(x - other) >= LABEL for other in taken):
            taken.append(x)
            yield Rect(x - LABEL / 2 + 0.1, _height(1) - 1.75, LABEL - 0.2, 1.4, 0.2, fill=NIGHT)
            lines = f"move {move}", f"{child.visits}×, {side(root.position.player) * child.mean:+.2f}"
            yield from (
                Text(x, _height(1) - 1.35 + 0.62 * i, line, 0.5, fill=WHITE) for i, line in enumerate(lines)
            )
