"""The words in which exercises are written. See docs/authoring.md for a whole example."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise
from numbers import Real
from pathlib import Path
from random import Random
from typing import Any, Protocol, TypeVar

from coursekit import games
from coursekit.core import own_games
from coursekit.core.errors import InputError
from coursekit.core.manifest import load_modules, modules_for
from coursekit.core.scene import Scene
from coursekit.core.spec import GameSpec
from coursekit.grading.migration import run_file

LINES = 1_000_000  # calls and passes of loops per question, after which the learner's code is a runaway
MAX_SHRINKS, USUAL_SECONDS = 80, 30
DIGITS = 6  # to which sums of points are rounded, so that 0.1 + 0.2 is 0.3
LIVE_FAULTS = ("", "error", "stopped", "runaway", "budget")  # after these, more questions may be asked

Function = Callable[..., Any]


class Answer(Protocol):
    """The judge's handle on the learner's work. It is also an agent, for any seat of any game.

    Arguments arrive as copies, and the result is plain data. A function argument runs on the judge's side.
    `work` is a budget, in calls of what the exercise counts. `lines` only stops runaways.
    """

    exercise: "Exercise"
    printed: str  # by the learner's code, during the latest call
    is_a_copy: bool  # a repaired one, whose failures nobody reads

    def __call__(self, *arguments: Any, lines: int = LINES, work: float = math.inf) -> Any: ...

    def imitated_by(self, function: Function) -> "Answer":
        """A handle on one of the exercise's own functions, which is asked in just the same way."""


@dataclass(frozen=True, init=False)
class Mistake:
    """A known misconception: a short name for tallies, advice that gives no code away, and wrong answers."""

    name: str
    advice: str
    implementations: tuple[Any, ...] = field(compare=False, repr=False)

    def __init__(self, name: str, advice: str, *implementations: Any) -> None:
        vars(self).update(name=name, advice=advice, implementations=implementations)

    def __call__(self, *arguments: Any) -> Any:
        """So that a decorated implementation can call itself, or be built upon."""
        return self.implementations[-1](*arguments)

    def like(self, *implementations: Any) -> "Mistake":
        """The same mistake, with more ways to make it. This serves as a decorator too."""
        return Mistake(self.name, self.advice, *self.implementations, *implementations)


def mistake(name: str, advice: str) -> Callable[..., Mistake]:
    """Decorates a wrong implementation, which becomes the `Mistake`."""
    return Mistake(name, advice).like


NO_RETURN = Mistake(
    "returns nothing",
    "A function gives None unless it ends in a `return` with a value. Printing is not returning, and "
    "`list.reverse()` and `list.append()` change the list but give None.",
)

OWN_LUCK = Mistake(
    "uses luck of its own", "Take every random number from `rng`, so that a run can be repeated."
)

NOT_A_GENERATOR = Mistake(
    "returns instead of yielding", "It must hand over its answers one at a time, with `yield`."
)


class Case:
    """One question. Subclasses hold its data, and say how to show it and how to simplify it."""

    def describe(self) -> str:
        return ""

    def scene(self) -> Scene | None:
        return None

    def smaller(self) -> Iterable[Any]:
        return ()


@dataclass(frozen=True)
class Frame:
    """A place in the learner's code, with the lines around it."""

    function: str
    line: int
    excerpt: tuple[tuple[int, str], ...]


class Wrong(Exception):
    """Raised by a judge, to fail the criterion that it is testing."""

    def __init__(self, finding: str, mistake: Mistake | None = None, scene: Scene | None = None) -> None:
        super().__init__(finding)
        self.finding, self.mistake, self.scene = finding, mistake, scene
        self.case = ""
        self.fault = ""  # set when the answer did not return: one of the faults in host.py
        self.frames: tuple[Frame, ...] = ()
        self.retry: Callable[[Answer], object] | None = None  # asks only the question that failed
        self.printed = ""


@dataclass(frozen=True)
class Climb:
    """A challenge's own score, with the ladder that turned it into points."""

    score: float
    rungs: tuple[float, ...]
    margin: float


@dataclass(frozen=True)
class Credit:
    """Returned by a judge that gives part marks, or that has something to add to full marks."""

    points: float
    note: str
    mistake: Mistake | None = None
    confirms: float = 0  # the points that this would confirm, if it came from private cases
    climb: Climb | None = None
    scene: Scene | None = None


Judge = Callable[[Answer, Random], Credit | None]


@dataclass(frozen=True)
class Criterion:
    """One behaviour that earns points. While a basic one fails, those after it are not tried."""

    title: str
    points: float
    judge: Judge
    basic: bool = False


