"""Positions and states as Python sees them: immutable values over the compiled records."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from coursekit.core.arguments import whole_number
from coursekit.core.errors import InputError
from coursekit.core.packed import Packed, cached, field
from coursekit.games.pacman import rules
from coursekit.games.pacman.maps import Direction, Maze, Node, World
from coursekit.games.pacman.rules import CAUGHT, GHOSTS, HEADINGS, NONE, POSITION, QUIET, STATE

Team = tuple[Direction, ...]  # a move for each of the four ghosts

IDLE = (NONE,) * GHOSTS
FOR_EVER, MAX_TIMER = 30_000, 2**15 - 1  # ticks
MAX_CHANCE = 2**63 - 1
EVENT_BYTE, PILLS_BYTE = (dtype.fields[name][1] for dtype, name in ((POSITION, "event"), (STATE, "pills")))  # type: ignore[index]

# Each side's moves, with the number by which the rules know each.
HER_CODES = {direction: direction for direction in range(HEADINGS)}
TEAM_CODES = {
    team: sum(request << (rules.REQUEST_BITS * i) for i, request in enumerate(team))
    for team in product(range(HEADINGS), repeat=GHOSTS)
}
HER_MOVES = "0 (up), 1 (right), 2 (down), 3 (left) or 4 (none)"
TEAM_MOVES = f"four moves, one for each ghost, and each of them {HER_MOVES}"
TEAM_OF_CODE = {code: team for team, code in TEAM_CODES.items()}


class Ghost(NamedTuple):
    node: Node
    heading: Direction = NONE
    edible: int = 0  # ticks left
    lair: int = 0  # ticks until it comes out

    @property
    def is_resting(self) -> bool:
        return bool(self.lair or (self.edible and self.edible % 2 == 0))


class Position(Packed, dtype=POSITION):
    """The pieces and the power pills, which is all that a search needs."""

    maze: Maze
    data: bytes

    pacman: Node = field()
    heading: Direction = field()
    ghosts: tuple[Ghost, ...] = field(into=Ghost)
    level: int = field()
    eaten: int = field()  # ghosts, since the latest power pill
    powers: int = field()

    @classmethod
    def of(cls, maze: Maze, pacman: Node, ghosts: Sequence[Ghost], heading: Direction = NONE) -> "Position":
        """Up to four ghosts, in any maze. Those that are not given stay in the lair."""
        if len(ghosts) > GHOSTS:
            raise InputError(f"A position has at most {GHOSTS} ghosts, not {len(ghosts)}.")
        team = [*ghosts, *[Ghost(maze.graph.lair, lair=FOR_EVER)] * (GHOSTS - len(ghosts))]
        record: Any = np.zeros(1, POSITION)[0]
        record["pacman"], record["heading"] = _checked_place(maze, "Pac-Man's", pacman, heading)
        if record["pacman"] == maze.graph.lair:
            raise InputError(f"Pac-Man cannot stand in the lair, which is node {maze.graph.lair}.")
        record["powers"] = (1 << len(maze.graph.powers)) - 1
        record["ghosts"] = [_checked_ghost(maze, Ghost(*ghost)) for ghost in team]
        return cls(maze, record.tobytes())

    @property
    def caught(self) -> bool:
        return self.data[EVENT_BYTE] == CAUGHT

    @property
    def is_over(self) -> bool:
        """A search stops at a capture, and when she has just eaten a power pill."""
        return self.data[EVENT_BYTE] != QUIET

    @property
    def power_pills(self) -> list[Node]:
        return _members(self.powers, self.maze.graph.powers)

    @property
    def her_moves(self) -> list[Direction]:
        """Those that a search tries: she turns back only at a junction, or next to a power pill."""
        maze, here = self.maze, self.pacman
        exits = maze.exits(here)
        by_power = maze.graph.powers and any(node in exits.values() for node in self.power_pills)
        return (list(exits) if len(exits) > 2 or by_power else maze.options(here, self.heading)) or [NONE]

    @property
    def their_moves(self) -> list[Team]:
        """Every combination of the ghosts' options."""
        choices = []
        for ghost in self.ghosts:
            options = [] if ghost.is_resting else self.maze.options(ghost.node, ghost.heading)
            choices.append(options or [NONE])
        return list(product(*choices))

    def after(self, hers: Direction, theirs: Team) -> "Position":
        """The position one tick later, if there is no chance reversal."""
        record, (request, requests) = self.record(), _codes(hers, theirs)
        rules.advance_quietly(self.maze.record, record, request, requests)
        return Position(self.maze, record.tobytes())

    def __repr__(self) -> str:
        out = ", ".join(f"{g.node} heading {g.heading}" for g in self.ghosts if not g.lair) or "none"
        return f"<Pac-Man at {self.pacman} heading {self.heading}; ghosts: {out}{'; caught' * self.caught}>"


