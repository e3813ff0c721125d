"""A position as sets of points, with a bit for each point, so that one instruction looks at dozens of them.

A set is a few 64-bit words, each of which holds a band of whole rows of the pitch.
"""

from functools import cache
from typing import Any

import numpy as np

from coursekit.games.football import rules
from coursekit.games.football.agents.inputs import HORIZON
from coursekit.games.football.rules import COUNT, MAX_POINTS, NOBODY, OPPOSITE, PitchRecord, Position
from coursekit.games.football.state import Pitch
from coursekit.kernels.jit import inlined, int64, kernel

MAX_BANDS, USUAL_BANDS = 8, 2
N, NE, E, SE, S, SW, W, NW = range(8)

# The sets. FREE + d: its segment in direction d is free. DOWN_TO + n: lines have left it at most n segments.
# WITHIN + n: the ball can get there before the turn has passed n + 1 times. AT: the ball is there.
FREE, DOWN_TO, WITHIN, AT, SETS = 0, 8, 16, 16 + HORIZON, 17 + HORIZON
TOUCHED = DOWN_TO + 7

BOARD = np.dtype(
    [
        *((name, np.int64) for name in ("bands", "row", "last_row")),  # the last two are shifts, in bits
        ("whole", np.int64),  # all the bits that a band uses
        ("band", np.uint64, MAX_POINTS),  # where each point is
        ("bit", np.int64, MAX_POINTS),
        ("goal", np.int64, (2, MAX_BANDS)),  # the one that each player attacks
        ("outline", np.int64, MAX_BANDS),  # the points that bounce from the start
        ("blank", np.int64, (MAX_BANDS, SETS)),  # the sets of an empty pitch
        ("sets", np.int64, (MAX_BANDS, SETS)),
        *((name, np.int64, MAX_BANDS) for name in ("reached", "passable", "spent", "frontier")),
    ]
)
Board = Any


@cache
def blank_board(pitch: Pitch) -> Board:
    """Copy it before use."""
    board, row = np.zeros(1, BOARD)[0], pitch.width + 1
    size = 63 // row * row  # the sign's bit is not used
    board["bands"], board["row"], board["last_row"] = -(-len(pitch.points) // size), row, size - row
    board["whole"] = (1 << size) - 1
    for point in range(len(pitch.points)):
        free, scorer = pitch.record["blank"][point], pitch.record["scorer"][point]
        board["band"][point], board["bit"][point] = band, bit = point // size, 1 << point % size
        board["outline"][band] |= bit * (free != rules.UNTOUCHED)
        if scorer != NOBODY:
            board["goal"][scorer, band] |= bit
        else:
            board["blank"][band, [FREE + direction for direction in rules.DIRECTIONS[free]]] |= bit
    return board


@kernel
def set_up(pitch: PitchRecord, position: Position, board: Board) -> None:
    """Make FREE and DOWN_TO those of this position."""
    for band in range(board.bands):
        for i in range(SETS):
            board.sets[band, i] = board.blank[band, i]
    for point in range(pitch.points):
        left = int64(COUNT[pitch.blank[point]])
        for direction in range(8):
            if ((pitch.blank[point] ^ position.free[point]) >> direction) & 1:
                left -= 1
                _toggle_end(board, point, direction, left)


@inlined
def toggle(pitch: PitchRecord, position: Position, board: Board, direction: int) -> None:
    """Add the position's last segment to the board, or take it off again."""
    there = np.uint64(position.ball)
    here = np.uint64(position.ball - pitch.step[direction])
    _toggle_end(board, here, direction, COUNT[position.free[here]])
    _toggle_end(board, there, direction ^ OPPOSITE, COUNT[position.free[there]])


@inlined
def _toggle_end(board: Board, point: Any, direction: int, left: int) -> None:
    board.sets[board.band[point], np.uint64(FREE + direction)] ^= board.bit[point]
    board.sets[board.band[point], np.uint64(DOWN_TO + left)] ^= board.bit[point]


@kernel
def flood(position: Position, board: Board) -> int:
    """Fill in AT and WITHIN. Give 1 if the mover can score, -1 if it cannot even end its turn, and else 0."""
    if board.bands <= USUAL_BANDS:  # given a constant, the compiler unrolls the loops
        return _flood(position, board, USUAL_BANDS)
    return _flood(position, board, board.bands)


@inlined
def _flood(position: Position, board: Board, bands: int) -> int:
    """A turn goes on from where the last could stop, and through every point that bounces."""
    for band in range(bands):
        ball = board.bit[position.ball] * (board.band[position.ball] == band)
        board.sets[band, AT] = board.reached[band] = ball
        board.spent[band] = 0
    for turn in range(HORIZON):
        for band in range(bands):
            board.passable[band] = _bouncy(board, band) | board.reached[band]
        while _find_frontier(board, bands):
            _spread(board, bands)
        goals = stops = 0
        for band in range(bands):
            board.sets[band, WITHIN + turn] = board.reached[band]
            goals |= board.reached[band] & board.goal[position.player, band]
            stops |= board.reached[band] & ~board.passable[band]
        if turn == 0 and (goals or not stops):
            return 1 if goals else -1
    return 0


@inlined
def _bouncy(board: Board, band: int) -> int:
    return int64(board.outline[band] | board.sets[band, TOUCHED])


@inlined
def _find_frontier(board: Board, bands: int) -> bool:
    """The points from which the ball can go on in this turn, and has not yet. Say whether there are any."""
    found = 0
    for band in range(bands):
        board.frontier[band] = board.reached[band] & board.passable[band] & ~board.spent[band]
        board.spent[band] |= board.frontier[band]
        found |= board.frontier[band]
    return found != 0


@inlined
def _spread(board: Board, bands: int) -> None:
    """Take one step in every direction from all of the frontier at once."""
    row, last_row, whole = board.row, board.last_row, board.whole
    for band in range(bands):
        points, free = board.frontier[band], board.sets[band]
        up = (points & free[NW]) >> 1 | (points & free[N]) | (points & free[NE]) << 1
        level = (points & free[W]) >> 1 | (points & free[E]) << 1
        down = (points & free[SW]) >> 1 | (points & free[S]) | (points & free[SE]) << 1
        board.reached[band] |= (up >> row | level | down << row) & whole
        if band > 0:
            board.reached[band - 1] |= (up << last_row) & whole
        if band < bands - 1:
            board.reached[band + 1] |= down >> last_row
