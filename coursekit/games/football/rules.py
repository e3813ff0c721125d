"""The rules of paper football, compiled. They are those of CodinGame's Paper Soccer and of kurnik."""

from typing import Any

from coursekit.games.football.layout import FAR, LOWEST, NOBODY, UNTOUCHED
from coursekit.kernels.jit import kernel

Pitch = Any  # a record of PITCH, and so on
Position = Any
Flood = Any


@kernel
def draw(pitch: Pitch, position: Position, direction: int) -> None:
    """Draw a free segment from the ball."""
    here, mover = position.ball, position.player
    there = here + pitch.step[direction]
    bounces = position.free[there] != UNTOUCHED
    _toggle(position, here, there, direction)
    position.ball = there
    if pitch.scorer[there] != NOBODY:
        position.winner = pitch.scorer[there]
    elif position.free[there] == 0:
        position.winner = 1 - mover
    elif not bounces:
        position.player = 1 - mover


@kernel
def erase(pitch: Pitch, position: Position, direction: int, mover: int) -> None:
    """Take back the last segment."""
    here = position.ball - pitch.step[direction]
    _toggle(position, here, position.ball, direction)
    position.ball, position.player, position.winner = here, mover, NOBODY


@kernel
def _toggle(position: Position, here: int, there: int, direction: int) -> None:
    position.free[here] ^= 1 << direction
    position.free[there] ^= 1 << (direction ^ 4)


@kernel
def spread(pitch: Pitch, position: Position, flood: Flood, turns: int) -> bool:
    """Fill in `flood.away` for this many turns. Say whether the mover can score in the first.

    Within a turn the flood goes on only from points that bounce, so this costs one visit to each point,
    however many ways there are of getting there.
    """
    for point in range(pitch.points):
        flood.away[point] = FAR
    flood.away[position.ball], flood.stops[0] = 0, position.ball
    stops, scores = 1, False
    for turn in range(turns):
        for i in range(stops):
            flood.queue[i] = flood.stops[i]
        waiting, stops = stops, 0
        while waiting:
            waiting -= 1
            here = flood.queue[waiting]
            free = position.free[here]
            while free:
                there = here + pitch.step[LOWEST[free]]
                free &= free - 1
                if flood.away[there] != FAR:
                    continue
                flood.away[there] = turn
                if pitch.scorer[there] != NOBODY:
                    scores |= turn == 0 and pitch.scorer[there] == position.player
                elif position.free[there] == UNTOUCHED:
                    flood.stops[stops] = there
                    stops += 1
                else:
                    flood.queue[waiting] = there
                    waiting += 1
    return scores
