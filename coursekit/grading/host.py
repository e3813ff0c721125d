"""The half of a check that sits beside the learner's code: it calls the answer and reports.

A reply holds `printed`, and either a `value` or a `fault` with its `message` and `frames`:

    blank      the answer is still the placeholder
    error      it raised an exception, or returned something that is not plain data
    budget     it used up the work that it was allowed
    runaway    it went round too many times
    timeout    it took too much CPU time
    stalled    it took too long by the wall clock, which may be the machine's fault
    stopped    the judge called a halt from inside one of its own functions
    forbidden  it called the exercise's own stand-in, or a game's named agent
    died       its process ended (through a pipe only)

A fault also has a `lack`, if the cause may be that this machine is not the learner's.
"""

import errno
import inspect
import io
import linecache
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from difflib import get_close_matches
from functools import cached_property, partial, wraps
from typing import Any

from coursekit.core.errors import Breakdown
from coursekit.grading import players
from coursekit.grading.borrowing import Forbidden
from coursekit.grading.exercise import Exercise, Wrong, as_it_is
from coursekit.grading.guard import Guard, is_learners, untraced
from coursekit.grading.plain import NotBuiltIn, NotPlain, encode, unpickled
from coursekit.grading.repairs import Trial, WaryGuard, Workshop

SECONDS = 20  # of CPU time per question: a backstop for lines that are slow rather than many
MAX_PRINTED, MAX_MESSAGE, MAX_FRAMES, CONTEXT_LINES = 1500, 400, 4, 2

PACKAGE, DISK = "A package is missing here", "The disk was full"
FILE = "A file, the network or the keyboard is not available here"
LIMIT = "The grader's machine would not allow something"
NEWER = "A module here may be another version than the learner's"
LACKS = (PACKAGE, NEWER, DISK, LIMIT, FILE)
ERRNO_LACKS = dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), DISK) | dict.fromkeys(
    (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EROFS), LIMIT
)

Reply = dict[str, Any]
Limits = tuple[int, float]  # lines and work
Callback = Callable[[Any], Any]  # encoded arguments to a pickled result, or to HALT
HALT = {"halt": True}


class Printed(io.TextIOBase):
    """Keeps the beginning of whatever is printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_PRINTED - len(self.text)]
        return len(text)


class Host:
    def __init__(self, exercise: Exercise, answer: Any) -> None:
        self.exercise, self.answer = exercise, answer
        allowed = [*exercise.uses.values(), *exercise.allowed]
        forbidden = Forbidden(exercise.name, exercise.library, allowed, exercise.own_games)
        self.guard = Guard(forbidden, exercise.counted)
        self.driver = players.driver if exercise.driver is as_it_is else exercise.driver
        self.unpickled = partial(unpickled, home=exercise.home)
        self.ask: Callable[..., Any] | None = None
        self.on_trial: Trial | None = None

    def run(self, arguments: Sequence[Any], limits: Limits) -> Reply:
        """Put one question to the answer. Each argument is a pickle or a Callback."""
        if self.answer is None or self.answer is ...:
            return fault("blank", "")
        values = [self._proxy(item) if callable(item) else self.unpickled(item) for item in arguments]
        if values and isinstance(values[0], Trial):
            return self._try(values[0], arguments[1:], limits)

        def question() -> Any:
            self.ask = self.ask or self.driver(self.answer)
            return _encoded(self.ask(*values))

        hidden = self.exercise.home.get("__file__") or self.driver.__code__.co_filename
        return guarded(question, self.guard, limits, hidden)

    @cached_property
    def _workshop(self) -> tuple[Workshop, "Host"]:
        """With the host that each copy is given in turn."""
        host = Host(self.exercise, None)
        host.guard = WaryGuard(self.guard.forbidden, self.exercise.counted)
        return Workshop(self.answer), host

    def _try(self, trial: Trial, arguments: Sequence[Any], limits: Limits) -> Reply:
        try:
            workshop, host = self._workshop
            if trial.number is None:
                return {"value": encode(workshop.listed()), "printed": ""}
            if host.on_trial != trial:
                host.answer, host.ask, host.on_trial = workshop.copy(trial.number), None, trial
        except Exception as error:  # some edits make no sense
            return explained(error)
        return host.run(arguments, limits)

    def _proxy(self, callback: Callback) -> Callable[..., Any]:
        def proxy(*arguments: Any) -> Any:
            result = self.guard.aside(callback, _encoded(arguments))
            if result == HALT:
                raise self.guard.stop("stopped", "")
            return self.guard.aside(self.unpickled, result)

        return proxy


_encode_untraced = untraced(encode)


def _encoded(value: Any) -> Any:
    """Python's own types are read at full speed. Another, such as a generator, must be watched."""
    try:
        return _encode_untraced(value, True)
    except NotBuiltIn:
        pass  # so that an error below is not chained to this one
    return encode(value)


