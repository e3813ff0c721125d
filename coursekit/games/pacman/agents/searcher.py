"""The compiled alpha-beta as Python uses it, and what every player that searches needs."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from coursekit.algorithms.deepening import in_slices, iterative_deepening
from coursekit.core.agent import Agent, Decision
from coursekit.core.arguments import limit, whole_number
from coursekit.core.budget import Budget, Meter
from coursekit.core.scene import Shape
from coursekit.games.pacman import draw
from coursekit.games.pacman.agents import alphabeta
from coursekit.games.pacman.agents.alphabeta import DEATH, MAX_DEPTH, MAX_SLOTS
from coursekit.games.pacman.agents.evaluation import weights_of
from coursekit.games.pacman.agents.flood import territory_overlay
from coursekit.games.pacman.agents.moves import HER_SHIFT, TEAM_MASK
from coursekit.games.pacman.maps import Direction, Maze
from coursekit.games.pacman.rules import POSITION, UNREACHABLE, UP
from coursekit.games.pacman.state import IDLE, TEAM_CODES, TEAM_OF_CODE, Position, State, Team

FIRST_SLICE, LARGEST_SLICE = 40_000, 2_500_000  # work between looks at the clock
STRIDE = 4  # ticks added by each iteration
SHARE_OF_TIME = 0.93  # the rest is for noticing that time is up

Window = tuple[float, float]
WIDE_OPEN = (-math.inf, math.inf)


@dataclass(frozen=True)
class Restrictions:
    """Moves that are left out, to search deeper. The first three are GreenTea's."""

    far: float = 100  # a ghost beyond this distance just approaches
    junctions_only: bool = True  # she turns back only at junctions and next to power pills
    avoid_oncoming: bool = True  # she does not enter a corridor that a ghost is coming along
    slack: float = math.inf  # a ghost also counts as far beyond the ticks left in the search plus this

    def __post_init__(self) -> None:
        limit("far", self.far)
        limit("slack", self.slack)

    def as_record(self) -> tuple[int, ...]:
        far, slack = (int(max(-UNREACHABLE, min(steps, UNREACHABLE))) for steps in (self.far, self.slack))
        return far, slack, self.junctions_only, self.avoid_oncoming


NO_RESTRICTIONS = Restrictions(math.inf, False, False)
ALL_RESTRICTIONS = Restrictions(slack=0)


class Verdict(NamedTuple):
    value: float  # for her
    depth: int
    hers: Direction
    theirs: Team
    exhausted: bool = False  # every line that mattered ended in a capture or a power pill

    @property
    def is_capture(self) -> bool:
        return self.value <= DEATH

    @property
    def is_final(self) -> bool:
        return self.is_capture or self.exhausted


