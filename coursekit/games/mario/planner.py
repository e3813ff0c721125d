"""Luigi, and the settings that make other planners of him. He sees only the competition's observation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.core.agent import Decision, PerGame
from coursekit.core.budget import Budget, Meter
from coursekit.core.errors import InputError
from coursekit.core.scene import Point, Shape
from coursekit.games.mario import layout, strategies
from coursekit.games.mario.agents import astar
from coursekit.games.mario.agents.astar import MAX_MOVES, MAX_WORLDS, Tree, search
from coursekit.games.mario.agents.belief import BELIEF, Belief, imagine_wall, update_belief
from coursekit.games.mario.draw import fog_overlay, search_overlay
from coursekit.games.mario.layout import COAST, LEFT, NOBODY, RIGHT, RUN, TOP_SPEED, with_jumps
from coursekit.games.mario.observation import Observation
from coursekit.kernels.jit import int64, kernel

SLICE = 2000  # simulations between looks at the clock
SHOWN_NODES, SHOWN_BRANCHES, SHOWN_GUESSES = 160, 40, 15
# An imagined wall stands this many columns out of sight. Being ready for it may cost this many ticks, and
# finding out how may cost this many simulations.
SETBACK, PREMIUM, HEDGE_WORK = 3, 0.05, 1500
STEP = np.dtype([(name, np.float64) for name in ("x", "y", "f", "buttons")])


@dataclass(frozen=True)
class Settings:
    """The defaults are the thesis's best for Luigi, apart from the work, which it measured in time."""

    bias: float = 0.9  # what a tick already spent counts for. Below 1, the search is greedy and not optimal
    space: float = 1  # nodes within this many pixels
    time: float = 5  # and this many ticks count as the same
    revisit: float = 0  # the penalty with which such a node is put back. At 0 it is dropped
    gap: float = 150
    hits: tuple[float, float, float] = (1000, 500, 150)  # when small, big and fiery
    delayed: bool = True  # simulate a node only when it is taken from the queue
    work: int = 3000  # simulations for each tick
    bank: bool = True  # save unused work for later ticks
    fallback: bool = True  # with no path to the goal, head for the farthest safe node and not stand still
    reach: float = 160  # pixels to the goal: the right edge of the screen
    leap: float = 0  # the cost of leaving the ground
    air: float = 0  # and of each tick in the air, where he cannot answer what comes into view
    walls: tuple[int, ...] = ()  # heights of walls to imagine just out of sight, until a path clears one
    by_velocity: bool = False  # nodes are the same only if their velocities and jumps are alike too
    moves: tuple[int, ...] = with_jumps(RIGHT | RUN, RIGHT, LEFT | RUN, LEFT, 0)
    recalls: bool = False  # begin each search with what is left of the latest path

    def __post_init__(self) -> None:
        numbers = [n for value in vars(self).values() for n in np.ravel(value).tolist()]
        if not all(0 <= n < 1e9 for n in numbers) or self.space < 0.01 or len(self.hits) != 3:
            raise InputError(
                "Settings are numbers from 0 up, with three `hits` and a `space` of 0.01 or more."
            )
        if not 0 < len(self.moves) <= MAX_MOVES or not set(self.moves) <= set(range(32)):
            raise InputError(f"`moves` holds 1 to {MAX_MOVES} combinations of buttons.")


LUIGI = Settings()

is_past = kernel(strategies.is_past)


@kernel
def ticks_between(before: Any, after: Any) -> float:
    return float(after.ticks - before.ticks)


@kernel
def lateness(node: Any) -> float:
    """The ticks to a far-off line, less a constant."""
    return float(-(node.x + COAST * node.vx) / TOP_SPEED)


@kernel
def race(belief: Belief, tree: Tree, worlds: int) -> None:
    search(belief, tree, is_past, ticks_between, lateness, worlds)


@kernel
def recall(belief: Belief, tree: Tree, steps: Any) -> None:
    """Put an earlier path in the frontier, so that the search can only improve on it."""
    number = int64(0)
    for step in steps:
        before, number = tree.nodes[number], astar.add_child(tree, number, int64(step.buttons), int64(1))
        node = tree.nodes[number]
        if not astar.simulate(belief, tree, number) or node.penalty:
            break
        astar.evaluate(tree, number, is_past(node), ticks_between(before, node), lateness(node))
        node.revisited = True  # so no twin can close it
        node.priority = node.f + node.tie_break  # with no bias, so a fresh path wins a tie
        astar.enqueue(tree, number)


@kernel
def trace_best(tree: Tree, path: Any) -> int:
    """Write the best path as a STEP for each tick, and return its length."""
    number = tree.best
    while number != NOBODY:
        node = tree.nodes[number]
        step, number = path[node.ticks], node.parent
        step.x, step.y, step.f, step.buttons = node.x, node.y, node.f, node.buttons
    return int64(tree.nodes[tree.best].ticks + 1)