def as_it_is(answer: Any) -> Any:
    return answer


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class Exercise:
    name: str  # of the function or variable that holds the answer
    title: str
    criteria: Sequence[Criterion]
    hints: Mapping[str, str] | Sequence[tuple[str, str]] = ()  # Markdown by symptom, from nudge to outline
    driver: Callable[[Any], Function] = as_it_is  # runs beside the answer
    library: Any = None  # our version, which demonstrations use until the learner's passes
    uses: Mapping[str, Any] = field(default_factory=dict)  # earlier pieces, and our versions of them
    allowed: Sequence[Any] = ()  # through which an answer may reach `library` or a game's named agents
    symptoms: Mapping[str, Mistake] = field(default_factory=dict)  # by a pattern in the error
    seconds: float = USUAL_SECONDS  # of CPU time for marking a saved answer
    warm_up: Callable[[], object] = _nothing  # compiles what it needs, before any clock starts
    is_prediction: bool = False
    counted: Sequence[Any] = ()  # functions or properties, such as `State.after`, whose calls are its `work`
    mistakes: Sequence[Mistake] = ()  # those with implementations, which `matches` tries and tests mark
    slow: bool = False  # whether marking it takes seconds
    replaces: "Exercise | None" = None  # a released one, whose answers keep their marks under this name
    is_added: bool = False  # whether the released edition of its lesson lacks it
    # These come from its file, when that is loaded.
    own_games: Sequence[GameSpec] = field(default=(), repr=False, compare=False)
    home: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # its globals
    is_private: bool = field(default=False, repr=False)  # whether its file is in private/

    def __post_init__(self) -> None:
        if isinstance(self.hints, Mapping):
            vars(self).update(hints=list(self.hints.items()))

    @property
    def is_slow(self) -> bool:
        """One with a budget of work is slow too, since a wrong answer uses all of that."""
        return self.is_long_to_mark or self.seconds > USUAL_SECONDS or bool(self.counted)

    @property
    def is_long_to_mark(self) -> bool:
        """Whether even one marking is long."""
        return self.slow or self.title.startswith("Challenge")

    @property
    def points(self) -> float:
        return round(sum(criterion.points for criterion in self.criteria), DIGITS)


AnyCase = TypeVar("AnyCase", bound=Case)


def drawn(cases: Callable[[Random], Iterable[Any]] | Iterable[Any], rng: Random) -> Iterable[Any]:
    """Cases are a list, or a function that makes them from `rng`."""
    return cases(rng) if callable(cases) else cases


def each(
    cases: Callable[[Random], Iterable[AnyCase]] | Sequence[AnyCase],
    test: Callable[[Answer, AnyCase], object],
) -> Judge:
    """A judge that tests every case, and shrinks the first failure as far as it will go."""

    def attempt(answer: Answer, case: AnyCase) -> Wrong | None:
        try:
            test(answer, case)
        except Wrong as wrong:
            if answer.is_a_copy:
                raise
            wrong.case, wrong.scene = case.describe(), wrong.scene or case.scene()
            wrong.printed, wrong.retry = answer.printed, lambda copy: test(copy, case)
            return wrong
        return None

    def shrink(answer: Answer, case: AnyCase, wrong: Wrong) -> Wrong:
        candidates = iter(case.smaller())
        for _ in range(MAX_SHRINKS if wrong.fault in LIVE_FAULTS else 0):
            if (candidate := next(candidates, None)) is None:
                break
            other = attempt(answer, candidate)
            if other and (other.mistake, other.fault) == (wrong.mistake, wrong.fault):
                wrong, candidates = other, iter(candidate.smaller())
        return wrong

    def judge(answer: Answer, rng: Random) -> None:
        for case in drawn(cases, rng):
            if wrong := attempt(answer, case):
                raise shrink(answer, case, wrong)

    return judge


def ladder(
    score: float,
    rungs: Sequence[float],
    summary: str,
    mistake: Mistake | None = None,
    margin: float | None = None,
) -> Credit:
    """A point for each rung that the score reaches. Rungs run from easiest to hardest.

    `mistake` is named if any is missed. Private cases confirm a rung if they come within `margin` of it,
    which by default is the smallest gap between rungs.
    """
    if margin is None:
        margin = min((abs(a - b) for a, b in pairwise(rungs)), default=0)
    sign = -1 if rungs[-1] < rungs[0] else 1
    missed = [rung for rung in rungs if sign * (rung - score) > 0]
    near = sum(sign * (rung - score) <= margin + 1e-9 for rung in rungs)
    advice = f" The next point is at {missed[0]:g}." if missed else ""
    if len(missed) < len(rungs):
        advice += f" In a class, a point stands if unseen cases come within {margin:g} of it."
    climb = Climb(score, tuple(rungs), margin)
    return Credit(len(rungs) - len(missed), summary + advice, mistake if missed else None, near, climb)


def likely(clues: Iterable[tuple[object, Mistake]]) -> Mistake | None:
    """The mistake of the first clue that holds."""
    return next((mistake for holds, mistake in clues if holds), None)


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def close(a: float, b: float) -> bool:
    return math.isclose(a, b, abs_tol=1e-9)


