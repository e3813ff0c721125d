"""Alpha-beta for simultaneous moves, compiled.

In each tick one side commits to its move, the other replies, and then both moves are made. That is an
ordinary game of turns, so pruning is exact for it. The side that commits is at a disadvantage, so the two
orders give a lower and an upper bound on the value of the real game. Here that side is always MAX.
"""

from typing import Any

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import moves
from coursekit.games.pacman.agents.evaluation import WEIGHTS, evaluate
from coursekit.games.pacman.rules import CAUGHT, POSITION, QUIET, MazeRecord, PositionRecord
from coursekit.kernels.bounds import bound_of, settles
from coursekit.kernels.hashing import scramble
from coursekit.kernels.jit import inlined, int64, kernel

MAX_DEPTH, MAX_SLOTS = 200, 1 << 16
DEATH = -1e6  # the value of a capture for her, less one for each tick sooner
BRANCH_WORK = 3  # a tick that branches costs as much as this many in a corridor

ENTRY = np.dtype(  # of the transposition table
    [
        ("key", np.int64),
        ("value", np.float64),
        ("depth", np.int16),
        ("bound", np.int8),
        ("cut_short", np.int8),
        ("best", np.int32),  # a joint move
    ]
)
FRAME = np.dtype(  # for one level of the recursion
    [("position", POSITION), ("directions", np.int64), ("hers", moves.MOVES), ("theirs", moves.MOVES)]
)
WORK = np.dtype(
    [
        ("left", np.int64),  # ticks that may still be simulated. Below 0, the search is void
        ("cut_short", np.int64),  # lines that ended at the depth limit. With none, going deeper is pointless
        ("she_commits", np.int64),
        ("prunes", np.int64),  # if not, this is plain minimax
        ("first", np.int64),  # the set of her directions at the root
        ("best", np.int64),  # the joint move to make there
        ("slots", np.int64),  # of the table, a power of two
        ("limits", moves.LIMITS),
        ("weights", WEIGHTS),
        ("scratch", np.int16, rules.LANDMARKS),
        ("frames", FRAME, MAX_DEPTH + 2),
        ("table", ENTRY, MAX_SLOTS),
    ]
)
Work = Any


@kernel
def search(
    maze: MazeRecord, work: Work, own: Any, link: Any, ply: int, depth: int, alpha: float, beta: float
) -> float:
    """The value of `work.frames[ply].position`, which is used up.

    `own` and `link` are None, or a learner's own evaluation and its first argument.
    """
    frame, first = work.frames[ply], (work.first if ply == 0 else 0)
    depth = _skip_corridor(maze, work, frame, first, depth)
    if frame.position.event != QUIET or depth == 0:
        return _leaf_value(maze, work, own, link, frame.position, depth)

    key = key_of(frame.position) ^ first
    entry = work.table[key & (work.slots - 1)]
    if entry.key == key and entry.depth == depth and settles(entry, alpha, beta):
        return _recall(work, entry)
    commitments, replies = _ordered_moves(maze, work, frame, entry, key)

    best, best_move, cut_before = -np.inf, 0, work.cut_short
    for i in range(commitments.length):
        floor = max(alpha, best) if work.prunes else alpha
        worst, worst_move = np.inf, 0
        for j in range(replies.length):
            ceiling = min(beta, worst) if work.prunes else beta
            move = int64(commitments.moves[i] | replies.moves[j])
            _make_child(maze, work, ply, move)
            value = search(maze, work, own, link, ply + 1, depth - 1, floor, ceiling)
            if work.left < 0:
                return 0.0
            if value < worst or j == 0:  # a learner's value may be infinite
                worst, worst_move = value, move
            if worst <= floor:
                break
        if worst > best or i == 0:
            best, best_move = worst, worst_move
        if best >= beta:
            break

    _remember(entry, key, depth, best, bound_of(best, alpha, beta), best_move, work.cut_short > cut_before)
    work.best = best_move
    return best


