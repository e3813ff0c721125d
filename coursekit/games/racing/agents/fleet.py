"""Many short races at once, for the champion to train in.

The cars obey the real model, but there is no grass, barrier or collision. A fine stands in for those, and
grows smoothly, so that it shows which way is better.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from coursekit.algorithms.neural import Array
from coursekit.games.racing import geometry, rules
from coursekit.games.racing.agents import champion, traffic
from coursekit.games.racing.generator import generate
from coursekit.games.racing.geometry import LEFT, RIGHT, RIVAL_COLUMNS, CarRecord, Cars, Nodes
from coursekit.games.racing.rules import CAR, LOCK, RESPONSE, STEPS, TICK, TOP_SPEED
from coursekit.games.racing.state import ROAD
from coursekit.games.racing.track import Track
from coursekit.kernels.jit import int64, kernel

SEATS, HELD_TICKS = 6, 3  # cars in a race, and how long each answer of the network is kept to
SECONDS, MOMENTS = HELD_TICKS * TICK, 160  # that is one moment, and a race has so many
EDGE_MARGIN, FENCE_MARGIN = 1.2, 0.9  # a car that is any nearer pays a fine
FINE = 40.0  # in m/s, for the square of the metres by which it is too near
BRINK, GRAVE = 0.55, 6.0  # this near to a real edge, it pays so many times as much again
STEEPEST, LOST = 1.5, 3.0  # beyond so many metres the fine steepens no more, and the car's race is over
ENLARGED = (1.8, 1.8, 1, 1)  # every fourth track, for long straights and fast bends on as narrow a road


class View(NamedTuple):
    """Each array has a row for each car."""

    roads: Any  # with the rivals fenced off
    inputs: Array
    limits: Any  # on its speed
    fines: Any
    strays: Any  # how far it is beyond the real edge, which is negative on the road


def new_tracks(count: int, rng: np.random.Generator) -> list[Track]:
    seeds = rng.integers(10**6, 10**12, count).tolist()  # small seeds are left for testing
    plans = (generate(seed, int(rng.integers(800, 4000))) for seed in seeds)
    return [Track(plan if i % 4 else plan * ENLARGED) for i, plan in enumerate(plans)]


class Fleet:
    """A race on each track. In half of them, a fast car starts close behind some that are held back."""

    def __init__(self, tracks: Sequence[Track], rng: np.random.Generator) -> None:
        self.nodes = np.concatenate([track.nodes for track in tracks])
        self.firsts = np.cumsum([0, *(len(track.nodes) for track in tracks)])
        cars, top_speeds = np.zeros((len(tracks), SEATS), CAR), np.full((len(tracks), SEATS), TOP_SPEED)
        for race, track in enumerate(tracks):
            gaps = np.full(SEATS, track.length / SEATS)
            if race % 2:
                gaps, top_speeds[race, 1:] = rng.uniform(6, 22, SEATS), rng.triangular(2, 24, 34, SEATS - 1)
            for car, distance in zip(cars[race], rng.uniform(0, track.length) + gaps.cumsum(), strict=True):
                speed = rng.uniform(0, 10)
                rules.place(
                    track.nodes, car, distance, rng.uniform(-2.5, 2.5), rng.normal(0, 1.2 / (3 + speed))
                )
                car["speed"] = speed
        self.cars, self.top_speeds = cars.ravel(), top_speeds.ravel()

    def view(self, copies: Cars) -> View:
        """`copies` has a row of all the cars, and then any rows in which they have been moved a little."""
        count = copies.size
        rows = np.empty((count, champion.SIZES[0]), np.float32)
        view = View(
            np.empty((count, *ROAD)), rows, np.tile(self.top_speeds, len(copies)), *np.empty((2, count))
        )
        _look_all(self.nodes, self.firsts, copies, np.empty((SEATS, len(RIVAL_COLUMNS))), view)
        return view._replace(inputs=champion.squashed(rows))


@kernel
def _look_all(all_nodes: Nodes, firsts: Any, copies: Cars, rivals: Any, view: View) -> None:
    """Every copy of a car has the same rivals, who are those of the first row."""
    count = copies.shape[1]
    for race in range(count // SEATS):
        nodes, first = all_nodes[firsts[race] : firsts[race + 1]], race * SEATS
        for copy in range(len(copies)):
            for i in range(first, first + SEATS):
                _locate(nodes, copies[copy, i])
        for i in range(first, first + SEATS):
            _, near = geometry.look(nodes, copies[0][first : first + SEATS], i - first, view.roads[i], rivals)
            for copy in range(len(copies)):
                row = copy * count + i
                if copy:
                    geometry.survey(nodes, copies[copy, i], view.roads[row])
                _size_up(copies[copy, i], rivals[:near], view, row)


@kernel
def _locate(nodes: Nodes, car: CarRecord) -> None:
    car.segment, share, car.offset = geometry.locate(nodes, int64(car.segment), car.x, car.y)
    along = nodes[car.segment].along + share * nodes[car.segment].length
    car.distance += geometry.wrapped(along - car.distance, geometry.lap_length(nodes))


@kernel
def _size_up(car: CarRecord, rivals: Any, view: View, row: int) -> None:
    road = view.roads[row]
    view.strays[row] = _stray(road, car.offset)
    view.limits[row] = min(view.limits[row], traffic.fence_off(road, car.speed, car.offset, rivals))
    view.fines[row] = _fine(view.strays[row] + EDGE_MARGIN) + GRAVE * _fine(view.strays[row] + BRINK)
    view.fines[row] += _fine(_stray(road, car.offset) + FENCE_MARGIN)
    champion.measure(road, car.speed, car.offset, view.inputs[row])


@kernel
def _stray(road: Any, offset: float) -> float:
    metres: float = max(-offset - road[0, LEFT], offset - road[0, RIGHT])
    return metres


@kernel
def _fine(excess: float) -> float:
    steep = min(max(0.0, excess), STEEPEST)
    return SECONDS * FINE * steep * (2 * excess - steep)


@kernel
def drive(cars: Cars, answers: Any, limits: Any) -> None:
    for i in range(len(cars)):
        car = cars[i]
        for _ in range(HELD_TICKS):
            steering, wanted = champion.controls_for(answers[i, 0], answers[i, 1], car.speed, limits[i])
            for _ in range(STEPS):
                rules.advance(car, LOCK * steering, (wanted - car.speed) / RESPONSE)
