"""What the champion's network is told. Orange sees the pitch turned round, as if it were blue."""

from typing import Any

import numpy as np

from coursekit.games.football import rules
from coursekit.games.football.rules import BLUE, COUNT, POSITION, Flood, PitchRecord, Position
from coursekit.games.football.state import FLOOD, FREE_AT, Pitch
from coursekit.kernels.jit import inlined, int64, kernel
from coursekit.kernels.sparse import OnesMatrix

# The inputs for one point: how many turns away it is, how many free segments it has left,
# which four of its segments are drawn (its neighbours own the others), and whether the ball is there.
HORIZON = 6
AWAY, LEFT, DRAWN, BALL, INPUTS_PER_POINT = 0, HORIZON, HORIZON + 8, HORIZON + 12, HORIZON + 13
MOST_ON = 7  # of one point's inputs

Rows = Any  # a row of bytes for each position: its record, without the room for larger pitches


def input_count(pitch: Pitch) -> int:
    return len(pitch.points) * INPUTS_PER_POINT


def as_rows(pitch: Pitch, positions: Any) -> Rows:
    """From an array of POSITION records."""
    return positions.view(np.uint8).reshape(-1, POSITION.itemsize)[:, : FREE_AT + len(pitch.points)].copy()


def mirrored(pitch: Pitch, rows: Rows) -> Rows:
    """With left and right exchanged."""
    across, rows = np.arange(len(pitch.points)).reshape(-1, pitch.width + 1)[:, ::-1].ravel(), rows.copy()
    balls = rows[:, : POSITION["ball"].itemsize].view(POSITION["ball"])
    balls[:], rows[:, FREE_AT:] = across[balls], rules.MIRRORED_BYTE[rows.take(FREE_AT + across, axis=1)]
    return rows


def encode(pitch: Pitch, rows: Rows) -> OnesMatrix:
    """A batch of inputs, for training."""
    positions = np.zeros(len(rows), POSITION)
    positions.view(np.uint8).reshape(len(rows), -1)[:, : rows.shape[1]] = rows
    places, starts = np.empty(MOST_ON * rows.size, np.int32), np.zeros(len(rows) + 1, np.int64)
    _list_all(pitch.record, positions, FLOOD, places, starts)
    return OnesMatrix(places[: starts[-1]], starts, input_count(pitch))


@kernel
def _list_all(pitch: PitchRecord, positions: Any, flood: Flood, places: Any, starts: Any) -> None:
    for row in range(len(positions)):
        rules.flood_fill(pitch, positions[row], flood, HORIZON)
        starts[row + 1] = starts[row] + _list_active(pitch, positions[row], flood, places[starts[row] :])


@kernel
def _list_active(pitch: PitchRecord, position: Position, flood: Flood, active: Any) -> int:
    """List the inputs that are on, and count them."""
    count, turned = 0, position.player != BLUE
    for point in range(pitch.points):
        base = (pitch.points - 1 - point if turned else point) * INPUTS_PER_POINT
        drawn = int64(pitch.blank[point] ^ position.free[point])
        count = _append(active, count, base + AWAY + flood.away[point], flood.away[point] < HORIZON)
        count = _append(active, count, base + LEFT + COUNT[position.free[point]], drawn != 0)
        owned = (drawn >> 4) if turned else drawn
        for direction in range(4):
            count = _append(active, count, base + DRAWN + direction, (owned >> direction) & 1 != 0)
    active[count] = (pitch.points - 1 - position.ball if turned else position.ball) * INPUTS_PER_POINT + BALL
    return count + 1


@inlined
def _append(active: Any, count: int, number: int, is_on: bool) -> int:
    """An input that is off is written over by the next, which is quicker than an `if`."""
    active[np.uint64(count)] = number
    return count + is_on
