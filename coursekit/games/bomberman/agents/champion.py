"""A hero that gives every command one cost, in points, and takes the cheapest, afresh at every tick.

The cost has three parts: the best plan that begins with the command (`spacetime`), the chance that choppers
kill the hero however it dodges (`expectimax`), and the chances of trapping a rival or being trapped (`duel`).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import inf
from random import Random

import numpy as np

from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.arguments import finite_number
from coursekit.core.budget import Budget, Meter
from coursekit.core.cells import Cell, steps_apart
from coursekit.core.scene import Shape
from coursekit.games.bomberman import draw, rules
from coursekit.games.bomberman.agents import duel, expectimax, spacetime
from coursekit.games.bomberman.agents.memo import Memo
from coursekit.games.bomberman.agents.outlook import (
    THEIRS,
    Array,
    Outlook,
    expected_choppers,
    numbers,
    outlook_of,
    their_fuses,
    with_our_bomb,
)
from coursekit.games.bomberman.art import WIDEST_DETAILED
from coursekit.games.bomberman.files import COMMANDS, FUSE, HIT_CHOPPER, HIT_CRATE, Board, command_for
from coursekit.games.bomberman.rules import COMMAND_BOMB, COMMAND_WAY, NO_CELL, NOWHERE
from coursekit.games.bomberman.threats import ESCAPE, Heading, Memory, blast_times, danger_zone

HORIZON, SHOWN_TICKS = 10, 3  # of bombing, and of danger in a picture
PATIENCE = 20  # ticks walled in with no safe bomb, before dying is the cheaper way out
RIVAL_IN_THE_WAY, DUEL_RANGE = 3, 7  # ticks, and steps
CRATE_POINTS, CHOPPER_POINTS, KILL_POINTS = rules.POINTS[[rules.HIT_CRATE, rules.HIT_CHOPPER, rules.KILL]]
PULL = (
    0.2  # points a tick for each step to the nearest chopper, which leads the hero to one beyond the horizon
)


@dataclass(frozen=True)
class Prices:
    """In points."""

    tick: float = 6  # what a chopper's 100 points lose for each tick of waiting; other prizes lose in step
    death: float = 10_000  # far more than the game's 50, because we mean to stay alive
    # A threat further ahead will be seen more clearly before it comes, and can mostly be dodged.
    undodged: float = 0.15  # the share of a chopper's threat that a plan fears for each tick of warning
    duel_death: float = 500  # the most that a death costs when there is a rival, and only the score counts

    def __post_init__(self) -> None:
        for name, price in vars(self).items():
            finite_number(f"The price `{name}`", price)


@dataclass(frozen=True)
class Plan:
    """As far as the first bomb's blast."""

    commands: list[str]
    path: list[Cell]  # where the hero is at each tick, from now
    bomb: Cell | None  # it explodes in the last tick
    cost: float
    choppers: Array  # [tick, y, x]: how many to expect

    def danger(self, first: int, last: int) -> dict[Cell, float]:
        """For each cell, the highest chance of a chopper in these ticks."""
        worst = self.choppers[first : last + 1].max(axis=0, initial=0)
        return {(x, y): float(worst[y, x]) for y, x in np.argwhere(worst >= draw.FAINTEST).tolist()}