class Planner:
    """In each tick he plans a path to the edge of the screen, and takes its first step."""

    def __init__(self, settings: Settings, budget: Budget) -> None:
        self.settings, self.milliseconds, self.saved_milliseconds = settings, budget.milliseconds, 0.0
        self.belief, self.bank = np.zeros(1, BELIEF)[0], np.zeros(1, astar.BANK)[0]
        self.bank["allowance"] = budget.or_work(settings.work).work
        self.bank["most"] = math.inf if settings.bank else self.bank["allowance"]
        shared = {name: value for name, value in vars(settings).items() if name in astar.SETTINGS.fields}  # type: ignore[operator]
        self.tree = astar.new_tree(**shared, stride=1, horizon=MAX_WORLDS)
        self.steps = np.empty(MAX_WORLDS, STEP)
        self.path: Any = self.steps[:0]

    def __call__(self, seen: Observation) -> Decision:
        update_belief.py_func(self.belief, seen.record())  # type: ignore[attr-defined]
        astar.earn(self.bank)
        self.bank["spent"] = 0
        self.meter = Meter(Budget(milliseconds=self.milliseconds + self.saved_milliseconds))
        self.path, arrived = self.choose()
        if self.settings.bank and math.isfinite(self.milliseconds):
            self.saved_milliseconds = self.meter.milliseconds_left()
        self.belief["pressed"] = buttons = int(self.path[1]["buttons"]) if len(self.path) > 1 else 0
        notes = {"simulations": int(self.bank["spent"]), "missed_goals": not arrived}
        return Decision(buttons, self.sketch, notes)

    def choose(self) -> tuple[Any, bool]:
        """The steps of the path to follow, and whether it reaches the goal."""
        path, arrived = self.plan(math.inf, MAX_WORLDS)
        return self.hedged(path) if arrived else path, arrived

    def plan(self, max_f: float, most_work: int) -> tuple[Any, bool]:
        """One search, which follows no path that is slower than `max_f`."""
        tree = self.tree
        finish_line = float(self.belief["state"]["core"]["mario"]["x"]) + self.settings.reach
        astar.begin(self.belief, tree, finish_line, math.inf, max_f, math.inf)  # a line has no y
        if self.settings.recalls:
            recall(self.belief, tree, self.path[2 : int(min(self.bank["balance"], most_work)) // 2])
        for allowed in self.slices(most_work):
            race(self.belief, tree, 1 + allowed)
            if tree["outcome"] != astar.SEARCHING:
                break
        astar.pay(self.bank, tree["world_count"] - 1)
        return self.steps[: trace_best(tree, self.steps)].copy(), tree["outcome"] == astar.ARRIVED

    def slices(self, most_work: int) -> Iterator[int]:
        """Ever larger numbers of simulations, for as long as he can afford the work and the time."""
        work = int(max(1, min(self.bank["balance"], most_work)))
        for allowed in range(SLICE, work + SLICE, SLICE):
            yield min(allowed, work)
            if self.meter.milliseconds_left() < 0:
                return

    def hedged(self, path: Any) -> Any:
        """If there is one, a path that is just as fast and would also clear a wall that is out of sight."""
        for height in self.settings.walls:
            imagine_wall(self.belief, SETBACK, height)
            safer, arrived = self.plan(float(path[-1]["f"]) + PREMIUM, HEDGE_WORK)
            if arrived:
                return safer
        return path

    def path_to(self, node: int) -> list[int]:
        parents, path = self.tree["nodes"]["parent"], [node]
        while path[-1]:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def sketch(self) -> list[Shape]:
        veil, *guessed = fog_overlay(*self.guesses())  # the search is drawn over the veil
        return [veil, *search_overlay(self.branches(), self.path[["x", "y"]].tolist()), *guessed]

    def branches(self) -> list[list[Point]]:
        nodes = self.tree["nodes"][: self.tree["node_count"]]
        simulated = np.flatnonzero(nodes["world"] != NOBODY)
        drawn, branches = {0}, list[list[Point]]()
        for leaf in simulated[:: -max(1, len(simulated) // SHOWN_BRANCHES)].tolist():
            whole_way = self.path_to(leaf)
            fresh = [node for node in whole_way if node not in drawn]
            if fresh and len(drawn) < SHOWN_NODES:
                drawn.update(fresh)
                branches.append(nodes[whole_way[-len(fresh) - 1 :]][["x", "y"]].tolist())
        return branches

    def guesses(self) -> tuple[int, list[int]]:
        """The first column that he has not seen, and the top row of what he imagines from there on."""
        here = int(self.belief["state"]["core"]["mario"]["x"]) // layout.CELL
        first = here + int(self.belief["seen"][here:].any(axis=1).argmin())
        tiles = self.belief["level"]["sites"]["tile"][first : first + SHOWN_GUESSES, : layout.ROWS]
        return first, (layout.ROWS - (tiles >= layout.SOLID).sum(axis=1)).tolist()


def planning(settings: Settings) -> PerGame:
    """The agent that plans with these settings."""
    return PerGame(lambda rng, budget: Planner(settings, budget))


luigi = planning(LUIGI)
