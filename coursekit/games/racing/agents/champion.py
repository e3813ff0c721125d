"""The champion: what its network is shown, and what the answers mean.

It sees its own speed and the shape of the next 180 m, and no plan. It drives many cars at once in training,
so arrays here have a row for each car.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from coursekit.algorithms.neural import Array, Perceptron
from coursekit.core.agent import Decision
from coursekit.games.racing import draw
from coursekit.games.racing.agents import traffic
from coursekit.games.racing.agents.behaviours import CREEP, steering_for
from coursekit.games.racing.geometry import AHEAD, ASIDE, CURVATURE, DIRECTION, LEFT, RIGHT, SPACING
from coursekit.games.racing.observation import Observation
from coursekit.games.racing.rules import GRIP, TOP_SPEED
from coursekit.games.racing.state import ROAD, Controls
from coursekit.kernels.jit import kernel

NEAR = np.array([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18])  # the points at which it sees both edges
FAR = np.array([*range(1, 21), *range(22, 37, 2)])  # and those at which it sees the curvature
# Where each input stands. The last three are the first of a run.
PACE, AGILITY, ANGLE, DRIFT, LEFT_ROOM, RIGHT_ROOM, LEFT_EDGE = range(7)
RIGHT_EDGE, BENDS = LEFT_EDGE + len(NEAR), LEFT_EDGE + 2 * len(NEAR)
SIZES = (BENDS + len(FAR), 128, 96, 64, 2)
SLOWEST, PULL, SPEED_RANGE = 9.0, 1.6 * GRIP, 6.0
WARY = 1.03  # practice leaves nothing in hand for a rare bend, so in a race its speedometer reads high

# In a mirror, left and right change places, and every turn goes the other way.
SWAPPED = np.r_[:LEFT_ROOM, RIGHT_ROOM, LEFT_ROOM, RIGHT_EDGE:BENDS, LEFT_EDGE:RIGHT_EDGE, BENDS : SIZES[0]]
INPUT_SIGNS = np.where(np.isin(SWAPPED, [PACE, AGILITY, LEFT_ROOM, RIGHT_ROOM]), 1, -1).astype(np.float32)
OUTPUT_SIGNS = np.array([-1, 1], np.float32)


def full_turn(speed: Any) -> Any:
    """The curvature that an output of 1 asks for. A fast car needs far finer steering than a slow one."""
    return PULL / np.maximum(speed, SLOWEST) ** 2


_full_turn, _steering_for = kernel(full_turn), kernel(steering_for)


@kernel
def measure(road: Any, speed: float, offset: float, row: Array) -> None:
    """Fill in one car's inputs, which are yet to be `squashed`."""
    turn, direction = _full_turn(speed), road[0, DIRECTION]
    row[PACE], row[AGILITY] = speed / 12 - 2, turn * 10
    row[ANGLE], row[DRIFT] = direction * 5, direction * speed / 3
    row[LEFT_ROOM], row[RIGHT_ROOM] = road[0, LEFT] + offset, road[0, RIGHT] - offset
    for i in range(len(NEAR)):  # how hard a turn would take the car to each edge
        point = road[NEAR[i]]
        cos, sin = math.cos(point[DIRECTION]), math.sin(point[DIRECTION])
        for first, room in ((LEFT_EDGE, -point[LEFT]), (RIGHT_EDGE, point[RIGHT])):
            ahead, aside = point[AHEAD] - room * sin, point[ASIDE] + room * cos
            row[first + i] = 4 * aside / (ahead * ahead + aside * aside + 1) / turn
    for i in range(len(FAR)):
        row[BENDS + i] = road[FAR[i], CURVATURE] * 100


def squashed(rows: Array) -> Array:
    """Small differences near 0 still show, and nothing is huge."""
    inputs = np.arcsinh(rows)
    inputs[:, :ANGLE] = rows[:, :ANGLE]
    inputs[:, LEFT_ROOM:LEFT_EDGE] -= 2
    return inputs


def _with_mirror_images(inputs: Array) -> Array:
    return np.concatenate([inputs, inputs[:, SWAPPED] * INPUT_SIGNS])


def both_ways(inputs: Array, outputs: Any) -> tuple[Array, Array]:
    """These examples, and then each as it would be in a mirror."""
    return _with_mirror_images(inputs), np.vstack([outputs, outputs * OUTPUT_SIGNS], dtype=np.float32)


def answers(network: Perceptron, inputs: Array) -> Array:
    """Each car's turn and push. It asks about the mirror image too, so that some of the errors cancel."""
    outputs = network(_with_mirror_images(inputs))
    return np.asarray((outputs[: len(inputs)] + outputs[len(inputs) :] * OUTPUT_SIGNS) / 2, np.float32)


@kernel
def controls_for(turn: float, push: float, speed: float, limit: float) -> Controls:
    return _steering_for(_full_turn(speed) * turn), max(CREEP, min(limit, speed + SPEED_RANGE * push))


@dataclass(frozen=True)
class Champion:
    network: Perceptron
    practised: bool  # against the clock and in traffic, so the state machine leaves the overtaking to it

    def controls(self, seen: Observation) -> Controls:
        road, rows = np.empty(ROAD), np.empty((1, SIZES[0]), np.float32)
        road[:], speed, offset, limit = seen.road, float(seen.speed), float(seen.offset), TOP_SPEED
        if self.practised and seen.rivals:
            limit = traffic.fence_off(road, speed, offset, np.array(seen.rivals, float))
        measure(road, WARY * speed if self.practised else speed, offset, rows[0])
        ((turn, push),) = answers(self.network, squashed(rows)).tolist()
        return controls_for(turn, push, speed, limit)

    def __call__(self, seen: Observation) -> Decision:
        return Decision(self.controls(seen), partial(draw.sight, seen, SPACING * FAR[-1]))
