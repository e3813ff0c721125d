"""A learner's agent at the far end of a check: one observation goes out, and one action comes back."""

import base64
import math
import pickle
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from coursekit.core.agent import Agent, PerGame, as_decision
from coursekit.core.budget import Budget
from coursekit.core.game import Action
from coursekit.grading.exercise import LINES, Wrong
from coursekit.grading.guard import untraced

BEGIN, DECIDE, LATEST = "begin", "decide", "latest"
SET_UP_LINES = 5 * LINES
SHORT_LEASH = 10  # for a known runaway: its calls and passes of loops, for each call in the budget


class _Driver:
    """It keeps the agent between messages, and the latest answer of one that yields several."""

    def __init__(self, entry: Agent | PerGame) -> None:
        self.entry, self.answers = entry, list[Action]()

    def __call__(self, request: str, data: Any = None) -> Any:
        if request == BEGIN:
            entry = self.entry
            self.agent = entry.make(Random(data), Budget()) if isinstance(entry, PerGame) else entry
        elif request == DECIDE:
            self.answers = []
            reply = self.agent(_unpack(data))
            for answer in reply if isinstance(reply, Iterator) else [reply]:
                self.answers = [as_decision(answer).action]
        return self.answers


def driver(entry: Agent | PerGame) -> Callable[..., Any]:
    return _Driver(entry)


class _Remote:
    """The agent, for one game. If it is stopped after it has yielded, its latest answer stands.

    One that thinks for ever without doing counted work would reach the distant runaway limit at every
    decision. So after the first time it is stopped sooner, unless that leaves it without an answer.
    """

    def __init__(self, answer: Any, lines: int, work: float) -> None:
        self.answer, self.lines, self.work = answer, lines, work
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
            answers = self.answer(DECIDE, _pack(seen), lines=lines, work=self.work)
        except Wrong as wrong:
            if wrong.fault not in ("budget", "runaway") or not (answers := self.answer(LATEST)):
                raise
            self.has_run_away |= wrong.fault == "runaway"
        return answers[0] if isinstance(answers, list) and answers else None


def player(answer: Any, lines: int = LINES, work: float = math.inf) -> PerGame:
    """The judge's stand-in for the agent. It raises Wrong if that fails to give an action in its limits."""

    def make(rng: Random, budget: Budget) -> Agent:
        before = answer.has_answered
        answer(BEGIN, rng.getrandbits(64), lines=SET_UP_LINES)
        answer.has_answered = before  # or a blank agent would count as begun
        return _Remote(answer, lines, work)

    return PerGame(make)


def _pack(seen: Any) -> str:
    """Pickles go only this way, from the judge. What comes back is plain data."""
    return base64.b64encode(pickle.dumps(seen)).decode()


@untraced
def _unpack(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))
