"""The `minimax` agent: alpha-beta with iterative deepening, judging only by how far up the ball is.

Of the two ways to judge that, it rewards *retreat*. Jacek Dermont found that this beats rewarding advance.

The search walks one segment at a time, but its depth is in whole turns. A transposition table merges the many
orders in which a turn can draw the same lines, and lets a search that was cut off carry on when called again.
"""

import itertools
import math
from random import Random
from typing import Any, NamedTuple

import numpy as np

from coursekit.algorithms.deepening import in_slices, iterative_deepening
from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.arguments import limit
from coursekit.core.budget import Budget, Meter
from coursekit.games.football import rules
from coursekit.games.football.agents.baselines import careful_move
from coursekit.games.football.draw import line_overlay
from coursekit.games.football.rules import BLUE, FLOOD, LOWEST, NOBODY, PitchRecord, Position
from coursekit.games.football.state import State
from coursekit.kernels.bounds import bound_of, settles
from coursekit.kernels.hashing import scramble
from coursekit.kernels.jit import inlined, int64, kernel

ADVANCE, RETREAT = 1, -1
USUAL_WORK = 360_000  # segments drawn in one turn's search: about 50 ms
FIRST_SLICE, LAST_SLICE = 25_000, 1_600_000  # work between looks at the clock
SLOTS = 1 << 18
WON, UNBOUNDED = 1000, 10_000  # a win is worth more the more depth is left, so that it is not put off
NOT_A_LEAF, NO_MOVE = 2 * UNBOUNDED, 8

ENTRY = np.dtype(
    [("key", np.int64), ("value", np.int32), ("depth", np.int16), ("bound", np.int8), ("move", np.int8)]
)
WORK = np.dtype(
    [
        ("left", np.int64),  # segments that may still be drawn. Below 0, the search is void
        ("forward", np.int64),  # what a row nearer to the opponent's goal is worth: 1 or -1
        ("salt", np.int64),  # decides among equally good moves
        ("move", np.int64),  # the best in the position that was searched
        ("flood", FLOOD),
    ]
)
Table = Any  # an array of ENTRY
Work = Any


class Plan(NamedTuple):
    turn: str = ""  # empty if not even one turn could be searched
    value: int = 0  # for the player to move
    depth: int = 0
    outcome: int = 0  # 1 for a certain win, -1 for a certain loss
    work: int = 0


def minimax_agent(forward: int = RETREAT, depth: float = math.inf) -> PerGame:
    """`minimax`, with another evaluation or a limit on its depth. A budget is for one whole turn."""
    limit("The depth", depth)

    def make(rng: Random, budget: Budget) -> Agent:
        searcher = Searcher(forward, rng.getrandbits(32))
        budget = budget.or_work(USUAL_WORK)
        rests: dict[str, str] = {}  # for each history along the planned turn, what is left of it

        def agent(state: State) -> Decision | int:
            if state.history not in rests:
                turn = state.shot() if state.can_score else searcher.plan(state, budget, depth).turn
                rests.update({state.history + turn[:i]: turn[i:] for i in range(len(turn))})
            if not (rest := rests.get(state.history)):
                return careful_move(state, rng)
            return Decision(int(rest[0]), lambda: line_overlay(state, rest))

        return agent

    return PerGame(make)


minimax = minimax_agent()


class Searcher:
    def __init__(self, forward: int = RETREAT, salt: int = 0, slots: int = SLOTS) -> None:
        self.table, self.work = np.zeros(slots, ENTRY), np.zeros(1, WORK)[0]
        self.work["forward"], self.work["salt"] = forward, salt

    def plan(self, state: State, budget: Budget, max_depth: float = math.inf) -> Plan:
        """The best turn of the deepest search that the budget lets finish."""
        meter, self.spent = Meter(budget), 0
        depths = itertools.takewhile(lambda depth: depth - 1 < max_depth, itertools.count(1))
        plans = iterative_deepening(
            lambda depth: self._best_turn(state, depth, meter), depths, meter, lambda plan: plan.outcome != 0
        )
        return [Plan(), *plans][-1]._replace(work=self.spent)

    def _best_turn(self, state: State, depth: int, meter: Meter) -> Plan:
        value, end = self._search(state, depth, meter), state.after(self.work["move"])
        while end.moves and end.player == state.player:
            self._search(end, depth, meter)  # the table usually knows already
            end = end.after(self.work["move"])
        outcome = (value >= WON) - (value <= -WON)
        return Plan(end.history[len(state.history) :], value, depth, outcome)

    def _search(self, state: State, depth: int, meter: Meter) -> int:
        pitch, position = state.pitch.record, state.record()
        key = key_of(pitch, position)

        def attempt(allowed: int) -> tuple[int, int]:
            self.work["left"] = allowed
            value = alphabeta(pitch, position, self.table, self.work, key, depth, -UNBOUNDED, UNBOUNDED)
            left = int(self.work["left"])
            self.spent += allowed - max(0, left)
            return value, left

        return in_slices(attempt, meter, FIRST_SLICE, LAST_SLICE)