class Planner:
    """The thinking about one board."""

    def __init__(
        self,
        board: Board,
        headings: Mapping[Cell, Heading],
        prices: Prices,
        reloading: int,
        horizon: int = HORIZON,
    ) -> None:
        assert board.hero
        self.board, self.prices, self.reloading = board, prices, reloading
        self.death = min(prices.death, prices.duel_death) if board.rivals else prices.death
        [self.hero] = numbers(board, [board.hero])
        self.nearest = expectimax.nearest_three(board, board.hero, headings)
        self.rivals = numbers(board, (c for c in board.rivals if steps_apart(c, board.hero) <= DUEL_RANGE))
        self.arena = outlook_of(board, reloading, horizon + ESCAPE + 1)  # for `duel`, which moves the rivals
        self.outlook = self.arena._replace(closed=self.arena.closed.copy())
        self.outlook.closed[: RIVAL_IN_THE_WAY + 1, self.rivals] = True
        self.choppers = expected_choppers(board, headings, self.outlook)
        peril, escaping = self._peril(), np.empty((FUSE + 1, board.size**2))
        self.costs = spacetime.Costs(reloading + 1, horizon, peril, self._prizes(), peril.copy(), escaping)
        spacetime.sweep(self.outlook, self.costs, _steps_to(board.size, [board.hero]))
        self.first_costs = self._command_costs(1, self.hero)

    def _peril(self) -> Array:
        peril = np.zeros_like(self.choppers)
        peril[1:] = self.choppers[1:] + self.choppers[:-1]  # the hero steps onto one, or one onto the hero
        peril *= self.death * float(self.prices.undodged) ** np.arange(len(peril))[:, None]
        burning = self.outlook.burning[: FUSE + 1]  # certain, so worse than any gamble
        peril[: FUSE + 1] += 2.0 * self.death * (burning > 0) + KILL_POINTS * (burning >= THEIRS)
        if self.board.choppers:
            peril += PULL * np.maximum(FUSE, _steps_to(self.board.size, list(self.board.choppers)))
        return peril

    def _prizes(self) -> Array:
        prizes, crates = CHOPPER_POINTS * self.choppers, numbers(self.board, self.board.crates)
        prizes[:, crates] += CRATE_POINTS * self.outlook.solid[:, crates]
        prizes[FUSE:] *= np.exp(-self.prices.tick / CHOPPER_POINTS * np.arange(len(prizes) - FUSE))[:, None]
        return prizes

    def _command_costs(self, tick: int, cell: int) -> Array:
        costs = np.empty(len(COMMANDS))
        spacetime.price_commands(self.outlook, self.costs, tick, cell, costs)
        return costs

    def _effect(self, command: int, cell: int) -> tuple[int, int]:
        """Where the hero goes, and where it leaves a bomb."""
        ahead = rules.beside(self.board.size, cell, COMMAND_WAY[command])
        return ahead, spacetime.bomb_site(command, cell, ahead)

    def choose(self, hit_choppers: int = 0, hit_crates: int = 0, meter: Meter | None = None) -> int:
        """The cheapest of COMMANDS. What a blast has just hit is about to come back, on any vacant cell."""
        board, meter = self.board, meter or Meter(Budget())
        vacant = max(1, board.size**2 - len(board.walls) - len(board.crates) - len(board.choppers))
        newcomers, bounds = (hit_choppers / vacant, hit_crates / vacant), self.first_costs.copy()
        for rival in self.rivals:
            if meter.milliseconds_left() > 0:
                bounds -= KILL_POINTS * duel.attack(self.arena, self.hero, rival, self.reloading)

        @cache
        def given(bomb: int) -> tuple[Outlook, Array]:
            return with_our_bomb(self.outlook, bomb), self._threat(bomb)

        ranked = np.argsort(bounds, kind="stable").tolist()
        least, best = inf, int(ranked[0])
        for command in ranked:
            if bounds[command] >= least or meter.milliseconds_left() <= 0:  # danger can only add to a bound
                break
            ahead, bomb = self._effect(command, self.hero)
            outlook, threat = given(bomb)
            risk = expectimax.step_risk(outlook, Memo.empty(), ahead, self.nearest, newcomers)
            cost = bounds[command] + self.death * risk + KILL_POINTS * threat[COMMAND_WAY[command]]
            least, best = min((least, best), (cost, command))
        return best

    def _threat(self, bomb: int) -> Array:
        """If every rival has a bomb ticking, we assume that none can place another before one explodes."""
        fuses = their_fuses(self.board, self.reloading)
        reloading = min(fuses, default=0) if len(fuses) == len(self.board.rivals) else 0
        threats = (duel.threat(with_our_bomb(self.arena, bomb), self.hero, r, reloading) for r in self.rivals)
        return sum(threats, np.zeros(NOWHERE + 1))

    def bomb_of(self, command: int) -> Cell | None:
        bomb = self._effect(command, self.hero)[1]
        return None if bomb == NO_CELL else self._cell(bomb)

    def plan(self, first: int) -> Plan:
        """The plan that begins with this command."""
        commands, walk, bomb = [], [self.hero], NO_CELL
        while bomb == NO_CELL and len(walk) <= self.costs.last:
            command = int(self._command_costs(len(walk), walk[-1]).argmin()) if walk[1:] else first
            ahead, bomb = self._effect(command, walk[-1])
            commands.append(COMMANDS[command])
            walk.append(ahead)
        if bomb != NO_CELL:
            spacetime.escape(self.outlook, self.costs, len(commands), bomb)
            for later in self.costs.escaping[2:]:
                walk.append(spacetime.best_step(self.outlook, later, len(walk), walk[-1], bomb)[1])
                commands.append(command_for(self._cell(walk[-2]), self._cell(walk[-1])))
        choppers = self.choppers.reshape(-1, self.board.size, self.board.size)
        site = None if bomb == NO_CELL else self._cell(bomb)
        return Plan(commands, list(map(self._cell, walk)), site, float(self.first_costs[first]), choppers)

    def _cell(self, number: int) -> Cell:
        return number % self.board.size, number // self.board.size