@inlined
def _skip_corridor(maze: MazeRecord, work: Work, frame: Any, first: int, depth: int) -> int:
    """Play on until someone has a choice, and leave the choices in the frame. Returns the depth left."""
    position = frame.position
    while position.event == QUIET and depth > 0:
        frame.directions = first or moves.her_directions(maze, position, work.limits)
        moves.list_theirs(maze, position, work.limits, depth, frame.theirs)
        if first or frame.theirs.length > 1 or rules.COUNT[frame.directions] > 1:
            break
        hers, theirs = rules.LOWEST[frame.directions], int64(frame.theirs.moves[0])
        rules.advance(maze, position, hers, theirs, rules.NO, rules.NO_DICE)
        depth, work.left = depth - 1, work.left - 1
    return depth


@inlined
def _leaf_value(
    maze: MazeRecord, work: Work, own: Any, link: Any, position: PositionRecord, depth: int
) -> float:
    work.cut_short += position.event == QUIET
    if position.event == CAUGHT:
        for_her = DEATH - depth
    elif own is None:
        for_her = evaluate(maze, position, work.weights, work.scratch)
    else:
        for_her = own(link, position)
    return for_her if work.she_commits else -for_her


@kernel
def key_of(position: PositionRecord) -> int:
    """The shifts give each field bits of its own."""
    key = position.pacman | (position.heading << 13) | (position.level << 16) | (position.eaten << 20)
    key = scramble(key | (position.powers << 24))
    for i in range(rules.GHOSTS):
        ghost = position.ghosts[i]
        key = scramble(key ^ (ghost.node | (ghost.heading << 13) | (ghost.edible << 16) | (ghost.lair << 24)))
    return key


@inlined
def _remember(entry: Any, key: int, depth: int, value: float, bound: int, best: int, cut_short: bool) -> None:
    entry.key, entry.depth, entry.value, entry.bound = key, depth, value, bound
    entry.best, entry.cut_short = best, cut_short


@inlined
def _recall(work: Work, entry: Any) -> float:
    """Take the result of an earlier search in place of a new one."""
    work.best = entry.best
    work.cut_short += entry.cut_short
    return float(entry.value)


@inlined
def _ordered_moves(maze: MazeRecord, work: Work, frame: Any, entry: Any, key: int) -> tuple[Any, Any]:
    """MAX's moves and MIN's. Those that were best in an earlier search of the position come first."""
    moves.list_hers(maze, frame.position, frame.directions, frame.hers)
    if entry.key == key:
        moves.promote(frame.hers, entry.best & ~moves.TEAM_MASK)
        moves.promote(frame.theirs, entry.best & moves.TEAM_MASK)
    return (frame.hers, frame.theirs) if work.she_commits else (frame.theirs, frame.hers)


@inlined
def _make_child(maze: MazeRecord, work: Work, ply: int, move: int) -> None:
    work.frames[ply + 1].position = work.frames[ply].position
    moves.play(maze, work.frames[ply + 1].position, move)
    work.left -= BRANCH_WORK


@kernel
def principal_variation(maze: MazeRecord, work: Work, move: int, line: Any) -> int:
    """Play on from `line[0]` with this joint move and then the table's best ones. Returns the length."""
    frame = work.frames[0]
    for tick in range(1, len(line)):
        line[tick] = line[tick - 1]
        position = line[tick]
        moves.play(maze, position, move)
        if position.event != QUIET:
            return tick + 1
        moves.list_hers(maze, position, moves.her_directions(maze, position, work.limits), frame.hers)
        moves.list_theirs(maze, position, work.limits, len(line) - 1 - tick, frame.theirs)
        key = key_of(position)
        entry = work.table[key & (work.slots - 1)]
        move = int64(entry.best if entry.key == key else frame.hers.moves[0] | frame.theirs.moves[0])
    return len(line)
