"""One player's agent in one game: asking it for a move, and holding it to the clock."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from random import Random
from statistics import fmean
from typing import Any

from coursekit.core.agent import Agent, Decision, PerGame, as_decision, final_answer
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError
from coursekit.core.game import Action
from coursekit.core.program import Running

PLAIN = {int, str, tuple}  # answers that are surely bare actions
QUICK_SECONDS, ON_TRIAL = 1e-4, 5  # an agent is quick until a decision is slower, once it has made this many


def made(maker: PerGame, rng: Random, budget: Budget) -> Agent:
    if not callable(agent := maker.make(rng, budget)):
        raise InputError(f"A PerGame's maker must return the agent, but it gave {agent!r:.60}.")
    return agent


class Seat:
    """The game waits for each answer."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.decisions, self.cpu_seconds = 0, 0.0
        self._notes: dict[str, list[float]] = defaultdict(list)
        self._ask, self._clock, self._quick_from = self.agent, time.process_time, ON_TRIAL

    def decide(self, observation: Any) -> Action | Decision:
        """The agent's last word.

        Reading the CPU clock is a system call, which can cost more than a tick. So an agent that has always
        been quick is timed by the wall clock.
        """
        clock = self._clock
        began = clock()
        answer = self._ask(observation)
        if type(answer) not in PLAIN:
            answer = final_answer(answer)
            for name, value in answer.notes.items():
                self._notes[name].append(value)
        self.cpu_seconds += (seconds := clock() - began)
        self.decisions += 1
        if seconds > QUICK_SECONDS:
            self._clock, self._quick_from = time.process_time, 0
        elif self.decisions == self._quick_from:
            self._clock = time.perf_counter
        return answer

    def cpu_ms_per_decision(self) -> float:
        seconds = self.agent.cpu_seconds() if isinstance(self.agent, Running) else self.cpu_seconds
        return 1000 * seconds / max(1, self.decisions)

    def mean_notes(self) -> dict[str, float]:
        return {name: fmean(values) for name, values in self._notes.items()}


class TimedSeat(Seat):
    """The game does not wait. Each tick takes the latest answer that was given before its deadline.

    An agent that overruns misses the states that pass meanwhile, and its answer counts for the tick in
    which it arrives. One that yields answers is not asked for more once its time is up. The players really
    think one after the other, each on a clock of its own, so neither can slow the other down.
    """

    def __init__(
        self,
        agent: Agent,
        budget: Budget,
        idle: Action,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        super().__init__(agent)
        self.period, self.clock, self.standing = budget.milliseconds / 1000, clock, idle
        self.busy_until, self.posted = 0.0, deque[tuple[float, Decision]]()
        self._ask = self._latest

    def _latest(self, observation: Any) -> Decision:
        now = self.decisions * self.period
        if self.busy_until <= now:
            self._think(observation, now)
        decision = Decision(self.standing)
        while self.posted and self.posted[0][0] <= now + self.period:
            decision = self.posted.popleft()[1]
        self.standing = decision.action
        return decision

    def _think(self, observation: Any, now: float) -> None:
        began = self.clock()
        reply = self.agent(observation)
        for answer in reply if isinstance(reply, Iterator) else [reply]:
            self.posted.append((now + self.clock() - began, as_decision(answer)))
            if self.posted[-1][0] > now + self.period:
                break
        self.busy_until = now + self.clock() - began
