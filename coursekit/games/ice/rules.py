"""The rules of thin ice, as a Markov decision process.

Actions: push off up, right, down or left. With the chance `noise` the penguin slips to one side instead.
Score: each move costs `cost`. A bucket pays its number of fish, and a hole pays -10.
End: a bucket or a hole is reached.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from coursekit.algorithms.mdp import Outcome
from coursekit.core.arguments import finite_number
from coursekit.core.cells import Cell
from coursekit.core.errors import InputError, one_of
from coursekit.core.scene import Drawable

ICE, ROCK, START, HOLE = ".", "#", "S", "X"
PRIZES = {HOLE: -10} | {str(fish): fish for fish in range(1, 10)}
MOVES = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
ACTIONS = tuple(MOVES)
LIMITS = {"noise": (0, 1), "cost": (-100, 100), "discount": (0, 0.999)}


@dataclass(frozen=True, repr=False)
class Rink(Drawable):
    """A map with its settings. It is an MDP whose states are cells, `(x, y)` from the top left."""

    rows: tuple[str, ...]
    noise: float = 0.2
    cost: float = 0.1
    discount: float = 0.95

    def __post_init__(self) -> None:
        vars(self).update({name: finite_number(name, getattr(self, name), *LIMITS[name]) for name in LIMITS})

    def __reduce__(self) -> tuple[Any, ...]:
        return Rink, (self.rows, self.noise, self.cost, self.discount)  # without its tables

    def but(self, **settings: Any) -> Self:
        """The same rink with another `noise`, `cost` or `discount`."""
        return replace(self, **settings)

    @cached_property
    def tiles(self) -> dict[Cell, str]:
        """Every cell that is not rock."""
        return {(x, y): tile for y, row in enumerate(self.rows) for x, tile in enumerate(row) if tile != ROCK}

    @cached_property
    def states(self) -> tuple[Cell, ...]:
        return tuple(self.tiles)

    @cached_property
    def start(self) -> Cell:
        return next(cell for cell, tile in self.tiles.items() if tile == START)

    def actions(self, cell: Cell) -> tuple[str, ...]:
        """There are none where the game has ended."""
        return () if self.tiles[cell] in PRIZES else ACTIONS

    def outcomes(self, cell: Cell, action: str) -> tuple[Outcome, ...]:
        """The intended move, and then any slips. Against a rock or the edge, it stays where it is."""
        if action not in ACTIONS or self.tiles[cell] in PRIZES:
            why = f"It must be {one_of(map(repr, MOVES))}" if self.actions(cell) else "The game ends there"
            raise InputError(f"{action!r:.40} is not an action at {cell}. {why}.")
        return self._outcomes[cell, action]

    @cached_property
    def _outcomes(self) -> dict[tuple[Cell, str], tuple[Outcome, ...]]:
        return {(cell, action): self._work_out(cell, action) for cell in self.states for action in MOVES}

    def _work_out(self, cell: Cell, action: str) -> tuple[Outcome, ...]:
        (x, y), (dx, dy), slip = cell, MOVES[action], self.noise / 2
        ways = (1 - self.noise, (x + dx, y + dy)), (slip, (x + dy, y - dx)), (slip, (x - dy, y + dx))
        ends = ((chance, there if there in self.tiles else cell) for chance, there in ways if chance)
        return tuple(Outcome(chance, PRIZES.get(self.tiles[end], 0) - self.cost, end) for chance, end in ends)

    def route(self, policy: Mapping[Cell, str]) -> list[Cell]:
        """The cells that a policy leads through if the penguin never slips, until it ends or goes round."""
        firm, way = self.but(noise=0), [self.start]
        while way[-1] in policy and (there := firm.outcomes(way[-1], policy[way[-1]])[0].state) not in way:
            way.append(there)
        return way

    @property
    def settings(self) -> str:
        return " ".join(f"{name}={getattr(self, name)!r}" for name in LIMITS)

    def __str__(self) -> str:
        return "\n".join([self.settings, *self.rows])

    def __repr__(self) -> str:
        return f"<rink {'/'.join(self.rows)} with {self.settings}>"


class State(NamedTuple):
    cell: Cell
    score: float = 0.0


class View(NamedTuple):
    """What the penguin observes: all the rules, and where it is."""

    rink: Rink
    cell: Cell

    def as_json(self) -> dict[str, Any]:
        """For an outside program."""
        return {"cell": self.cell, "map": {name: getattr(self.rink, name) for name in ("rows", *LIMITS)}}
