"""The strongest players of both sides. Each plans for an obvious opponent, and searches for the worst."""

import contextlib
import math
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget, Meter, OutOfBudget
from coursekit.games.pacman import layout
from coursekit.games.pacman.maps import Direction
from coursekit.games.pacman.searcher import Restrictions, Searcher, Verdict
from coursekit.games.pacman.state import Position, State, unpack_team
from coursekit.games.pacman.thoughts import decision, in_time, only_when_choosing

RESTRICTIONS = Restrictions(slack=0)

GHOST_WORK, AMBUSH_WORK = 200_000, 15_000  # simulated ticks, whenever a ghost has a choice
# As GreenTea found, ghosts that dread the power pill only hang back and let her eat.
HUNTING = {"territory": 1, "mean_distance": 1, "refuge": 20, "power": 100, "prey": 30, "eaten": 300}
TRUST_AFTER = 30  # moves of hers in a row that a sample player would have made too

PACMAN_WORK = 6000
FLEEING = {"territory": 1, "refuge": 12, "power": 24}
SAFE = 12  # the value that a move must guarantee: a full lead to one junction, or a refuge
FIRST_DEPTH, STRIDE, REVERSAL_DEPTH = 16, 8, 16
HORIZON, PLAN_WORK = 64, 30_000
BEST_HAUL, HURRY, PATIENCE = 2900, 200, 600


def searching(
    she: bool, evaluation: Any = None, restrictions: Restrictions = RESTRICTIONS, work: int = GHOST_WORK
) -> PerGame:
    """Alpha-beta alone, for her or for the ghosts, with any evaluation that `Searcher` takes."""

    def make(rng: Random, budget: Budget) -> Agent:
        searcher = Searcher(she, evaluation or (FLEEING if she else HUNTING), restrictions)

        def agent(state: State) -> Iterator[Decision]:
            if she:
                yield Decision(layout.NONE)
            for verdict in searcher.deepen(state.position, Meter(in_time(budget, work))):
                yield decision(state.position, verdict, she, searcher.line)

        return agent if she else only_when_choosing(agent)

    return PerGame(make)


class Pack:
    """The ghosts. They search, but while she plays just as a sample player would, they plan an ambush."""

    def __init__(self, rng: Random, budget: Budget) -> None:
        from coursekit.games.pacman import ambush, samples  # the compiler is slow to import

        self.ambush, self.samples, self.plan = ambush, samples, np.zeros(1, ambush.WORK)[0]
        self.searcher, self.budget = Searcher(False, HUNTING, RESTRICTIONS), in_time(budget, GHOST_WORK)
        self.luck, self.planned_at = np.array([rng.getrandbits(61)]), 0
        self._agent = only_when_choosing(self._choose)
        self.guesses: dict[int, int] = {}  # for each sample player, the move that it would have made
        self.streaks = dict.fromkeys((samples.STARTER, samples.NEAREST_PILL), 0)

    def __call__(self, state: State) -> Any:
        self.model = self._recognise(state)
        return self._agent(state)

    def _choose(self, state: State) -> Iterator[Decision]:
        """The ambush, unless it fails where the search is sure of a capture."""
        meter, position = Meter(self.budget), state.position
        line = [] if self.model is None else self._plot(state, self.model)
        planned, springs = unpack_team(int(self.plan["plan"][0])), len(line) <= self.ambush.HORIZON

        def planned_line(position: Position, verdict: Verdict) -> list[Position]:
            return [Position(position.maze, data) for data in line[: verdict.depth]]

        for verdict in self.searcher.deepen(position, meter):
            if line and (springs or not verdict.is_capture):
                yield decision(position, verdict._replace(theirs=planned), False, planned_line)
            else:
                yield decision(position, verdict, False, self.searcher.line)

    def _recognise(self, state: State) -> int | None:
        """The sample player that has predicted her moves for long enough, if there is one."""
        record = state.record()
        if record["position"]["event"] != layout.CAUGHT and state.level_tick:  # or else she was just placed
            for model, guess in self.guesses.items():
                self.streaks[model] = self.streaks[model] + 1 if guess == state.position.heading else 0
        self.guesses = {
            m: self.samples.pacman_request(state.maze.record, record, m, self.luck) for m in self.streaks
        }
        best = max(self.streaks, key=self.streaks.__getitem__)
        return best if self.streaks[best] >= TRUST_AFTER else None

    def _plot(self, state: State, model: int) -> list[bytes]:
        plan, passed, self.planned_at = self.plan, state.tick - self.planned_at, state.tick
        plan["plan"], plan["length"] = np.roll(plan["plan"], -passed), max(0, plan["length"] - passed)
        ticks = int(min(AMBUSH_WORK, self.budget.work, 1000 * self.budget.milliseconds))
        self.ambush.improve(state.world.records, state.record(), plan, model, self.luck, ticks)
        return [position.tobytes() for position in plan["line"][: plan["length"] + 1]]


