"""The champion: he races while he has a way to stop, and explores when he has not."""

from typing import Any

import numpy as np

from coursekit.core.agent import PerGame
from coursekit.core.budget import Budget
from coursekit.core.scene import Point
from coursekit.games.mario.agents.astar import pay
from coursekit.games.mario.agents.belief import HIGHEST_FLOOR
from coursekit.games.mario.agents.explorer import (
    ARCHIVE,
    CAREFUL,
    RECKLESS,
    TOUCH,
    explore,
    rehearse,
    trace_route,
)
from coursekit.games.mario.layout import CELL, DOWN, LEFT, NOBODY, RIGHT, ROWS, RUN, VIEW, with_jumps
from coursekit.games.mario.planner import STEP, Planner, Settings

CHAMPION = Settings(
    bias=0.98,
    space=1.5,
    time=1,
    hits=(3000, 1000, 500),
    work=20_000,
    reach=250,
    leap=0.05,
    air=0.01,
    walls=(5, 4),
    by_velocity=True,
    recalls=True,
    moves=(*with_jumps(RIGHT | RUN, RIGHT, LEFT | RUN, RUN), DOWN | RUN),
)
STOP_WORK = 3000  # simulations to find a way to stop
LEAST_WORK, MOST_WORK = 20_000, 1_000_000  # and to find a way on. It doubles with each failure
WORK_PER_REST = 3000  # a failure earns a tick of rest for each so many, in which the enemies move on
FAR_ENOUGH = 7 * CELL  # of new ground, for one such way
SIGHT = CELL * (VIEW // 2 - 1)  # past the line
PATIENCE = 4  # failures, after which he dares more
NO_ROUTE = np.empty(0, STEP)


class Champion(Planner):
    """He keeps a route in reserve that ends at rest on ground that he has seen."""

    def __init__(self, settings: Settings, budget: Budget) -> None:
        super().__init__(settings, budget)
        self.archive, self.route = np.zeros(1, ARCHIVE)[0], NO_ROUTE
        self.line = 0.0  # where the first column begins that he has never been in
        self.is_stuck, self.failures, self.rest, self.floor_seen = False, 0, 0, 0

    def choose(self) -> tuple[Any, bool]:
        """Once he is stuck, the race gets no other try until he sees a new column or more of the floor."""
        x = self.belief["state"]["core"]["mario"]["x"]
        if x >= self.line:
            self.line, self.is_stuck, self.failures, self.rest = CELL * (x // CELL + 1), False, 0, 0
            self.archive["horizon"] = self.line + SIGHT - TOUCH - 1
        floor_seen = int(np.count_nonzero(self.belief["seen"][:, HIGHEST_FLOOR:]))
        self.is_stuck, self.floor_seen = self.is_stuck and floor_seen == self.floor_seen, floor_seen
        self.route, path = self.route[1:], NO_ROUTE
        if not self.is_stuck:
            path, arrived = super().choose()
            if arrived and (self.is_dropping_in() or self.can_stop(path, fixed=1)):
                return path, True
        self.is_stuck = self.can_go_on() or self.can_stop(self.route, fixed=0)
        if self.is_stuck:
            return self.route, False
        self.route = NO_ROUTE  # nothing is sure, so he may as well trust his guesses
        return (path, False) if len(path) else super().choose()

    def is_dropping_in(self) -> bool:
        """A level may start him so high up that he cannot yet see the floor."""
        mario = self.belief["state"]["core"]["mario"]
        sees_floor = mario["y"] // CELL + VIEW // 2 >= ROWS
        return not (len(self.route) or mario["grounded"] or sees_floor)

    def can_stop(self, path: Any, fixed: int) -> bool:
        """Find a route that begins with this many steps of the path."""
        self.archive["line"], self.archive["daring"] = 0, CAREFUL
        rehearse(self.belief, self.archive, path[1:], fixed)
        return self.search(0, STOP_WORK)

    def can_go_on(self) -> bool:
        """Find a route to a new column, unless he has one. After a failure he saves up for a longer try."""
        self.archive["line"], self.archive["daring"] = self.line, min(self.failures // PATIENCE, RECKLESS)
        self.rest -= 1
        if rehearse(self.belief, self.archive, self.route[1:], 0) or self.rest > 0:
            return self.search(0, 0)  # only what the rehearsal found
        work = min(LEAST_WORK * 2**self.failures, MOST_WORK)
        if self.search(self.line + FAR_ENOUGH, work):
            return True
        self.failures, self.rest = self.failures + 1, work // WORK_PER_REST
        return False

    def search(self, far_enough: float, most_work: int) -> bool:
        """Go on from the latest rehearsal, and adopt the best route, if there is one."""
        archive = self.archive
        for allowed in self.slices(most_work):
            if not explore(self.belief, archive, float(far_enough), allowed):
                break
        pay(self.bank, archive["simulations"])
        if archive["best"] != NOBODY:
            self.route = np.zeros(archive["footholds"][archive["best"]]["ticks"] + 1, STEP)
            trace_route(archive, self.route)
        return bool(archive["best"] != NOBODY)

    def branches(self) -> list[list[Point]]:
        return [] if self.is_stuck else super().branches()


champion = PerGame(lambda rng, budget: Champion(CHAMPION, budget))
