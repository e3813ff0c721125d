"""The strongest players of both sides. They share one search, and differ in what they have at stake."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget, Meter, OutOfBudget
from coursekit.games.pacman import rules
from coursekit.games.pacman.agents.appetite import Appetite
from coursekit.games.pacman.agents.danger import FADE
from coursekit.games.pacman.agents.rollouts import Rollouts, patience
from coursekit.games.pacman.agents.samples import SAMPLE_PLAYERS
from coursekit.games.pacman.agents.searcher import (
    ALL_RESTRICTIONS,
    Restrictions,
    Searcher,
    in_time,
    only_when_choosing,
)
from coursekit.games.pacman.agents.stakes import Stakes
from coursekit.games.pacman.agents.thinker import Thinker
from coursekit.games.pacman.maps import Direction
from coursekit.games.pacman.state import State
from coursekit.games.pacman.tables import distances_of

PACMAN_WORK, GHOST_WORK = 20_000, 200_000  # simulated ticks, whenever there is a choice

HER_STAKES = Stakes(
    life=6000,
    exponent=2.6,
    certainty=0.75,
    point=1,
    pill=32,
    discount=0.982,
    hunger=1.9,
    power=2500,
    thrift=0.42,
    last_pill=500,
    level=620,
    prey=1.05,
    bait=0.43,
    reach=85,
    chase=1.42,
    margin=80,
)
GHOST_STAKES = Stakes(
    life=6400,
    exponent=1.33,
    certainty=0.33,
    point=1,
    pill=75,
    discount=FADE,
    hunger=0.5,
    power=1500,
    thrift=0.4,
    level=1000,
    distance=0.85,
    prey=1.15,
    bait=0.37,
    reach=250,
    chase=1.7,
    margin=85,
)
HOPE = 5  # at ease, the weight of the points that the rollouts promise. Those that are certain have 1
AT_EASE = {"life": 18_000, "exponent": 3}  # and her life's price rises with it
LEVELS_A_LIFE = 2  # she is at ease if a life lasts her longer than this
PILLS_A_POWER = 30  # otherwise a power pill loses its price once it guards fewer pills than this
GLANCE = 4  # in a clear corridor, she thinks once in so many ticks
REVERSAL = 0.003  # the weight of what would follow if chance turned the ghosts round now
STARVING = 300  # ticks without a point, after which pills are worth double
SHRINKAGE = 0.75  # the exponent by which a haul shrinks with the edible time

# The evaluations of `searching`.
FLEEING = {"territory": 1, "refuge": 12, "power": 24}
# As GreenTea found, ghosts that dread the power pill only hang back and let her eat.
HUNTING = {"territory": 1, "mean_distance": 1, "refuge": 20, "power": 100, "prey": 30, "eaten": 300}
ALONE = 100_000  # her value with every ghost in the lair, which an evaluation need not allow for


class PacManAgent:
    """The search says what she is sure of. Against harmless ghosts, rollouts add what she may hope for."""

    def __init__(self, rng: Random, budget: Budget) -> None:
        self.rollouts, self.thinker = Rollouts(), Thinker(True, HER_STAKES)
        self.budget, self.latest = in_time(budget, PACMAN_WORK), Decision(rules.NONE)
        self.greedy = SAMPLE_PLAYERS["nearest_pill"].make(rng, budget)
        self.appetite: Appetite | None = None
        self.previous: State | None = None
        self.thought_at = self.scored_at = 0

    def __call__(self, state: State) -> Iterator[Decision]:
        if _is_alone(state):  # a search that sees only so far can dither, and this cannot
            yield Decision(self.greedy(state))
            return
        meter, moves = Meter(self.budget), state.maze.exits(state.position.pacman) or [rules.UP]
        hopes = self.rollouts.values(state) if _is_at_ease(state) else dict.fromkeys(moves, 0.0)
        onward = state.maze.options(state.position.pacman, state.position.heading)
        wish = max(hopes, key=lambda move: (hopes[move], move in onward))
        yield Decision(wish, self.latest.sketch)
        if self._has_news(state) or [wish] != onward or self.thinker.has_choice(state):
            self.thought_at = state.tick
            for answer in self._think(state, hopes, meter):
                self.latest = answer
                yield answer

    def _has_news(self, state: State) -> bool:
        """Whether she has eaten more than a pill, or a ghost has turned round, or it is time for a glance."""
        previous, self.previous = self.previous, state
        if previous is None or state.score != previous.score:
            self.scored_at = state.tick
        if previous is None or not 0 < state.tick - self.thought_at < GLANCE:
            return True
        ghosts = zip(previous.position.ghosts, state.position.ghosts, strict=True)
        turned = any(now.heading == rules.OPPOSITE[then.heading] != rules.NONE for then, now in ghosts)
        return turned or state.score - previous.score > rules.PILL_POINTS

    def _think(self, state: State, hopes: dict[Direction, float], meter: Meter) -> Iterator[Decision]:
        if self.appetite is None or self.appetite.maze is not state.maze:
            self.appetite = Appetite(state.maze)
        mind, worth = self.thinker.mind, self.appetite.worth(state)
        mind["worth"][: len(worth)], mind["stakes"] = worth, _her_stakes(state, state.tick - self.scored_at)
        if_reversed = self._values_if_reversed(state, meter)
        bonuses = {move: HOPE * hopes[move] + REVERSAL * if_reversed.get(move, 0) for move in hopes}
        return self.thinker.decisions(state, meter, bonuses)

    def _values_if_reversed(self, state: State, meter: Meter) -> dict[Direction, float]:
        """The ghosts turn round by chance some seventy times in a game, which a search never expects."""
        allowed = self.budget.work / 4
        share, values = Meter(Budget(allowed, self.budget.milliseconds / 4)), {}
        with suppress(OutOfBudget):
            moves = state.maze.exits(state.position.pacman)
            values = {move: self.thinker.value_if_reversed(state, move, share) for move in moves}
        if math.isfinite(allowed):
            meter.work_left -= allowed - share.work_left
        return values


def _is_alone(state: State) -> bool:
    """Whether no ghost can ever reach her."""
    steps = distances_of(state.maze.record)[state.position.pacman]
    places = (*state.maze.graph.doors, *(ghost.node for ghost in state.position.ghosts if not ghost.lair))
    return all(steps[place] >= rules.UNREACHABLE for place in places)


def _is_at_ease(state: State) -> bool:
    """Whether the ghosts have so seldom caught her that she can afford to wait for them."""
    lost = rules.LIVES + state.extra_life - state.lives
    return LEVELS_A_LIFE * lost < state.level


def _her_stakes(state: State, fast: int) -> Stakes:
    """She grows bolder the longer she has gone without a point, so that she cannot dither for ever."""
    greed = 1 + fast / STARVING
    power = HER_STAKES.power * patience(state) * float(rules.SHRINK[state.level]) ** SHRINKAGE
    if not _is_at_ease(state):
        power *= min(1, len(state.pills) / (PILLS_A_POWER * max(1, len(state.position.power_pills))))
    last_pill = HER_STAKES.last_pill if power > 0 else 0
    pill, hunger = greed * HER_STAKES.pill, greed * HER_STAKES.hunger
    stakes = HER_STAKES._replace(pill=pill, hunger=hunger, power=power, last_pill=last_pill)
    return stakes._replace(**AT_EASE) if _is_at_ease(state) else stakes


class GhostAgent:
    """The ghosts commit first, and take the move that leaves her least whatever she replies."""

    def __init__(self, rng: Random, budget: Budget) -> None:
        thinker, allowance = Thinker(False, GHOST_STAKES), in_time(budget, GHOST_WORK)
        self._agent = only_when_choosing(lambda state: thinker.decisions(state, Meter(allowance), {}))

    def __call__(self, state: State) -> Any:
        return self._agent(state)


def searching(
    she: bool, evaluation: Any = None, restrictions: Restrictions = ALL_RESTRICTIONS, work: int = GHOST_WORK
) -> PerGame:
    """Alpha-beta alone, for her or for the ghosts, with any evaluation that `Searcher` takes."""

    def make(rng: Random, budget: Budget) -> Agent:
        searcher = Searcher(she, evaluation or (FLEEING if she else HUNTING), restrictions, when_alone=ALONE)

        def agent(state: State) -> Iterator[Decision]:
            if she:
                yield Decision(rules.NONE)
            for verdict in searcher.deepen(state.position, Meter(in_time(budget, work))):
                yield searcher.decision(state.position, verdict)

        return agent if she else only_when_choosing(agent)

    return PerGame(make)


champion, champion_ghosts = PerGame(PacManAgent), PerGame(GhostAgent)
