"""A pitch and a position on it, as Python sees them: immutable values over the compiled records."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from coursekit.core.arguments import whole_number
from coursekit.core.errors import InputError, one_of
from coursekit.core.packed import Packed, field
from coursekit.games.football import rules
from coursekit.games.football.rules import BLUE, DIRECTIONS, DX, DY, NOBODY, ORANGE, POSITION

Point = tuple[int, int]  # (x, y) from the top left corner. The backs of the goals are rows -1 and height + 1
Direction = int

PLAYERS = ("blue", "orange")
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
WINNER_AT, FREE_AT = (POSITION.fields[name][1] for name in ("winner", "free"))  # type: ignore[index]
FLOOD = np.zeros(1, rules.FLOOD)[0]  # scratch space. Threads can share it, since a kernel holds the GIL
TURNED, MIRRORED = str.maketrans("01234567", "45670123"), str.maketrans("01234567", "07654321")


def step(point: Point, direction: Direction) -> Point:
    return point[0] + DX[direction], point[1] + DY[direction]


def direction_name(direction: Direction) -> str:
    return f"{direction} ({COMPASS[direction]})"


def _side(player: int) -> int:
    return whole_number("The player", player, BLUE, ORANGE)


@dataclass(frozen=True)
class Pitch:
    """What never changes. The size is in squares, and each goal is two wide."""

    width: int = 8
    height: int = 10

    def __post_init__(self) -> None:
        if not all(
            side in range(rules.MIN_SIDE, rules.MAX_SIDE + 1, 2) for side in (self.width, self.height)
        ):
            raise InputError(f"A pitch's sides are even numbers from {rules.MIN_SIDE} to {rules.MAX_SIDE}.")
        vars(self).update(width=int(self.width), height=int(self.height))

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_pitch, (self.width, self.height)  # so that its tables are neither sent nor made again

    @property
    def centre(self) -> Point:
        return self.width // 2, self.height // 2

    def goal(self, player: int) -> Point:
        """The middle of the back of the goal that this player attacks."""
        return self.width // 2, -1 if _side(player) == BLUE else self.height + 1

    def number(self, point: Point) -> int:
        if (number := self._numbers.get(tuple(point))) is None:
            raise InputError(f"{point!r:.40} is not a point of the {self} pitch.")
        return number

    @cached_property
    def _numbers(self) -> dict[tuple[int, ...], int]:
        return {point: number for number, point in enumerate(self.points)}

    @cached_property
    def points(self) -> tuple[Point, ...]:
        """By number. A few, beside the goals, are off the pitch."""
        return tuple((x, y) for y, x in product(range(-1, self.height + 2), range(self.width + 1)))

    def _is_inside(self, x: float, y: float) -> bool:
        in_field = 0 < x < self.width and 0 < y < self.height
        return in_field or (abs(x - self.width / 2) < 1 and -1 < y < self.height + 1)

    @cached_property
    def record(self) -> Any:
        record = np.zeros(1, rules.PITCH)[0]
        record["width"], record["height"], record["points"] = self.width, self.height, len(self.points)
        record["step"] = [dy * (self.width + 1) + dx for dx, dy in zip(DX, DY, strict=True)]
        for number, (x, y) in enumerate(self.points):
            # A segment can be drawn exactly if its middle is strictly inside the outline.
            record["blank"][number] = sum(
                self._is_inside(x + DX[d] / 2, y + DY[d] / 2) << d for d in range(8)
            )
            record["scorer"][number] = BLUE if y < 0 else ORANGE if y > self.height else NOBODY
        return record

    @cache  # noqa: B019 (there are only so many pitches)
    def kickoff(self, player: int = BLUE) -> "State":
        player = _side(player)
        position = np.array([(self.number(self.centre), player, NOBODY, self.record["blank"])], POSITION)
        return State(self, position.tobytes(), player, "")


@cache
def _shared_pitch(width: int, height: int) -> Pitch:
    return Pitch(width, height)


class State(Packed, dtype=POSITION, compare=()):
    """Two states are equal if the lines, the ball and the mover are, in whatever order they came about."""

    pitch: Pitch
    data: bytes
    starter: int  # who kicked off
    history: str  # a digit for each segment so far

    # Who draws the next segment: 0 for blue, 1 for orange. At the end, who drew the last.
    player: int = field()
    _ball: int = field("ball")
    _winner: int = field("winner")

    @property
    def ball(self) -> Point:
        return self.pitch.points[self._ball]

    @property
    def winner(self) -> int | None:
        return None if (winner := self._winner) == NOBODY else winner

    @property
    def sure_winner(self) -> int | None:
        """The winner, or else the player to move if that one can score in this turn."""
        return self.player if self.can_score else self.winner

    @property
    def ending(self) -> str:
        """How the game ended: "goal", "own_goal", "blocked", or else "unfinished"."""
        if self.winner is None:
            return "unfinished"
        in_goal = not 0 <= self.ball[1] <= self.pitch.height
        return "goal" if self.winner == self.player else "own_goal" if in_goal else "blocked"

    @property
    def moves(self) -> tuple[Direction, ...]:
        """The directions that may be drawn now. There are none once the game is over."""
        data = self.data  # read byte by byte, since fields cost twice as much and every search comes here
        return () if data[WINNER_AT] <= ORANGE else DIRECTIONS[data[FREE_AT + data[0] + 256 * data[1]]]

    def free(self, point: Point) -> tuple[Direction, ...]:
        """The directions from any point that have not been drawn. All eight means that it is untouched."""
        on_paper = 0 <= point[0] <= self.pitch.width and -1 <= point[1] <= self.pitch.height + 1
        return DIRECTIONS[self.data[FREE_AT + self.pitch.number(point)]] if on_paper else ()

    def after(self, move: Direction) -> "State":
        """The state once one more segment is drawn."""
        if move not in self.moves:
            why = (
                f"it must be {one_of(map(direction_name, self.moves))}" if self.moves else "the game is over"
            )
            raise InputError(f"{move!r:.40} is not a move from {self.ball}: {why}.")
        position = self.record()
        rules.draw_segment(self.pitch.record, position, move := int(move))
        return State(self.pitch, position.tobytes(), self.starter, self.history + "01234567"[move])

    def play(self, digits: str) -> "State":
        """The state after several segments, such as "0 3 53". Spaces are ignored."""
        state = self
        for digit in "".join(digits.split()):
            state = state.after(int(digit) if digit in "01234567" else digit)  # type: ignore[arg-type]
        return state

    @property
    def can_score(self) -> bool:
        """Whether the player to move can reach the goal in this turn."""
        return self._winner == NOBODY and rules.flood_fill(self.pitch.record, self.record(), FLOOD, 1)

    def reach(self) -> dict[Point, str]:
        """Each point that the ball can get to in this turn, and a shortest way there."""
        ways, frontier = {self.ball: ""}, deque([self.ball] if self.moves else [])
        free, number = self.data[FREE_AT:], self.pitch._numbers  # read directly, since checks trace calls
        while frontier:
            x, y = here = frontier.popleft()
            for direction in DIRECTIONS[free[number[here]]]:
                if (there := (x + DX[direction], y + DY[direction])) not in ways:
                    ways[there] = ways[here] + str(direction)
                    if len(DIRECTIONS[free[number[there]]]) < 8 and 0 <= there[1] <= self.pitch.height:
                        frontier.append(there)
        return ways

    def shot(self) -> str:
        """A shortest turn that scores, or "" if there is none."""
        back = self.pitch.goal(self.player)[1]
        return next((way for (_, y), way in self.reach().items() if y == back), "")

    def past(self) -> Iterator["State"]:
        """Every state from the kick-off to this one."""
        yield (state := self.pitch.kickoff(self.starter))
        for digit in self.history:
            yield (state := state.after(int(digit)))

    def notation(self) -> str:
        """The game so far, with a space between turns."""
        movers = [state.player for state in self.past()]
        return "".join(" " * (i > 0 and movers[i] != movers[i - 1]) + d for i, d in enumerate(self.history))

    def turned(self) -> "State":
        """The same game seen from the other end, so that the colours change places."""
        position, count = self.record(), len(self.pitch.points)
        position["free"][:count] = rules.TURNED_BYTE[position["free"][:count][::-1]]
        position["ball"], position["player"] = count - 1 - position["ball"], 1 - self.player
        position["winner"] = NOBODY if self.winner is None else 1 - self.winner
        return State(self.pitch, position.tobytes(), 1 - self.starter, self.history.translate(TURNED))

    def mirrored(self) -> "State":
        """The same game with left and right exchanged."""
        position, (x, y) = self.record(), self.ball
        rows = position["free"][: len(self.pitch.points)].reshape(-1, self.pitch.width + 1)
        rows[:] = rules.MIRRORED_BYTE[rows[:, ::-1]]
        position["ball"] = self.pitch.number((self.pitch.width - x, y))
        return State(self.pitch, position.tobytes(), self.starter, self.history.translate(MIRRORED))

    def as_blue(self) -> "State":
        """The game as the player to move sees it, who always attacks the top."""
        return self if self.player == BLUE else self.turned()

    def as_json(self) -> dict[str, Any]:
        """For an outside program."""
        size = {"width": self.pitch.width, "height": self.pitch.height, "kickoff": self.starter}
        return {"history": self.history, "ball": self.ball, "moves": self.moves, "map": size}

    def __repr__(self) -> str:
        news = f"{PLAYERS[self.player]} to move" if self.winner is None else f"{PLAYERS[self.winner]} has won"
        return f"<ball at {self.ball} after {self.notation()!r}, {news}>"


class Refereed(State, dtype=POSITION, compare=()):
    """A game that is won as soon as the mover can score. The winner is the same, and far quicker to find."""

    @classmethod
    def of(cls, state: State) -> Self:
        position = state.record()
        if state.can_score:
            position["winner"] = state.player
        return cls(state.pitch, position.tobytes(), state.starter, state.history)

    def after(self, move: Direction) -> Self:
        return self.of(super().after(move))