class State(Packed, dtype=STATE, compare=["world.text"]):
    """A whole game. Both sides see all of it."""

    world: World
    data: bytes

    tick: int = field()
    level_tick: int = field()
    level: int = field("position.level")
    event: int = field("position.event")
    score: int = field()
    lives: int = field()
    extra_life: int = field()  # whether she has had it
    over: int = field()
    ghosts_eaten: int = field()

    @classmethod
    def start(cls, world: World) -> "State":
        record = np.zeros(1, STATE)[0]
        rules.start(world.mazes[0].record, record)
        return cls(world, record.tobytes())

    @property
    def maze(self) -> Maze:
        return self.world.mazes[self.level % len(self.world.mazes)]

    @cached
    def position(self) -> Position:
        """With no memory of the latest tick, so that a search can begin from it."""
        data = bytearray(self.data[: POSITION.itemsize])
        data[EVENT_BYTE] = QUIET
        return Position(self.maze, bytes(data))

    @property
    def pill_bits(self) -> bytes:
        return self.data[PILLS_BYTE:][: STATE["pills"].itemsize]

    @property
    def pills(self) -> list[Node]:
        """The nodes that still hold an ordinary pill."""
        return _members(int.from_bytes(self.pill_bits, "little"), self.maze.graph.pills)

    def step(self, hers: Direction, theirs: Team, chance: int) -> "State":
        """The next state. `rules.tick` says how the random number `chance` is used."""
        if not (type(chance) is int and 0 <= chance <= MAX_CHANCE):  # the usual case is spared a call
            chance = whole_number("The random number", chance, 0, MAX_CHANCE)
        (maze, following), record = self.world.stages[self.level], self.record()
        request, requests = _codes(hers, theirs)
        rules.tick(maze, following, record, request, requests, chance)
        return State(self.world, record.tobytes())

    def as_json(self) -> dict[str, Any]:
        """For an outside program."""
        counters, now = ("tick", "level_tick", "level", "score", "lives", "extra_life"), self.position
        return {name: getattr(self, name) for name in counters} | {
            "eaten": now.eaten,
            "pacman": {"node": now.pacman, "heading": now.heading},
            "ghosts": [ghost._asdict() for ghost in now.ghosts],
            "pills": self.pills,
            "power_pills": now.power_pills,
            "map": self.maze.graph,
        }

    def __repr__(self) -> str:
        return f"<tick {self.tick}, level {self.level}, score {self.score}, lives {self.lives}>"


def _members(bits: int, nodes: Sequence[Node]) -> list[Node]:
    return [node for i, node in enumerate(nodes) if (bits >> i) & 1]


def _checked_place(maze: Maze, whose: str, node: Node, heading: Direction) -> tuple[Node, Direction]:
    node = whole_number(f"{whose} node", node, 0, maze.size - 1)
    return node, whole_number(f"{whose} heading", heading, 0, NONE)


def _checked_ghost(maze: Maze, ghost: Ghost) -> tuple[int, ...]:
    timers = (whole_number("A ghost's timer", ticks, 0, MAX_TIMER) for ticks in (ghost.edible, ghost.lair))
    return *_checked_place(maze, "A ghost's", ghost.node, ghost.heading), *timers


def _codes(hers: Direction, theirs: Team) -> tuple[int, int]:
    """Both sides' moves as the rules take them. They may come as any kind of number, in any kind of row."""
    try:
        return HER_CODES[hers], TEAM_CODES[tuple(theirs)]
    except (KeyError, TypeError):
        if not (isinstance(hers, Hashable) and hers in HER_CODES):
            raise InputError(f"{hers!r:.40} is not a move for Pac-Man. It must be {HER_MOVES}.") from None
        raise InputError(f"{theirs!r:.60} is not a move for the ghosts. It must be {TEAM_MOVES}.") from None
