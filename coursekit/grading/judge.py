"""The trusted half of a check: it makes the cases, asks the questions and gives the marks."""

import inspect
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.core.chance import derive_seed
from coursekit.core.game import IllegalAction
from coursekit.core.output import shortened
from coursekit.grading import players
from coursekit.grading.borrowing import THE_WHOLE_LIBRARY
from coursekit.grading.diagnosis import cause_among
from coursekit.grading.drivers import SYMPTOMS, Beside
from coursekit.grading.exercise import (
    DIGITS,
    LINES,
    LIVE_FAULTS,
    NO_RETURN,
    Credit,
    Criterion,
    Exercise,
    Frame,
    Mistake,
    Wrong,
    as_it_is,
)
from coursekit.grading.host import HALT, Callback, Host, Limits, Reply, same_luck, swapped
from coursekit.grading.plain import decode, pickled
from coursekit.grading.repairs import Trial
from coursekit.grading.snapshots import snapshot

PUBLIC_SEED = 0
PRIVATE_DRAWS = 3
MAX_REMARK = 1500  # characters, since a judge may quote whatever the answer returned
BY_A_CLOCK = ("timeout", "stalled")

Transport = Callable[[Sequence[Any], Limits], Reply]  # Host.run, here or at the far end of a pipe
Connect = Callable[[bool], AbstractContextManager[Transport]]  # given whether to lend our pieces

BORROWED = Mistake(
    "calls the library's answer",
    "This is the piece that you are here to build, so an answer that calls ours earns nothing.",
)
ENDLESS = Mistake(
    "endless loop",
    "Look at the loop around the marked line. What should end it, and does that change on every pass?",
)


@dataclass(frozen=True)
class Result:
    """How one criterion went. With neither `wrong` nor `credit`, it was not tried."""

    criterion: Criterion
    credit: Credit | None = None
    wrong: Wrong | None = None

    @property
    def score(self) -> float:
        return self.credit.points if self.credit else 0


@dataclass(frozen=True, repr=False)
class Mark:
    exercise: Exercise
    results: tuple[Result, ...] = ()  # none if the exercise is not started
    lent: bool = True  # whether our versions stood in for the learner's earlier pieces
    doubt: str = ""  # why it may deserve more, which a person should look into

    @property
    def score(self) -> float:
        return round(sum(result.score for result in self.results), DIGITS)

    @property
    def max_score(self) -> float:
        return self.exercise.points

    @property
    def status(self) -> str:
        if self.doubt:
            return "needs_review"
        if not self.results:
            return "not_started"
        return "passed" if self.score == self.max_score else "partial" if self.score else "failed"

    @property
    def faults(self) -> set[str]:
        return {result.wrong.fault for result in self.results if result.wrong}

    @property
    def timed_out(self) -> bool:
        return not self.faults.isdisjoint(BY_A_CLOCK)

    def doubted(self, why: str) -> "Mark":
        """Full marks are never in doubt, and the first reason stands."""
        return replace(self, doubt="" if self.score == self.max_score else self.doubt or why)

    @property
    def mistakes(self) -> list[str]:
        outcomes = (result.wrong or result.credit for result in self.results)
        return list(
            dict.fromkeys(outcome.mistake.name for outcome in outcomes if outcome and outcome.mistake)
        )

    def __repr__(self) -> str:
        return f"<Mark for {self.exercise.name}: {self.score:g} of {self.max_score:g}, {self.status}>"


