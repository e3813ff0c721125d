"""The rules of the ghost hunt. Everyone moves a whole cell at a time, in one of Pac-Man's mazes.

A tick: she moves, and catches any ghost on her new cell. The others move. Then she hears each one.
Score: 100 for each ghost, less 1 for each tick.
End: every ghost is caught.
"""

from collections import Counter, deque
from functools import cache, lru_cache
from typing import Any, NamedTuple

from coursekit.core.cells import Cell, steps_apart
from coursekit.core.errors import InputError, one_of
from coursekit.core.scene import Drawable
from coursekit.games.pacman.files import CELL
from coursekit.games.pacman.maps import Node, maze_of

MOVES = ("up", "right", "down", "left", "stay")
ERRORS = {-3: 1, -2: 2, -1: 3, 0: 4, 1: 3, 2: 2, 3: 1}  # in a sound, each with its weight
SHYNESS = 2  # a step away from her is this many times as likely as any other, or as staying
PER_GHOST = 100

Sound = int | None  # roughly the distance, or None from a ghost that is caught


class Night(Drawable):
    """A maze, and how ghosts move and sound in it. A cell is `(x, y)` from the top left."""

    def __init__(self, text: str) -> None:
        self.text, self._maze = text, maze_of(text)
        self.start = self._cell_of(self._maze.graph.start)
        self._exits = self._explore(self._maze.at(*self.start))
        self.cells = tuple(sorted(self._exits))
        if len(self.cells) < 2:
            raise InputError("line 1: a hunt needs a maze in which she can reach another cell.")
        self._distances_to, self._moves = cache(self._flood), lru_cache(256)(self._all_moves)

    def __reduce__(self) -> tuple[Any, ...]:
        return night_of, (self.text,)

    def __repr__(self) -> str:
        return f"<maze of {len(self.cells)} cells>"

    def exits(self, cell: Cell) -> dict[str, Cell]:
        """Where each open way leads."""
        return dict(self._exits[cell])

    def after(self, cell: Cell, move: str) -> Cell:
        """Against a hedge, she stays where she is."""
        if move not in MOVES:
            raise InputError(f"{move!r:.40} is not a move. It must be {one_of(map(repr, MOVES))}.")
        return self._exits[cell].get(move, cell)

    def distance(self, a: Cell, b: Cell) -> int:
        """The fewest steps along the paths."""
        return self._distances_to(b)[a]

    def towards(self, cell: Cell, goal: Cell) -> str:
        """The first move of a shortest way."""
        return min(self._exits[cell], key=lambda move: self.distance(self._exits[cell][move], goal))

    def ghost_moves(self, ghost: Cell, her: Cell) -> dict[Cell, float]:
        """The chance of each next cell. A ghost never steps onto her, and one that is caught stays."""
        options = [ghost, *(cell for cell in self._exits[ghost].values() if her not in (cell, ghost))]
        weights = {c: SHYNESS if steps_apart(c, her) > steps_apart(ghost, her) else 1 for c in options}
        total = sum(weights.values())
        return {cell: weight / total for cell, weight in weights.items()}

    def moves(self, her: Cell) -> dict[Cell, dict[Cell, float]]:
        """The transition model: `ghost_moves` for every cell. It is shared, so do not change it."""
        return self._moves(her)

    def sounds(self, ghost: Cell, her: Cell) -> dict[Sound, float]:
        """The chance of each sound. Sound goes through hedges, so it gives the Manhattan distance."""
        return dict(_sounds_at(steps_apart(ghost, her)))

    def likelihood(self, sound: Sound, her: Cell) -> dict[Cell, float]:
        """The sensor model: for every cell, the chance that a ghost there would make this sound."""
        return {cell: _sounds_at(steps_apart(cell, her)).get(sound, 0.0) for cell in self.cells}

    def anywhere(self) -> dict[Cell, float]:
        """The belief before the first tick: every cell but her start is equally likely."""
        return {cell: 1 / (len(self.cells) - 1) for cell in self.cells if cell != self.start}

    def _all_moves(self, her: Cell) -> dict[Cell, dict[Cell, float]]:
        return {cell: self.ghost_moves(cell, her) for cell in self.cells}

    def _cell_of(self, node: Node) -> Cell:
        x, y = self._maze.points[node]
        return x // CELL, y // CELL

    def _explore(self, first: Node) -> dict[Cell, dict[str, Cell]]:
        """The cells that she can reach, each with its exits."""
        exits, frontier = dict[Cell, dict[str, Cell]](), [first]
        while frontier:
            if (cell := self._cell_of(node := frontier.pop())) not in exits:
                ways = {MOVES[way]: self._walk(node, way) for way in self._maze.exits(node)}
                exits[cell] = {move: self._cell_of(end) for move, end in ways.items()}
                frontier += ways.values()
        return exits

    def _walk(self, node: Node, way: int) -> Node:
        for _ in range(CELL):
            node = self._maze.exits(node).get(way, node)
            if not any(coordinate % CELL for coordinate in self._maze.points[node]):
                break
        return node

    def _flood(self, goal: Cell) -> dict[Cell, int]:
        steps, frontier = {goal: 0}, deque([goal])
        while frontier:
            for there in self._exits[here := frontier.popleft()].values():
                if there not in steps:
                    steps[there] = steps[here] + 1
                    frontier.append(there)
        return steps


@lru_cache(maxsize=8)
def night_of(text: str) -> Night:
    """From a maze's name or its text."""
    return Night(text)


@cache
def _sounds_at(distance: int) -> dict[Sound, float]:
    if not distance:
        return {None: 1.0}
    weights = Counter[Sound]()
    for error, weight in ERRORS.items():
        weights[max(0, distance + error)] += weight
    return {sound: weight / weights.total() for sound, weight in weights.items()}


class State(NamedTuple):
    her: Cell
    ghosts: tuple[Cell | None, ...]  # None once it is caught
    sounds: tuple[Sound, ...]
    ticks: int = 0
    heading: int = 0


class View(NamedTuple):
    """What she observes: the maze, her own cell, and a sound from each ghost."""

    night: Night
    me: Cell
    sounds: tuple[Sound, ...]

    def as_json(self) -> dict[str, Any]:
        """For an outside program."""
        exits = [[cell, self.night.exits(cell)] for cell in self.night.cells]
        return {"me": self.me, "sounds": self.sounds, "map": {"exits": exits}}
