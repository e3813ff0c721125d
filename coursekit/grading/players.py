"""A learner's agent at the far end of a check: one observation goes out, and one action comes back."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from random import Random
from typing import Any, NamedTuple

from coursekit.core.agent import Agent, PerGame, as_decision
from coursekit.core.budget import Budget
from coursekit.core.game import Action
from coursekit.grading.exercise import LINES, Function, Wrong

BEGIN, DECIDE, LATEST = "begin", "decide", "latest"
END = "end"  # sent only to a far end that gave this as its reply to BEGIN
SET_UP_LINES = 5 * LINES
SHORT_LEASH = 10  # for a known runaway: its calls and passes of loops, for each call in the budget


class Request(NamedTuple):
    kind: str
    seed: int  # of the agent's luck. It also tells one seat from another
    content: Any = None  # the budget, or an observation
    seat: int = 0


class _Driver:
    """It keeps the agents of a game, and the latest answer of one that yields several.

    Whatever is not a `Request` is an ordinary call of the answer.
    """

    def __init__(self, entry: Any) -> None:
        self.entry, self.agents, self.answers = entry, dict[int, Agent](), list[Action]()
        self.is_playing = False

    def __call__(self, *arguments: Any) -> Any:
        match arguments:
            case [Request(kind, seed, content, _)]:
                if kind == BEGIN:
                    self._begin(seed, content)
                elif kind == DECIDE:
                    self._decide(seed, content)
                return self.answers
        return self.entry(*arguments)

    def _begin(self, seed: int, budget: Budget) -> None:
        if self.is_playing:  # the last game's agents may be large
            self.agents, self.answers, self.is_playing = {}, [], False
        entry = self.entry
        self.agents[seed] = entry.make(Random(seed), budget) if isinstance(entry, PerGame) else entry

    def _decide(self, seed: int, seen: Any) -> None:
        self.answers, self.is_playing = [], True
        reply = self.agents[seed](seen)
        for answer in reply if isinstance(reply, Iterator) else [reply]:
            self.answers = [as_decision(answer).action]


def driver(entry: Any) -> Function:
    """What an exercise uses if it names no other."""
    return _Driver(entry)


class _Remote:
    """The agent, for one game. If it is stopped after it has yielded, its latest answer stands.

    One that thinks for ever without doing counted work would reach the distant runaway limit at every
    decision. So after the first time it is stopped sooner, unless that leaves it without an answer.
    """

    def __init__(self, answer: Any, seed: int, lines: int, work: float) -> None:
        self.answer, self.seed, self.lines, self.work = answer, seed, lines, work
        self.has_run_away = False

    def __call__(self, seen: Any) -> Action:
        if self.has_run_away and (leash := SHORT_LEASH * self.work) < self.lines:
            try:
                return self._decide(seen, int(leash))
            except Wrong as wrong:
                if wrong.fault != "runaway":
                    raise
        return self._decide(seen, self.lines)

    def _decide(self, seen: Any, lines: int) -> Action:
        try:
            answers = self.answer(Request(DECIDE, self.seed, seen), lines=lines, work=self.work)
        except Wrong as wrong:
            was_stopped = wrong.fault in ("budget", "runaway")
            if not was_stopped or not (answers := self.answer(Request(LATEST, self.seed))):
                raise
            self.has_run_away |= wrong.fault == "runaway"
        return answers[0] if isinstance(answers, list) and answers else None


def player(
    answer: Any, lines: int = LINES, work: float = math.inf, seat: int = 0, ending: ExitStack | None = None
) -> PerGame:
    """The judge's stand-in for the agent. It raises Wrong if that fails to give an action in its limits."""

    def end(seed: int) -> None:
        with suppress(Wrong):  # it has died already
            answer(Request(END, seed))

    def make(rng: Random, budget: Budget) -> Agent:
        before, seed = answer.has_answered, rng.getrandbits(64)
        if answer(Request(BEGIN, seed, budget, seat), lines=SET_UP_LINES) == END and ending:
            ending.callback(end, seed)
        answer.has_answered = before  # or a blank agent would count as begun
        return _Remote(answer, seed, lines, work)

    return PerGame(make)