def _steps_to(size: int, cells: list[Cell]) -> Array:
    """For each cell, the steps to the nearest of these, through any walls."""
    across, down = abs(np.arange(size) - np.array(cells).T[:, :, None])
    return (across[:, None, :] + down[:, :, None]).min(axis=0).ravel()


def best_plan(board: Board, headings: Mapping[Cell, Heading], prices: Prices, reloading: int) -> Plan:
    planner = Planner(board, headings, prices, reloading)
    return planner.plan(planner.choose())


def sketch(board: Board, plan: Plan) -> list[Shape]:
    """The danger, the blasts to come and the plan."""
    sites = [plan.bomb] if plan.bomb else []
    blasts = blast_times(board) + [(len(plan.commands), danger_zone(board, site)) for site in sites]
    timing = {cell: when for when, zone in reversed(blasts) for cell in zone}
    danger = draw.danger_overlay(plan.danger(1, SHOWN_TICKS))
    timed = draw.timing_overlay(timing, numbered=board.size <= WIDEST_DETAILED)
    return [*danger, *timed, *draw.plan_overlay(plan.path, sites)]


def priced(prices: Prices) -> PerGame:
    """The champion, with other prices. Work counts (tick, cell) pairs, and shortens the horizon."""

    def make(rng: Random, budget: Budget) -> Agent:
        memory, idle = Memory(), 0

        def agent(text: str) -> Decision | str:
            nonlocal idle
            meter, board = Meter(budget), memory.see(text)
            if board.hero is None:
                return "STOP"
            horizon = int(min(HORIZON, max(FUSE + 1, budget.work / board.size**2)))
            planner = Planner(board, memory.headings, prices, memory.reloading, horizon)
            can_bomb = (planner.first_costs[COMMAND_BOMB > 0] < inf).any()
            idle = 0 if can_bomb or memory.reloading or not board.choppers else idle + 1
            command = planner.choose(text.count(HIT_CHOPPER), text.count(HIT_CRATE), meter)
            if idle > PATIENCE:
                command = COMMANDS.index("ACT")
            if bomb := planner.bomb_of(command):
                memory.placed(bomb)
            return Decision(COMMANDS[command], lambda: sketch(board, planner.plan(command)))

        return agent

    return PerGame(make)


champion = priced(Prices())
