"""The champions' search: alpha-beta on points, with a network's guess at the danger at each leaf.

As in alphabeta.py, one side commits and the other replies. But here pills count, play goes on after a power
pill, and she may wait.
"""

from typing import Any

import numpy as np

from coursekit.algorithms.neural import Perceptron
from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import lines, moves
from coursekit.games.pacman.agents.danger import NETWORK
from coursekit.games.pacman.agents.lines import LINE, WAIT, Line
from coursekit.games.pacman.agents.moves import HER_SHIFT, TEAM_MASK
from coursekit.games.pacman.agents.stakes import STAKES, Stakes, value_of
from coursekit.games.pacman.rules import COUNT, MazeRecord, StateRecord
from coursekit.kernels.bounds import bound_of, settles
from coursekit.kernels.jit import inlined, int64, kernel

MAX_DEPTH, SLOTS = 200, 1 << 15
LEAF_WORK, BRANCH_WORK = 24, 3  # what each costs, in ticks along a corridor

FRAME = np.dtype([("line", LINE), ("hers", moves.MOVES), ("theirs", moves.MOVES)], align=True)
ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("value", np.float64),
        ("tick", np.int32),  # of the root. From any other, only the best move is of use
        ("ticks", np.int16),  # since the root
        ("depth", np.int16),
        ("bound", np.int32),
        ("best", np.int32),
    ]
)
MIND = np.dtype(
    [
        ("left", np.int64),  # work. Below 0, the search is void
        ("she_commits", np.int64),
        ("first", np.int64),  # the set of her moves at the root
        ("bonus", np.float64, rules.HEADINGS),  # for each of them
        ("best", np.int64),  # the joint move to make there
        ("stakes", STAKES),
        ("worth", np.float64, rules.MAX_PILLS),
        ("limits", moves.LIMITS),
        ("network", NETWORK),
        ("frames", FRAME, MAX_DEPTH + 2),
        ("table", ENTRY, SLOTS),
    ],
    align=True,
)
Mind = Any
Frame = Any


def new_mind(she_commits: bool, network: Perceptron, stakes: Stakes, slack: int = rules.UNREACHABLE) -> Mind:
    """A ghost that is further from her than the ticks left plus `slack` just does the obvious."""
    mind = np.zeros(1, MIND)[0]
    mind["she_commits"], mind["stakes"], mind["worth"] = she_commits, stakes, 1
    mind["limits"]["far"], mind["limits"]["slack"] = rules.UNREACHABLE, slack
    mind["network"]["parameters"] = network.parameters
    return mind


@kernel
def search_from(maze: MazeRecord, state: StateRecord, mind: Mind, depth: int) -> float:
    """The value for her. The joint move is left in `mind.best`."""
    lines.begin(state, mind.frames[0].line)
    value = search(maze, mind, int64(0), depth, -np.inf, np.inf)
    return value if mind.she_commits else -value


