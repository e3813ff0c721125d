"""The champion's search: best-first minimax over single segments, with a network at the leaves.

Each step walks down the most promising line, adds its last position's children and backs the values up.
A bonus for lines with few visits keeps it exploring, as in UCT. Because a node is a segment and not a turn,
it never has more than eight children, and the network decides which bounces are worth following.

A transposition table lets all the ways of reaching a position share its children. The tree is kept from one
search to the next, and the same table finds the new root in it.
"""

import contextlib
import math
from random import Random
from typing import Any, NamedTuple

import numpy as np

from coursekit.algorithms.neural import Perceptron
from coursekit.core.budget import Budget, Meter, OutOfBudget
from coursekit.core.errors import InputError
from coursekit.games.football import rules
from coursekit.games.football.agents import bitboards, evaluation
from coursekit.games.football.agents.alphabeta import key_of, segment_key
from coursekit.games.football.agents.evaluation import Weights
from coursekit.games.football.rules import (
    BLUE,
    COUNT,
    LOWEST,
    NOBODY,
    ORANGE,
    POSITION,
    PitchRecord,
)
from coursekit.games.football.state import Direction, Pitch, State
from coursekit.kernels.jit import float32, inlined, int64, kernel
from coursekit.kernels.rng import Rng, fraction

EXPLORATION = 0.1  # the constant of UCT. A good network needs little
VISIT_BONUS = 0.04  # a value that has survived many visits is worth a little more than a first impression
SLICE, MAX_STEPS = 200, 500_000  # leaves expanded between looks at the clock, and in all
KEPT_PER_STEP, MAX_KEPT = 512, 1 << 21  # room for the nodes of earlier searches
NODES_PER_ENTRY = 8  # of the table
ROOT = 0  # its place among the nodes

WON = 3.0  # less a little for each segment that it takes
PER_SEGMENT = 1 / rules.MAX_SEGMENTS
CERTAIN = np.float32(1.5)  # the network's values stay within 1
ONE, WORST = np.float32(1), np.float32(-math.inf)

NODE = np.dtype(
    [
        ("value", np.float32),  # for blue
        ("visits", np.float32),  # leaves expanded below it
        ("first_child", np.uint32),
        ("children", np.uint8),
        ("direction", np.uint8),
        ("sign", np.int16),  # 1 if blue is to move, and -1 if orange
    ]
)
ENTRY = np.dtype([("key", np.int64), ("first_child", np.int64)])
WORK = np.dtype(
    [
        ("size", np.int64),  # nodes in use
        ("key", np.int64),  # the root's
        ("age", np.int64),  # segments drawn before the root
        ("exploration", np.float64),
        ("path", np.uint32, rules.MAX_SEGMENTS),
        ("position", POSITION),
        ("board", bitboards.BOARD),
        ("evaluator", evaluation.EVALUATOR),
    ]
)
Node = Any
Nodes = Any
Table = Any
Work = Any


class Tree(NamedTuple):
    """All that the compiled search works on."""

    nodes: Nodes
    table: Table
    work: Work
    weights: Weights


class Option(NamedTuple):
    move: Direction
    value: float  # for the player to move. Beyond 1 or -1, the result is certain
    visits: int

    @property
    def is_certain(self) -> bool:
        return abs(self.value) > 1