def guarded(action: Callable[[], Any], guard: Guard, limits: Limits, hidden: str = "") -> Reply:
    """Run the learner's code, and turn whatever happens into a reply."""
    # A stop that lands inside a `finally` can leave Python believing that an exception is still being
    # handled, which would clutter every later traceback. A generator keeps that belief to itself.
    return next(_attempt(action, guard, limits, hidden) for _ in range(1))


def _attempt(action: Callable[[], Any], guard: Guard, limits: Limits, hidden: str) -> Reply:
    printed: Any = Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed), guard.watching(*limits, SECONDS):
            reply = {"value": action()}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        reply = fault(*guard.verdict, _frames(error, hidden)) if guard.verdict else explained(error, hidden)
    if guard.verdict and "value" in reply:
        reply = fault(*guard.verdict)
    return reply | {"printed": printed.text}


def fault(kind: str, message: str, frames: Sequence[Any] = (), lack: str = "") -> Reply:
    return {
        "fault": kind,
        "message": message[:MAX_MESSAGE],
        "frames": list(frames),
        "printed": "",
        "lack": lack,
    }


def explained(error: BaseException, hidden: str = "") -> Reply:
    return fault(*_explain(error), _frames(error, hidden), _lack(error) or _lack(error.__context__))


def _lack(error: BaseException | None) -> str:
    if isinstance(error, ImportError):
        return PACKAGE
    if isinstance(error, OSError):
        is_full = "requested and" in str(error)  # numpy's words for it, with no number
        return DISK if is_full else ERRNO_LACKS.get(error.errno or 0, FILE)
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return LIMIT
    if isinstance(error, AttributeError) and _may_be_newer(error.obj, error.name or ""):
        return NEWER
    return FILE if isinstance(error, EOFError) else ""


def _may_be_newer(module: Any, name: str) -> bool:
    """Whether a later version of someone else's module may have this name, which is no slip for another."""
    if not inspect.ismodule(module) or module.__name__.startswith(("coursekit", "__main__")):
        return False
    is_foreign = not is_learners(getattr(module, "__file__", None) or "<frozen>")
    return is_foreign and not get_close_matches(name, dir(module), cutoff=0.8)


@contextmanager
def swapped(namespace: dict[str, Any], pieces: Mapping[str, Any]) -> Iterator[None]:
    """Lend the learner's code our versions of earlier pieces, then give theirs back."""
    theirs = {name: namespace[name] for name in pieces if name in namespace}
    namespace.update(pieces)
    try:
        yield
    finally:
        for name in pieces:
            namespace.pop(name, None)
        namespace.update(theirs)


def home_of(answer: Any) -> dict[str, Any] | None:
    """The globals of a function that the learner wrote."""
    function = inspect.unwrap(answer) if callable(answer) else None
    if inspect.isfunction(function) and is_learners(function.__code__.co_filename):
        return function.__globals__
    return None


def equipped(answer: Any, pieces: Mapping[str, Any]) -> Any:
    """The answer, made to see these globals whatever the notebook has under their names."""
    if not pieces or (home := home_of(answer)) is None:
        return answer

    @wraps(answer)
    def lent(*arguments: Any, **options: Any) -> Any:
        with swapped(home, pieces):
            return answer(*arguments, **options)

    return lent


@contextmanager
def same_luck() -> Iterator[None]:
    """Seed the global generators for a while, so that an answer which uses them marks the same."""
    numpy = sys.modules.get("numpy")
    generators = [(random.getstate(), random.seed, random.setstate)]
    if numpy:
        generators.append((numpy.random.get_state(), numpy.random.seed, numpy.random.set_state))
    for _, seed, _ in generators:
        seed(0)
    try:
        yield
    finally:
        for state, _, restore in generators:
            restore(state)


def _explain(error: BaseException) -> tuple[str, str]:
    if isinstance(error, NotImplementedError):
        return (
            "blank",
            "It reached `raise NotImplementedError`. Delete that placeholder, and end with a `return`.",
        )
    if isinstance(error, Wrong):  # a driver's objection
        return "error", error.finding
    if isinstance(error, Breakdown):
        return "stalled" if error.stalled else "error", str(error)
    if isinstance(error, NotPlain):
        return "error", f"It handed over {error}."
    if isinstance(error, SystemExit):
        return "error", "It calls `exit`, which ends the whole program. Use `return` to leave a function."
    summary = traceback.format_exception_only(error)[-1].strip()
    return "error", f"It raised {summary}"


def _frames(error: BaseException, hidden: str) -> list[Any]:
    """The innermost places in the learner's own code, each as [function, line, excerpt]."""
    places: dict[tuple[str, int], str] = {}  # recursion and lambdas visit a line more than once
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if is_learners(file) and file != hidden:
            places[file, line or 1] = places.pop((file, line or 1), frame.f_code.co_name)
    return [[function, line, _excerpt(file, line)] for (file, line), function in places.items()][-MAX_FRAMES:]


def _excerpt(file: str, line: int) -> list[list[Any]]:
    numbers = range(max(1, line - CONTEXT_LINES), line + CONTEXT_LINES)
    texts = ((number, linecache.getline(file, number).rstrip()[:200]) for number in numbers)
    return [[number, text] for number, text in texts if text]