@kernel
def alphabeta(
    pitch: PitchRecord,
    position: Position,
    table: Table,
    work: Work,
    key: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """The value for the player to move, with `depth` turns to go including this one."""
    entry, mover = table[key & (len(table) - 1)], position.player
    remembered = entry.move if entry.key == key and key else NO_MOVE
    if remembered != NO_MOVE and entry.depth == depth and settles(entry, alpha, beta):
        work.move = remembered
        return int(entry.value)
    here, untried = int64(position.ball), int64(position.free[position.ball])
    best, best_move = -UNBOUNDED, NO_MOVE
    while untried and best < beta:
        move = _next_move(untried, remembered, key ^ work.salt)
        untried ^= 1 << move
        work.left -= 1
        child_key, floor = key ^ segment_key(pitch, here, move), max(alpha, best)
        rules.draw_segment(pitch, position, move)
        value = _leaf_value(pitch, position, work, mover, depth)
        if value == NOT_A_LEAF and position.player == mover:  # a bounce keeps the window and the depth
            value = alphabeta(pitch, position, table, work, child_key, depth, floor, beta)
        elif value == NOT_A_LEAF:
            value = -alphabeta(pitch, position, table, work, child_key, depth - 1, -beta, -floor)
        rules.erase_segment(pitch, position, move, mover)
        if work.left < 0:
            return 0
        if value > best:
            best, best_move = value, move
    entry.key, entry.value, entry.depth, entry.bound = key, best, depth, bound_of(best, alpha, beta)
    entry.move = work.move = best_move
    return best


@inlined
def _next_move(untried: int, remembered: int, salt: int) -> int:
    """Move ordering: the table's move first, and then clockwise from a direction that `salt` picks."""
    if (untried >> remembered) & 1:
        return remembered
    first, twice_round = salt & 7, untried | (untried << 8)
    return int(first + LOWEST[(twice_round >> first) & 0xFF]) & 7


@inlined
def _leaf_value(pitch: PitchRecord, position: Position, work: Work, mover: int, depth: int) -> int:
    """What the segment just drawn is worth to `mover`, if the search stops here."""
    if position.winner != NOBODY:
        return WON + depth if position.winner == mover else -WON - depth
    if position.player == mover:
        return NOT_A_LEAF
    if rules.flood_fill(pitch, position, work.flood, 1):  # the opponent can score
        return -WON - depth + 1
    return _evaluate(pitch, position, mover, work.forward) if depth == 1 else NOT_A_LEAF


@kernel
def _evaluate(pitch: PitchRecord, position: Position, player: int, forward: int) -> int:
    above_centre = pitch.height // 2 + 1 - position.ball // (pitch.width + 1)
    return int(forward * (above_centre if player == BLUE else -above_centre))


@kernel
def key_of(pitch: PitchRecord, position: Position) -> int:
    """Zobrist hashing: the exclusive or of a key for each drawn segment."""
    key = 0
    for point in range(pitch.points):
        drawn = pitch.blank[point] ^ position.free[point]
        for direction in range(4):
            if (drawn >> direction) & 1:
                key ^= segment_key(pitch, point, direction)
    return key


@kernel
def segment_key(pitch: PitchRecord, point: int, direction: int) -> int:
    """The same from either end."""
    return scramble(4 * min(point, point + pitch.step[direction]) + direction % 4)