class Searcher:
    """`evaluation` is the weights of evaluation.py by name, or the result of `coursekit.compile`.

    `when_alone` is the value of a position with no ghost out, should a compiled evaluation fail on it.
    """

    def __init__(
        self,
        she_commits: bool,
        evaluation: Any,
        restrictions: Restrictions,
        slots: int = MAX_SLOTS,
        prunes: bool = True,
        when_alone: float | None = None,
    ) -> None:
        self.when_alone = when_alone
        self.she_commits, self.own, self.function = she_commits, None, None
        self.work = work = np.zeros(1, alphabeta.WORK)[0]
        work["she_commits"], work["prunes"], work["limits"] = she_commits, prunes, restrictions.as_record()
        work["slots"] = whole_number("The table's size", slots, 1, MAX_SLOTS)
        self.root = work["frames"]["position"]
        if isinstance(evaluation, Mapping):
            work["weights"] = weights_of(**evaluation)
        else:
            from coursekit.games.pacman.agents.compiled_evaluation import evaluation_of  # it needs numba

            self.own = evaluation_of(evaluation)

    def search(
        self, position: Position, depth: int, meter: Meter, moves: int = 0, window: Window = WIDE_OPEN
    ) -> Verdict:
        """One search, with her first move from the set `moves`, or else any. It may raise OutOfBudget."""
        self._refresh()
        return self._search(position, meter, moves, window, depth)

    def _refresh(self) -> None:
        """A learner's evaluation is compiled again if anything that it names has changed."""
        if self.own is not None and (function := self.own.refresh()) is not self.function:
            self.function, self.work["table"]["key"] = function, 0  # the values are of an earlier version

    def _search(self, position: Position, meter: Meter, moves: int, window: Window, depth: int) -> Verdict:
        work, record, depth = self.work, position.record(), whole_number("The depth", depth, 0, MAX_DEPTH)
        work["first"] = moves or sum(1 << way for way in position.maze.exits(position.pacman) or [UP])
        sign = 1.0 if self.she_commits else -1.0  # the kernel's values are for the side that commits
        alpha, beta = sorted(sign * bound for bound in window)

        def attempt(allowed: int) -> tuple[float, int]:
            self.root[0], work["left"], work["cut_short"] = record, allowed, 0
            return self._run(position.maze, depth, alpha, beta), int(work["left"])

        value, best = sign * sliced(attempt, meter), int(work["best"])
        return Verdict(value, depth, best >> HER_SHIFT, TEAM_OF_CODE[best & TEAM_MASK], not work["cut_short"])

    def _run(self, maze: Maze, depth: int, alpha: float, beta: float) -> float:
        if self.own is None:
            return alphabeta.search(maze.record, self.work, None, None, 0, depth, alpha, beta)
        with self.own.linked(maze, self.work, self.when_alone) as link:
            return alphabeta.search(maze.record, self.work, self.function, link, 0, depth, alpha, beta)

    def deepen(self, position: Position, meter: Meter) -> Iterator[Verdict]:
        """Ever deeper verdicts, until the budget is spent or the result is certain."""
        self._refresh()
        search = partial(self._search, position, meter, 0, WIDE_OPEN)
        depths = range(STRIDE, MAX_DEPTH + 1, STRIDE)
        return iterative_deepening(search, depths, meter, lambda verdict: verdict.is_final)

    def decision(self, position: Position, verdict: Verdict) -> Decision:
        return decision(self.she_commits, position, verdict, partial(self.line, position, verdict))

    def line(self, position: Position, verdict: Verdict) -> list[Position]:
        """How the search expects play to go."""
        line = np.zeros(verdict.depth + 1, POSITION)
        line[0], move = position.record(), (verdict.hers << HER_SHIFT) | TEAM_CODES[verdict.theirs]
        length = alphabeta.principal_variation(position.maze.record, self.work, move, line)
        return [Position(position.maze, record.tobytes()) for record in line[:length]]


def sliced(attempt: Callable[[int], tuple[float, int]], meter: Meter) -> float:
    """`in_slices`. They grow only if there is no deadline to overshoot."""
    largest = LARGEST_SLICE if math.isinf(meter.deadline) else FIRST_SLICE
    return in_slices(attempt, meter, FIRST_SLICE, largest)


def in_time(budget: Budget, usual_work: int) -> Budget:
    """The budget to search on, so as to be finished before the next tick."""
    return replace(budget.or_work(usual_work), milliseconds=SHARE_OF_TIME * budget.milliseconds)


def decision(she: bool, position: Position, verdict: Verdict, line: Callable[[], list[Position]]) -> Decision:
    """One side's move, with an overlay of the line of play that it expects.

    Its depth is noted only where all the ghosts are dangerous and the result is open, as is usual.
    """

    def sketch() -> list[Shape]:
        news = draw.note(position.maze, f"{verdict.depth} ticks deep" + ": a capture" * verdict.is_capture)
        return [*territory_overlay(position), *draw.line_overlay(line()), news]

    team = position.ghosts[: len(position.maze.graph.doors)]
    counts = not verdict.is_final and not any(ghost.lair or ghost.edible for ghost in team)
    move = verdict.hers if she else verdict.theirs
    return Decision(move, sketch, {"depth": verdict.depth} if counts else {})


def only_when_choosing(team: Callable[[State], Iterator[Decision]]) -> Agent:
    """Spare a ghost team the ticks in which it has no choice. Replays go on showing its latest overlay."""
    latest = Decision(IDLE)

    def agent(state: State) -> Iterator[Decision]:
        nonlocal latest
        position = state.position
        earlier = latest = Decision(IDLE) if all(ghost.lair for ghost in position.ghosts) else latest

        def sketch() -> list[Shape]:
            return territory_overlay(position) + [s for s in earlier.sketch() if s.layer != draw.TERRITORY]

        yield Decision(IDLE, sketch)
        if len(position.their_moves) > 1:
            for answer in team(state):
                yield (latest := answer)

    return agent