class Questioner(PerGame):
    """The `Answer` that judges are given. It raises Wrong whenever no plain result comes back.

    It is a `PerGame`, so that when it is seated in a game, the far end hears that one has begun.
    """

    # Unlike a plain `PerGame`, it is not a frozen value.
    __eq__, __hash__, __repr__ = object.__eq__, object.__hash__, object.__repr__
    __setattr__ = object.__setattr__

    def __init__(self, exercise: Exercise, transport: Transport, is_a_copy: bool = False) -> None:
        self.exercise, self.transport, self.is_a_copy = exercise, transport, is_a_copy
        self.has_answered, self.printed, self.doubt = False, "", ""
        self.borrowed: Wrong | None = None

    def make(self, rng: Random, budget: Budget) -> Agent:
        is_driven = self.exercise.driver not in (as_it_is, players.driver)
        return self if is_driven else players.player(self).make(rng, budget)

    def imitated_by(self, function: Callable[..., Any]) -> "Questioner":
        ours = replace(self.exercise, allowed=[THE_WHOLE_LIBRARY])
        return Questioner(ours, Host(ours, function).run)

    def __call__(self, *arguments: Any, lines: int = LINES, work: float = math.inf) -> Any:
        self.objection: Exception | None = None
        sent = list(map(self._outward, arguments))
        reply = self.transport(sent, (lines, work))
        if self.objection and not isinstance(self.objection, Wrong):
            raise self.objection  # a fault in the judge, which must not cost the learner marks
        self.printed = reply["printed"]
        if "value" in reply and not self.objection:
            self.has_answered = True
            return decode(reply["value"])
        if reply.get("lack") or reply.get("fault") == "stalled":
            self.doubt = ". ".join(filter(None, (reply["lack"], reply["message"])))
        wrong = self.objection or Wrong(reply["message"], self._diagnose(reply))
        wrong.fault, wrong.printed = reply.get("fault", "stopped"), self.printed
        wrong.frames = tuple(
            Frame(name, n, tuple(map(tuple, code))) for name, n, code in reply.get("frames", ())
        )
        if wrong.fault == "forbidden":
            self.borrowed = wrong
        raise wrong

    def _outward(self, argument: Any) -> str | Callback:
        stays_here = callable(argument) and not isinstance(argument, Beside)
        return self._callback(argument) if stays_here else pickled(argument, self.exercise.home)

    def _callback(self, function: Callable[..., Any]) -> Callback:
        def callback(arguments: Any) -> Any:
            try:
                if not self.objection:
                    self.has_answered = True
                    return pickled(function(*decode(arguments)), self.exercise.home)
            except Exception as objection:
                self.objection = objection
            return HALT

        return callback

    def _diagnose(self, reply: Reply) -> Mistake | None:
        if reply["fault"] == "forbidden":
            return BORROWED
        for pattern, mistake in (*self.exercise.symptoms.items(), *SYMPTOMS.items()):
            if re.search(pattern, reply["message"]):
                return mistake
        return ENDLESS if reply["fault"] == "runaway" else None


def mark(
    exercise: Exercise,
    connect: Connect,
    seed: int = PUBLIC_SEED,
    could_differ: Callable[[], bool] = lambda: True,
) -> Mark:
    """Mark an answer with our earlier pieces, so that one early bug costs one exercise.

    An answer may depend on some harmless quirk of its author's own pieces, so one that falls short
    is marked with those as well, and the better mark stands. That is left out unless it `could_differ`.
    """
    exercise.warm_up()
    first = _mark_once(exercise, connect, seed, lend=True)
    is_final = not exercise.uses or first.status in ("passed", "not_started") or first.timed_out
    if not is_final and could_differ():
        first = better(first, _mark_once(exercise, connect, seed, lend=False))
    _diagnose(first, connect, seed)
    return first


def _diagnose(mark: Mark, connect: Connect, seed: int) -> None:
    """Where the exercise names no cause, or only a symptom, look for a slip in the code itself."""
    exercise, failures = mark.exercise, [result.wrong for result in mark.results if result.wrong]
    if not failures or exercise.is_long_to_mark or exercise.is_prediction or mark.doubt:
        return
    if (wrong := failures[0]).fault not in LIVE_FAULTS or wrong.mistake not in (None, NO_RETURN, ENDLESS):
        return

    def test(judges: Sequence[Callable[[Questioner], object]], trial: Trial, most: int) -> Wrong | None:
        def ask(arguments: Sequence[Any], limits: Limits) -> Reply:
            return transport([pickled(trial, {}), *arguments], (min(limits[0], most), limits[1]))

        try:
            for judge in judges:
                judge(Questioner(exercise, ask, is_a_copy=True))
        except Wrong as objection:
            return objection
        except Exception as error:  # a copy can return what no judge foresaw
            return Wrong(str(error))
        return None

    def in_full(number: int, copy: Questioner) -> None:
        criterion = exercise.criteria[number]
        credit = criterion.judge(copy, Random(derive_seed(seed, exercise.name, number)))
        if credit and credit.points < criterion.points:
            raise Wrong(credit.note)

    every = [partial(in_full, number) for number in range(len(exercise.criteria))]
    with suppress(Wrong), connect(mark.lent) as transport:
        listed = Questioner(exercise, transport)(Trial())
        tests = partial(test, [wrong.retry] if wrong.retry else []), partial(test, every)
        if cause := cause_among(listed, *tests):
            for failure in failures:
                failure.mistake = cause if failure.mistake in (None, NO_RETURN, ENDLESS) else failure.mistake


def better(first: Mark, second: Mark) -> Mark:
    best = max(first, second, key=lambda mark: (mark.score, bool(mark.results)))
    return best.doubted(first.doubt or second.doubt)