class Forager:
    """Pac-Man. A plan ranks her moves by points, and she takes the best that the search proves safe."""

    def __init__(self, rng: Random, budget: Budget) -> None:
        from coursekit.games.pacman import routes, rules  # the compiler is slow to import

        self.routes, self.rules, self.plan = routes, rules, np.zeros(1, routes.WORK)[0]
        self.searcher, self.budget = Searcher(True, FLEEING, RESTRICTIONS), in_time(budget, PACMAN_WORK)

    def __call__(self, state: State) -> Iterator[Decision | Direction]:
        meter, position = Meter(self.budget), state.position
        moves = self._ranked(state)
        yield moves[0]
        with contextlib.suppress(OutOfBudget):
            moves = [move for move in moves if self._survives_reversal(position, move, meter)] or moves
            for depth in range(FIRST_DEPTH, layout.MAX_DEPTH + 1, STRIDE):
                verdict = self._first_safe(position, moves, depth, meter)
                yield decision(position, verdict, True, self.searcher.line)
                if verdict.is_final:
                    return
                meter.spend(0)

    def _ranked(self, state: State) -> list[Direction]:
        plan, maze, moves = self.plan, state.maze, state.maze.exits(state.position.pacman)
        plan["states"][0], plan["horizon"], plan["power_price"] = state.record(), HORIZON, power_price(state)
        values = {}
        for move in moves:
            plan["left"] = PLAN_WORK // len(moves)
            values[move] = self.routes.route_value(maze.record, plan, 0, 0, move)
        heading = state.position.heading
        return sorted(values, key=lambda move: (-values[move], move != heading)) or [layout.NONE]

    def _survives_reversal(self, position: Position, move: Direction, meter: Meter) -> bool:
        """The ghosts turn round by chance some seventy times in a game, which a search never expects."""
        record = position.record()
        self.rules.advance_reversed(position.maze.record, record, move)
        after, window = Position(position.maze, record.tobytes()), (layout.DEATH, layout.DEATH + 1)
        return not self.searcher.search(after, REVERSAL_DEPTH, meter, window=window).is_capture

    def _first_safe(self, position: Position, moves: list[Direction], depth: int, meter: Meter) -> Verdict:
        """A yes-or-no question prunes far more than asking for the value, so that comes last."""
        for move in moves:
            verdict = self.searcher.search(position, depth, meter, 1 << move, (SAFE - 1, SAFE))
            if verdict.value >= SAFE:
                return verdict
        return self.searcher.search(position, depth, meter, 0, (-math.inf, SAFE))


def power_price(state: State) -> float:
    """The ghosts' points that she holds out for. They fall as the level's clock runs down."""
    each = (layout.LEVEL_TICKS - state.level_tick) / max(1, len(state.position.power_pills))
    return BEST_HAUL * min(1, (each - HURRY) / PATIENCE) if state.maze.graph.doors else -1


champion, champion_ghosts = PerGame(Forager), PerGame(Pack)