class BestFirstSearch:
    def __init__(self, pitch: Pitch, network: Perceptron, exploration: float = EXPLORATION) -> None:
        work = np.zeros(1, WORK)[0]
        work["exploration"] = exploration
        work["evaluator"], weights = evaluation.new_evaluator(pitch, network)
        work["board"] = bitboards.blank_board(pitch)
        self.pitch, self.tree = pitch, Tree(np.zeros(0, NODE), np.zeros(0, ENTRY), work, weights)

    def search(self, state: State, budget: Budget) -> list[Option]:
        """Every move, the best first. Work is the leaves expanded below this state, now or earlier."""
        meter, steps = (
            Meter(Budget(milliseconds=budget.milliseconds)),
            int(max(1, min(budget.work, MAX_STEPS))),
        )
        self.begin(state, steps)
        with contextlib.suppress(OutOfBudget):
            while grow(self.pitch.record, self.tree, steps):
                meter.spend()
        return self._options(ROOT)[0]

    def begin(self, state: State, steps: int) -> None:
        """Make this state the root, with room for a search of so many steps."""
        if state.pitch != self.pitch:
            raise InputError(f"This network is for the {self.pitch} pitch, not for {state.pitch}.")
        work = self.tree.work
        if len(self.tree.nodes) < 2 * _room_for(steps):
            nodes = np.zeros(2 * _room_for(steps) + min(KEPT_PER_STEP * steps, MAX_KEPT), NODE)
            table = np.zeros(1 << (len(nodes) // NODES_PER_ENTRY).bit_length(), ENTRY)
            self.tree, work["size"] = self.tree._replace(nodes=nodes, table=table), 1
        work["position"], work["age"] = (root := state.record()), len(state.history)
        work["key"] = key_of(self.pitch.record, root) ^ (state.starter + 1)  # 0 marks an empty entry
        _clear_root(self.tree, steps)

    def forget(self) -> None:
        """Drop all that earlier searches found."""
        _forget(self.tree)

    def choice(self, temperature: float, rng: Random) -> Direction:
        """A move by the last search. With a temperature of 0 it is the best."""
        return choose(self.tree.nodes, temperature, counter(rng))

    def _options(self, node: int) -> tuple[list[Option], dict[Direction, int]]:
        _, _, first, count, _, sign = self.tree.nodes[node].item()
        children = self.tree.nodes[first : first + count].tolist()
        options = [Option(move, sign * value, int(visits)) for value, visits, _, _, move, _ in children]
        places = {option.move: first + i for i, option in enumerate(options)}
        return sorted(options, key=lambda option: -_merit(option.value, float(option.visits))), places

    def expected_line(self, move: Direction) -> str:
        """How the last search expects the game to go on after this move, in digits."""
        line, node = str(move), self._options(ROOT)[1][move]
        while self.tree.nodes[node]["children"]:
            options, places = self._options(node)
            line, node = line + str(options[0].move), places[options[0].move]
        return line


def counter(rng: Random) -> Rng:
    """Random numbers for a kernel."""
    return np.array([rng.getrandbits(62)], np.int64)


@kernel
def choose(nodes: Nodes, temperature: float, rng: Rng) -> int:
    """A softmax choice among the root's moves. A certain loss is always put off for as long as can be."""
    root, best, best_score = nodes[ROOT], 0, -math.inf
    for i in range(int64(root.first_child), root.first_child + root.children):
        child = nodes[i]
        score = _merit(root.sign * child.value, child.visits)
        if abs(child.value) < CERTAIN:
            score -= temperature * math.log(-math.log(fraction(rng)))  # Gumbel noise makes argmax a softmax
        best, best_score = (int64(child.direction), score) if score > best_score else (best, best_score)
    return best


@kernel
def _merit(value: float, visits: float) -> float:
    return value if abs(value) > CERTAIN else value + VISIT_BONUS * math.log(visits + 1)


@kernel
def advance(pitch: PitchRecord, tree: Tree, direction: int, steps: int) -> None:
    """Move the root on by one segment."""
    tree.work.key ^= segment_key(pitch, int64(tree.work.position.ball), direction)
    tree.work.age += 1
    rules.draw_segment(pitch, tree.work.position, direction)
    _clear_root(tree, steps)


@kernel
def _clear_root(tree: Tree, steps: int) -> None:
    """The table will give the root its children, unless the nodes have run out and the tree starts again."""
    if tree.work.size + _room_for(steps) > len(tree.nodes):
        _forget(tree)
    tree.nodes[ROOT].children, tree.nodes[ROOT].visits = 0, 0


@kernel
def _room_for(steps: int) -> int:
    return 8 * (steps + rules.MAX_SEGMENTS)


@kernel
def _forget(tree: Tree) -> None:
    for i in range(len(tree.table)):
        tree.table[i].key = 0
    tree.work.size = 1


@kernel
def grow(pitch: PitchRecord, tree: Tree, visits: int) -> bool:
    """Search for one slice. Say whether the root is still uncertain, and has had fewer visits than this."""
    nodes, _, work, weights = tree
    bitboards.set_up(pitch, work.position, work.board)
    evaluation.reset(work.evaluator, weights, work.board)
    root, expanded = nodes[ROOT], 0
    while expanded < SLICE:
        depth, added = _descend(pitch, tree)
        for i in range(depth, 0, -1):
            node, parent = nodes[work.path[i]], nodes[work.path[i - 1]]
            _back_up(nodes, node, added)
            _erase(pitch, work, int64(node.direction), BLUE if parent.sign > 0 else ORANGE)
        _back_up(nodes, root, added)
        if abs(root.value) > CERTAIN or root.visits >= visits:
            return False
        expanded += added
    return True


@inlined
def _descend(pitch: PitchRecord, tree: Tree) -> tuple[int, int]:
    """Play the most promising line to a leaf, and expand leaves from there until the turn would pass.

    Write the line in `work.path`. Give its depth, and the visits to add: one for each leaf.
    """
    nodes, work = tree.nodes, tree.work
    node, key, depth, added = nodes[ROOT], work.key, 0, 0
    while True:
        if not node.children:
            _expand(pitch, tree, node, key, work.age + depth + 1)
            added += 1
        child = _select_child(nodes, node, work.exploration)
        if not child or (added and nodes[child].sign != node.sign):
            return depth, max(1, added)
        node, depth = nodes[child], depth + 1
        work.path[depth] = child
        key ^= segment_key(pitch, int64(work.position.ball), int64(node.direction))
        _draw(pitch, work, int64(node.direction))


@inlined
def _select_child(nodes: Nodes, parent: Node, exploration: float) -> int:
    """The open child with the highest upper confidence bound, or 0 if the result is certain."""
    sign, bonus = float32(parent.sign), float32(exploration) * np.sqrt(np.log(parent.visits + ONE))
    best, best_score = 0, -CERTAIN
    for i in range(int64(parent.first_child), parent.first_child + parent.children):
        value = sign * nodes[i].value
        if value > CERTAIN:
            return 0
        score = value + bonus / np.sqrt(nodes[i].visits + ONE) if value > -CERTAIN else value
        best, best_score = (i, score) if score > best_score else (best, best_score)
    return best


@kernel
def _expand(pitch: PitchRecord, tree: Tree, node: Node, key: int, age: int) -> None:
    """Give a leaf the children in the table, or else new ones, which have `age` segments drawn."""
    nodes, table, work, weights = tree
    position, entry = work.position, table[key & (len(table) - 1)]
    free, mover = int64(position.free[position.ball]), int64(position.player)
    node.children, node.sign = COUNT[free], _sign(mover)
    if entry.key == key:
        node.first_child = entry.first_child
        for i in range(entry.first_child, entry.first_child + node.children):
            node.visits += nodes[i].visits
        return
    entry.key, entry.first_child, node.first_child = key, work.size, work.size
    while free:
        direction, child = int64(LOWEST[free]), nodes[work.size]
        free &= free - 1
        _draw(pitch, work, direction)
        child.value, child.sign = evaluate(weights, work, age), _sign(position.player)
        _erase(pitch, work, direction, mover)
        child.direction, child.visits, child.children = direction, 0, 0
        work.size += 1


@inlined
def _back_up(nodes: Nodes, parent: Node, visits: int) -> None:
    """Give a node the minimax value of its children."""
    sign, best = float32(parent.sign), WORST
    for i in range(int64(parent.first_child), parent.first_child + parent.children):
        best = max(best, sign * nodes[i].value)
    parent.value, parent.visits = sign * best, parent.visits + float32(visits)


@inlined
def _draw(pitch: PitchRecord, work: Work, direction: int) -> None:
    rules.draw_segment(pitch, work.position, direction)
    bitboards.toggle(pitch, work.position, work.board, direction)


@inlined
def _erase(pitch: PitchRecord, work: Work, direction: int, mover: int) -> None:
    bitboards.toggle(pitch, work.position, work.board, direction)
    rules.erase_segment(pitch, work.position, direction, mover)


@kernel
def evaluate(weights: Weights, work: Work, age: int) -> float:
    """The value for blue of the position in `work`."""
    position, player = work.position, int64(work.position.player)
    if position.winner != NOBODY:
        return _sign(position.winner) * (WON - age * PER_SEGMENT)
    verdict = bitboards.flood(position, work.board)
    if verdict:
        return _sign(player) * verdict * (WON - (age + 1) * PER_SEGMENT)
    return _sign(player) * evaluation.network_value(work.evaluator, weights, work.board, player)


@kernel
def _sign(player: int) -> int:
    return 1 if player == BLUE else -1