@kernel
def search(maze: MazeRecord, mind: Mind, ply: int, depth: int, alpha: float, beta: float) -> float:
    """The value, for the side that commits, of `mind.frames[ply].line`, which is used up."""
    frame, line = mind.frames[ply], mind.frames[ply].line
    depth = _skip_corridor(maze, mind, frame, ply, depth)
    if depth == 0 or lines.is_over(line):
        mind.left -= LEAF_WORK
        value = value_of(maze, line, mind.stakes, mind.network)
        return value if mind.she_commits else -value

    key = lines.key_of(line)
    entry = mind.table[key % SLOTS]
    if entry.key == key:
        is_same_search = entry.tick == line.state.tick and entry.ticks == line.ticks and entry.depth == depth
        if ply and is_same_search and settles(entry, alpha, beta):
            return float(entry.value)
        moves.promote(frame.hers, entry.best & ~TEAM_MASK)
        moves.promote(frame.theirs, entry.best & TEAM_MASK)
    commitments, replies = (frame.hers, frame.theirs) if mind.she_commits else (frame.theirs, frame.hers)

    best, best_move = -np.inf, 0
    for i in range(commitments.length):
        floor, worst, worst_move = max(alpha, best), np.inf, 0
        for j in range(replies.length):
            move = int64(commitments.moves[i] | replies.moves[j])
            mind.frames[ply + 1].line = line
            _play(maze, mind, mind.frames[ply + 1].line, move, BRANCH_WORK)
            bonus = 0.0 if ply else mind.bonus[move >> HER_SHIFT]
            value = bonus + search(maze, mind, ply + 1, depth - 1, floor - bonus, min(beta, worst) - bonus)
            if mind.left < 0:
                return 0.0
            if value < worst:
                worst, worst_move = value, move
            if worst <= floor:
                moves.promote(replies, int64(replies.moves[j]))  # it may refute the next commitment too
                break
        if worst > best:
            best, best_move = worst, worst_move
        if best >= beta:
            break

    entry.key, entry.tick, entry.ticks, entry.depth = key, line.state.tick, line.ticks, depth
    entry.value, entry.bound, entry.best, mind.best = best, bound_of(best, alpha, beta), best_move, best_move
    return best


@kernel
def principal_variation(maze: MazeRecord, state: StateRecord, mind: Mind, positions: Any) -> int:
    """Fill `positions` with as much as is known of the line that the search expects, and count them."""
    frame, line, move = mind.frames[0], mind.frames[0].line, mind.best
    lines.begin(state, line)
    positions[0] = line.state.position
    for tick in range(1, len(positions)):
        _play(maze, mind, line, move, 0)
        positions[tick] = line.state.position
        if lines.is_over(line):
            return tick + 1
        if _list_moves(maze, mind, frame, lines.her_moves(maze, line), len(positions) - 1 - tick):
            entry = mind.table[lines.key_of(line) % SLOTS]
            if entry.key != lines.key_of(line):
                return tick + 1
            move = int64(entry.best)
        else:
            move = _only_move(frame)
    return len(positions)


@inlined
def _skip_corridor(maze: MazeRecord, mind: Mind, frame: Frame, ply: int, depth: int) -> int:
    """Play on until someone has a choice, and leave the choices in the frame. Returns the depth left."""
    if ply == 0:  # at the root, every ghost has its say
        _list_moves(maze, mind, frame, mind.first, int64(rules.UNREACHABLE))
        return depth
    while depth > 0 and not lines.is_over(frame.line):
        if _list_moves(maze, mind, frame, lines.her_moves(maze, frame.line), depth):
            break
        _play(maze, mind, frame.line, _only_move(frame), 1)
        depth -= 1
    return depth


@inlined
def _list_moves(maze: MazeRecord, mind: Mind, frame: Frame, choices: int, depth: int) -> bool:
    """List her `choices` and the ghosts' moves in the frame. Returns whether anyone has more than one."""
    position, hers, directions = frame.line.state.position, frame.hers, choices & ~(1 << WAIT)
    moves.list_theirs(maze, position, mind.limits, depth, frame.theirs)
    if COUNT[directions] > 1:
        moves.list_hers(maze, position, directions, hers)
    else:
        hers.length, hers.moves[0] = 1, rules.LOWEST[directions] << HER_SHIFT  # with none, that is WAIT
    if directions and rules.has(choices, WAIT):
        hers.moves[hers.length] = WAIT << HER_SHIFT
        hers.length += 1
    return bool(hers.length > 1 or frame.theirs.length > 1)


@inlined
def _only_move(frame: Frame) -> int:
    return int64(frame.hers.moves[0] | frame.theirs.moves[0])


@inlined
def _play(maze: MazeRecord, mind: Mind, line: Line, move: int, work: int) -> None:
    lines.play(maze, line, move, mind.worth, mind.stakes.discount)
    mind.left -= work
