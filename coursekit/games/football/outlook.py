"""A position in a few numbers: for each move, where the ball could go in the turn after it.

Orange's pitch and directions are turned round, so that one network plays at either end.
"""

from typing import Any

import numpy as np

from coursekit.algorithms.brain import Board
from coursekit.games.football import rules
from coursekit.games.football.rules import FAR, NOBODY, OPPOSITE, UNTOUCHED, Flood, PitchRecord, Position
from coursekit.games.football.state import FLOOD, Direction, Refereed, State
from coursekit.kernels.jit import kernel

# Where each group begins. A group has an entry for each direction, clockwise from the mover's attack.
FREE = 0  # 1 if the segment may be drawn. If not, that direction's other entries are 0
AGAIN = 8  # 1 if the mover would move again
GOAL = 16  # 1 or -1 if the mover wins or loses at once, or to a shot by whoever moves next
FRONT, BACK = 24, 32  # the highest and lowest rows at which that next turn can end, from -1 to 1
STOPS = 40  # at how many points it can end, as a share of MANY
THEIRS, OURS = 48, 56  # how near each goal then is, in turns. 0 means beyond the HORIZON, or walled off
ACROSS, ALONG = 64, 65  # single entries: where the ball is
INPUTS, MANY, HORIZON = 66, 8, 5


@kernel
def _write(pitch: PitchRecord, position: Position, flood: Flood, numbers: Any) -> None:
    mover = position.player
    for direction in range(8):
        move = direction ^ (OPPOSITE * mover)
        if (position.free[position.ball] >> move) & 1:
            rules.draw_segment(pitch, position, move)
            _write_move(pitch, position, flood, mover, numbers[direction:])
            rules.erase_segment(pitch, position, move, mover)
    across = 2 * (position.ball % (pitch.width + 1)) / pitch.width - 1
    numbers[ACROSS], numbers[ALONG] = -across if mover else across, _height(pitch, position.ball, mover)


@kernel
def _write_move(pitch: PitchRecord, then: Position, flood: Flood, mover: int, numbers: Any) -> None:
    numbers[FREE], numbers[AGAIN] = 1, then.player == mover
    if then.winner != NOBODY or rules.flood_fill(pitch, then, flood, HORIZON):
        numbers[GOAL] = 1 if (then.player if then.winner == NOBODY else then.winner) == mover else -1
        return
    front, back, stops = -1.0, 1.0, 0
    for point in range(pitch.points):
        if pitch.scorer[point] != NOBODY and flood.away[point] != FAR:
            goal = THEIRS if pitch.scorer[point] == mover else OURS
            numbers[goal] = max(numbers[goal], 1 - flood.away[point] / HORIZON)
        elif flood.away[point] == 0 and then.free[point] == UNTOUCHED:
            height = _height(pitch, point, mover)
            front, back, stops = max(front, height), min(back, height), stops + 1
    numbers[FRONT], numbers[BACK], numbers[STOPS] = front, back, min(stops / MANY, 1)


@kernel
def _height(pitch: PitchRecord, point: int, player: int) -> float:
    """From -1 in the player's own goal to 1 in the other."""
    height: float = 1 - 2 * (point // (pitch.width + 1)) / (pitch.height + 2)
    return -height if player else height


def inputs(state: State) -> Any:
    _write(state.pitch.record, state.record(), FLOOD, numbers := np.zeros(INPUTS, np.float32))
    return numbers


def slots(state: State) -> dict[Direction, int]:
    turn = OPPOSITE * state.player
    return {move: move ^ turn for move in state.moves}


BOARD = Board(inputs, slots, (INPUTS, 8), Refereed.of, lambda state: int(state.shot()[0]))
