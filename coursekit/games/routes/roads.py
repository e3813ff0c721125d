"""Road maps, and the search problems that they pose."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from coursekit.core.arguments import finite_number
from coursekit.core.errors import unknown
from coursekit.core.scene import Point

Road = tuple[str, str, float]  # (from, to, length)


class RoadMap:
    """Named places, where to draw them (y grows southward), and the roads between them."""

    def __init__(
        self,
        places: Mapping[str, Point],
        roads: Iterable[Road],
        one_way: bool = False,
        label_sides: Mapping[str, Point] | None = None,
    ) -> None:
        self.label_sides = label_sides or {}  # where a crowded place's name goes, as a unit vector
        self.places = dict(places)
        self.roads = list(roads)
        self.one_way = one_way
        self.neighbours: dict[str, dict[str, float]] = {place: {} for place in places}
        for place, point in self.places.items():
            for coordinate in point:
                finite_number(f"A coordinate of {place}", coordinate)
        for a, b, length in self.roads:
            self.require_places(a, b)
            finite_number(f"The length of the road from {a} to {b}", length, 0)
            shortest = min(length, self.neighbours[a].get(b, math.inf))
            self.neighbours[a][b] = shortest
            if not one_way:
                self.neighbours[b][a] = shortest

    def require_places(self, *names: str) -> None:
        for name in names:
            if name not in self.places:
                raise unknown("place", name, map(str, self.places))

    def straight_line(self, a: str, b: str) -> float:
        return math.dist(self.places[a], self.places[b])

    def edges(self) -> list[Road]:
        """Every road, once for each direction in which it can be driven."""
        return [(a, b, length) for a, ways in self.neighbours.items() for b, length in ways.items()]


@dataclass(frozen=True)
class RouteProblem:
    """Drive from `start` to `goal`. A state is the name of a place."""

    map: RoadMap
    start: str
    goal: str

    def __post_init__(self) -> None:
        self.map.require_places(self.start, self.goal)

    def is_goal(self, place: str) -> bool:
        return place == self.goal

    def successors(self, place: str) -> list[tuple[str, str, float]]:
        return [(f"drive to {b}", b, length) for b, length in self.map.neighbours[place].items()]


Errands = tuple[str, frozenset[str]]  # where we are, and where we still have to call


@dataclass(frozen=True)
class TourProblem:
    """Drive from `depot` through all the `stops`, in any order, and finish at whichever is last."""

    map: RoadMap
    depot: str
    stops: frozenset[str]

    def __post_init__(self) -> None:
        self.map.require_places(self.depot, *self.stops)

    @property
    def start(self) -> Errands:
        return self.depot, self.stops - {self.depot}

    def is_goal(self, state: Errands) -> bool:
        return not state[1]

    def successors(self, state: Errands) -> list[tuple[str, Errands, float]]:
        place, remaining = state
        roads = self.map.neighbours[place].items()
        return [(f"drive to {b}", (b, remaining - {b}), length) for b, length in roads]