def confirmed(public: Mark, connect: Connect, seed: int) -> Mark:
    """The mark from the public cases, lowered only as far as every draw of private ones says.

    So it is the mark that the learner saw, unless the answer was tuned to the cases that they saw.
    """
    if seed == PUBLIC_SEED or public.exercise.is_prediction:
        return public
    results = [Result(result.criterion) if result.score else result for result in public.results]
    last = max((i for i, result in enumerate(public.results) if result.score), default=0)
    doubt = ""
    earned = replace(public.exercise, criteria=public.exercise.criteria[: last + 1])
    for draw in range(PRIVATE_DRAWS):
        if replace(public, results=tuple(results)).score == public.score:
            break
        private = _mark_once(earned, connect, derive_seed(seed, "draw", draw), public.lent)
        for i, unseen in enumerate(private.results):
            if public.results[i].score and (unseen.credit or unseen.wrong):
                results[i] = max(_upheld(public.results[i], unseen), results[i], key=lambda r: r.score)
        doubt = doubt or private.doubt
    upheld = replace(public, results=tuple(results))
    return upheld.doubted(doubt) if upheld.score < public.score else upheld


def _upheld(seen: Result, unseen: Result) -> Result:
    if unseen.wrong:
        unseen.wrong.finding += " It passes the notebook's cases, but this is one that it had not seen."
        return unseen
    assert unseen.credit
    points = max(unseen.credit.points, unseen.credit.confirms)
    if points >= seen.score:
        return seen
    note = f"It earns {seen.score:g} on the notebook's cases, but not on unseen ones. {unseen.credit.note}"
    return Result(seen.criterion, replace(unseen.credit, points=points, note=note))


def mark_here(exercise: Exercise, answer: Any, namespace: dict[str, Any], seed: int = PUBLIC_SEED) -> Mark:
    """Mark an answer in this process. `namespace` is where its earlier pieces are defined."""
    connect = partial(connect_here, exercise, answer, namespace)
    before = snapshot(answer, namespace, exercise.uses) if exercise.uses else None

    def could_differ() -> bool:
        """Whether it names an earlier piece of the learner's own, or has changed while it was marked."""
        if before is None or not before.pieces <= _imported_pieces(exercise, namespace).keys():
            return True
        return snapshot(answer, namespace, exercise.uses) != before

    with _one_thread() if exercise.is_slow else nullcontext():
        marked = mark(exercise, connect, seed, could_differ)
    return replace(marked, doubt="")  # this is the learner's own machine


def _one_thread() -> AbstractContextManager[object]:
    """As in the grader. On small arrays, numpy's other threads only use up the answer's CPU time."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)  # type: ignore[no-any-return]


def mark_ours(exercise: Exercise, function: Any, seed: int = PUBLIC_SEED) -> Mark:
    """Mark one of the exercise's own functions, such as a mistake's. These may call the library."""
    return mark_here(replace(exercise, uses={}, allowed=[THE_WHOLE_LIBRARY]), function, {}, seed)


@contextmanager
def connect_here(
    exercise: Exercise, answer: Any, namespace: dict[str, Any], lend: bool
) -> Iterator[Transport]:
    with swapped(namespace, exercise.uses if lend else _imported_pieces(exercise, namespace)), same_luck():
        yield Host(exercise, answer).run


def _imported_pieces(exercise: Exercise, namespace: dict[str, Any]) -> dict[str, Any]:
    """The pieces for which the learner has ours anyway. The form that we lend may be quicker."""
    return {
        name: piece
        for name, piece in exercise.uses.items()
        if name in namespace and (namespace[name] is piece or namespace[name] is inspect.unwrap(piece))
    }


def _mark_once(exercise: Exercise, connect: Connect, seed: int, lend: bool) -> Mark:
    results: list[Result] = []
    with connect(lend) as transport:
        answer = Questioner(exercise, transport)
        for number, criterion in enumerate(exercise.criteria):
            result = _try(criterion, answer, Random(derive_seed(seed, exercise.name, number)))
            fault = result.wrong.fault if result.wrong else ""
            if fault == "blank" and not answer.has_answered:
                return Mark(exercise)
            if answer.borrowed:
                results = [Result(earlier.criterion) for earlier in results]
                result = Result(criterion, wrong=answer.borrowed)
            results.append(result)
            if answer.borrowed or fault in BY_A_CLOCK or (result.wrong and criterion.basic):
                break
    untried = map(Result, exercise.criteria[len(results) :])
    return Mark(exercise, (*results, *untried), lend).doubted(answer.doubt)


def _try(criterion: Criterion, answer: Questioner, rng: Random) -> Result:
    try:
        credit = criterion.judge(answer, rng) or Credit(criterion.points, "")
        return Result(criterion, credit=replace(credit, note=shortened(credit.note, MAX_REMARK)))
    except IllegalAction as error:
        return Result(criterion, wrong=Wrong(str(error)))
    except Wrong as wrong:
        wrong.finding, wrong.case = shortened(wrong.finding, MAX_REMARK), shortened(wrong.case, MAX_REMARK)
        wrong.printed = wrong.printed or (answer.printed if not wrong.case else "")
        return Result(criterion, wrong=wrong.with_traceback(None))
