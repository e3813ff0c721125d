"""Turning a board into the tables that the compiled planner reads, and its answer into a plan."""

from typing import Any

import numpy as np

from coursekit.core.cells import cell_within
from coursekit.games.bomberman import layout, planner
from coursekit.games.bomberman.files import MOVES, Board, Cell
from coursekit.games.bomberman.plans import HORIZON, Plan, Prices
from coursekit.games.bomberman.threats import ESCAPE, Heading, blast_times

CHOPPER_POINTS, CRATE_POINTS = (float(layout.POINTS[kind]) for kind in (layout.HIT_CHOPPER, layout.HIT_CRATE))
LEAST_PRIZE = 25  # points; a bomb that promises less is not worth the wait for the next
FOREVER = 10_000
RIVAL_IN_THE_WAY = 3  # ticks


class Outlook:
    """One board's future, as the tables that the planner reads."""

    def __init__(
        self, board: Board, headings: dict[Cell, Heading], prices: Prices, horizon: int = HORIZON
    ) -> None:
        self.board, self.size, self.prices = board, board.size, prices
        ticks, cells = horizon + ESCAPE + 1, board.size**2
        self.solid, burning = np.zeros(cells, np.bool_), np.zeros((ticks, cells), np.bool_)
        self.solid[self._numbers(board.walls | board.crates)] = True
        for fuse, zone in blast_times(board):
            burning[fuse, self._numbers(zone)] = True
        self.closed_until = np.where(self.solid, FOREVER, 0)
        self.closed_until[self._numbers(board.rivals)] = RIVAL_IN_THE_WAY
        self.closed_until[self._numbers(board.bombs)] = [
            max(f, RIVAL_IN_THE_WAY * (c in board.rivals)) for c, f in board.bombs.items()
        ]

        belief, self.choppers = np.zeros((2, cells, layout.NOWHERE + 1)), np.empty((ticks, cells))
        for cell in board.choppers:
            belief[0, self._numbers([cell]), [*MOVES.values(), None].index(headings.get(cell))] = 1
        planner.forecast(self.size, self.solid, belief, burning, self.choppers)

        # A hero dies by stepping onto a chopper, and also when one steps onto the hero.
        self.peril = np.zeros((ticks, cells))
        self.peril[1:] = self.choppers[1:] + self.choppers[:-1]
        self.peril *= (prices.death * prices.undodged ** (np.arange(ticks) - 1.0))[:, None]
        self.peril += 2 * prices.death * burning  # certain, so worse than any gamble
        self.to_reach, self.came_by = np.empty((horizon + 1, cells)), np.zeros((horizon + 1, cells), np.int8)

    def plan(self, hero: Cell, reloading: int) -> Plan:
        hero = cell_within("The hero", hero, self.size, self.size)
        planner.walk_costs(
            self.size, self._numbers([hero])[0], self.peril, self.closed_until, self.to_reach, self.came_by
        )
        hunt = self._with_bomb(CHOPPER_POINTS * self.choppers, LEAST_PRIZE, reloading)
        if hunt is None:  # no chopper is within reach, so open up the board
            prizes = np.zeros_like(self.choppers)
            prizes[:, self._numbers(self.board.crates)] = CRATE_POINTS
            hunt = self._with_bomb(prizes, CRATE_POINTS, reloading)
        end = int(self.to_reach[ESCAPE].argmin())
        hide = self._plan(self._trail(self.came_by, ESCAPE, end), None, self.to_reach[ESCAPE, end])
        return hunt if hunt and hunt.cost < hide.cost + self.prices.tick * HORIZON else hide

    def _with_bomb(self, prizes: Any, least: float, reloading: int) -> Plan | None:
        shape = ESCAPE + 1, self.size**2
        scratch = np.empty(shape), np.zeros(shape, np.int8)
        threats = self.peril, self.closed_until
        tick = float(self.prices.tick)
        cost, t, cell = planner.best_bomb(
            self.size, self.solid, prizes, *threats, self.to_reach, reloading, tick, float(least), *scratch
        )
        if cell < 0:
            return None
        end = planner.escape(self.size, self.solid, cell, t, *threats, *scratch)
        return self._plan(
            self._trail(self.came_by, t, cell) + self._trail(scratch[1], ESCAPE, end)[1:], t, cost
        )

    def _trail(self, came_by: Any, last_tick: int, cell: int) -> list[int]:
        trail = [cell]
        for t in range(last_tick, 0, -1):
            trail.append(trail[-1] - (-1, 1, -self.size, self.size, 0)[came_by[t, trail[-1]]])
        return trail[::-1]

    def _plan(self, trail: list[int], bomb_tick: int | None, cost: float) -> Plan:
        path = [(number % self.size, number // self.size) for number in trail]
        return Plan(path, bomb_tick, float(cost), self.choppers.reshape(-1, self.size, self.size))

    def _numbers(self, cells: Any) -> list[int]:
        return [y * self.size + x for x, y in cells]