def malformed(value: object, wanted: str = "", mistake: Mistake | None = None) -> Wrong:
    """For a result that is not even the right kind of thing."""
    finding = f"It returned {value!r:.90}" + (f", which is not {wanted}." if wanted else ".")
    return Wrong(finding, NO_RETURN if value is None else mistake)


def require_number(value: Any) -> float:
    if not is_number(value):
        raise malformed(value, "a number")
    return float(value)


def compare(
    result: Any,
    truth: float,
    slips: Iterable[tuple[float, Mistake]] = (),
    phrase: str = "the answer is {}",
    tolerance: float = 0,
) -> None:
    """Require a number, to within 1e-6 or a relative `tolerance`. `slips` holds what each mistake gives."""
    said = require_number(result)
    matches = partial(math.isclose, said, rel_tol=tolerance or 1e-9, abs_tol=tolerance or 1e-6)
    if not matches(truth):
        finding = f"It returned {said:.6g}, but {phrase.format(f'{truth:.6g}')}."
        raise Wrong(finding, likely((matches(value), mistake) for value, mistake in slips))


def compare_lists(
    said: Any, truth: Sequence[float], slips: Iterable[tuple[Sequence[float], Mistake]], noun: str
) -> None:
    """Like `compare`, for a list of numbers."""
    if not isinstance(said, list | tuple) or len(said) != len(truth) or not all(map(is_number, said)):
        raise malformed(said, f"a list of {len(truth)} {noun}")
    if not all(map(close, said, truth)):
        theirs, ours = ([round(value, 6) for value in values] for values in (said, truth))
        mistake = likely((all(map(close, said, values)), mistake) for values, mistake in slips)
        raise Wrong(f"It returned {theirs}, but the {noun} are {ours}.", mistake)


def first_difference(said: Mapping[Any, float], truth: Mapping[Any, float], margin: float = 1e-9) -> Any:
    """A key at which two tables differ, or None. A missing entry counts as 0."""
    return next((k for k in [*truth, *said] if abs(said.get(k, 0) - truth.get(k, 0)) > margin), None)


def in_place(function: Callable[..., Any]) -> Callable[..., Any]:
    """The driver for an answer whose result is what it does to its first argument."""

    def ask(first: Any, *others: Any) -> Any:
        function(first, *others)
        return first

    return ask


def prediction(name: str, title: str, truth: str | float, why: str, choices: Sequence[str] = ()) -> Exercise:
    """A guess, which earns its point by being made. It is one of `choices`, or else a number."""

    def judge(answer: Answer, rng: Random) -> Credit:
        guess = answer()
        if choices and str(guess).strip(" .!").casefold() not in map(str.casefold, choices):
            raise Wrong(f"{guess!r:.60} is not one of the choices: {', '.join(map(repr, choices))}.")
        if not choices and not is_number(guess):
            raise Wrong(f"This prediction is a number, without quotes, but yours is {guess!r:.60}.")
        if guess == truth or str(guess).strip(" .!").casefold() == str(truth).casefold():
            return Credit(1, f"You were right: {truth}. {why}")
        return Credit(1, f"You said {guess}, and the answer is: {truth}. {why}")

    criteria = [Criterion("Commits to a guess", 1, judge)]
    return Exercise(name, title, criteria, driver=lambda guess: lambda: guess, is_prediction=True)


def load_exercises(file: Path) -> dict[str, Exercise]:
    """The `EXERCISES` of one lesson's file, by name."""
    return _load(file, file.stat().st_mtime_ns)


@cache
def _load(file: Path, changed: int) -> dict[str, Exercise]:
    load_modules(file)
    home = run_file(file)
    exercises = home.get("EXERCISES")
    if not isinstance(exercises, list) or not all(isinstance(item, Exercise) for item in exercises):
        raise InputError(f"{file}: it must define EXERCISES, a list of exercises.")
    if len({exercise.name for exercise in exercises}) < len(exercises):
        raise InputError(f"{file}: two exercises have the same name.")
    warm_up = cache(home.get("WARM_UP") or partial(_compile, home.get("GAME")))
    files = {module.resolve() for module in modules_for(file)}
    brought = [spec for spec in own_games.LOADED.values() if own_games.file_of(spec) in files]

    def loaded(exercise: Exercise) -> Exercise:
        older = exercise.replaces and loaded(exercise.replaces)
        return replace(_warmed(exercise, warm_up), home=home, own_games=brought, replaces=older)

    return {exercise.name: loaded(exercise) for exercise in exercises}


def _warmed(exercise: Exercise, warm_up: Callable[[], object]) -> Exercise:
    needs_it = exercise.warm_up is _nothing and not exercise.is_prediction
    return replace(exercise, warm_up=warm_up) if needs_it else exercise


def _compile(game: games.GameLike | None) -> None:
    if game and (warm_up := games.spec(game).warm_up):
        warm_up()
