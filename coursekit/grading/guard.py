"""Watching the learner's code run: stopping runaways, and noticing borrowed answers.

Lines are counted rather than timed, so a runaway is stopped at the same place on every machine.
This keeps honest code honest. It is not a defence against code that sets out to evade it.
"""

import dis
import inspect
import math
import os
import queue
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import cache, lru_cache, wraps
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

PACKAGE = Path(__file__).parents[1]
# Of algorithms/ and games/, answers may use only the modules that say what a game is.
OPEN_MODULES = frozenset(
    {"rules", "game", "state", "observation", "files", "scene", "roads", "grid", "maps", "track"}
)
THE_WHOLE_LIBRARY = object()  # among what is allowed
CLOCK_EVERY = 256  # lines

Tracer = Callable[[FrameType, str, Any], Any]


class Owner(Enum):
    LEARNER = auto()
    RULES = auto()
    ALGORITHMS = auto()
    OTHER = auto()  # Python itself, other packages, and the rest of coursekit


@cache
def owner(filename: str) -> Owner:
    path = Path(filename)
    if path.is_relative_to(PACKAGE):
        if path.relative_to(PACKAGE).parts[0] not in ("algorithms", "games"):
            return Owner.OTHER
        return Owner.RULES if path.stem in OPEN_MODULES else Owner.ALGORITHMS
    python = (sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib"))
    foreign = filename.startswith((*python, "<frozen", "<string>")) or "site-packages" in path.parts
    return Owner.OTHER if foreign else Owner.LEARNER


class Stop(BaseException):
    """Unwinds the learner's code. It is no Exception, so that `except Exception` lets it pass."""

    def __init__(self, guard: "Guard") -> None:
        self.guard = guard

    def __del__(self) -> None:
        # Python stops tracing once a tracer raises. If a bare `except` has just swallowed this
        # stop, trace again, so that the next line raises another.
        self.guard.rearm()


class Guard:
    """Guards the calls made inside `watching`. Afterwards, `verdict` says why one was stopped."""

    def __init__(self, allowed: Sequence[Any] = ()) -> None:
        functions = (
            f for item in allowed for f in (vars(item).values() if isinstance(item, type) else [item])
        )
        self.allowed = {getattr(inspect.unwrap(function), "__code__", None) for function in functions}
        self.allows_all = any(item is THE_WHOLE_LIBRARY for item in allowed)
        self.verdict: tuple[str, str] | None = None  # (fault, message)
        self.active = False

    @contextmanager
    def watching(self, lines: int, seconds: float = math.inf) -> Iterator[None]:
        self.verdict, self.lines, self.lines_run = None, lines, 0
        self.seconds, self.deadline = seconds, time.monotonic() + seconds
        outer, self.active = sys.gettrace(), True
        outer_in_threads = threading.gettrace()
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            self.active = False
            threading.settrace(outer_in_threads)
            sys.settrace(outer)

    def aside(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call the judge's own code, which is neither counted nor timed."""
        tracer, began = sys.gettrace(), time.monotonic()
        sys.settrace(None)
        try:
            return function(*arguments)
        finally:
            self.deadline += time.monotonic() - began
            sys.settrace(tracer)

    def stop(self, fault: str, message: str) -> Stop:
        self.verdict = self.verdict or (fault, message)
        return Stop(self)

    def rearm(self) -> None:
        if self.active and self.verdict:
            for frame in _outward(sys._getframe()):
                if owner(frame.f_code.co_filename) is Owner.LEARNER:
                    frame.f_trace = self._on_line
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Tracer | None:
        code = frame.f_code
        whose = owner(code.co_filename)
        if not self.active:  # a thread has outlived the call that started it
            return None
        if whose is Owner.OTHER:
            if code is queue.Queue.get.__code__ and _would_block(frame) and _called_by_learner(frame):
                raise self.stop("runaway", "It calls `get` on an empty queue, which waits for ever.")
            return None
        if whose is Owner.ALGORITHMS and not (self.allows_all or self._permitted(frame)):
            name = f"{frame.f_globals['__name__']}.{code.co_qualname.partition('.<')[0]}"
            raise self.stop("forbidden", f"It calls `{name}`, which this exercise does not allow.")
        if whose is Owner.RULES:  # they always finish
            return None
        frame.f_trace_opcodes = _jumps_to_itself(code)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Tracer:
        if event in ("line", "opcode") and self.active:
            self.lines_run += 1
            if self.lines_run > self.lines or self.verdict:
                where = f"in `{frame.f_code.co_name}` after {self.lines:,} lines"
                raise self.stop("runaway", f"It was still going {where}, so it was stopped.")
            if self.lines_run % CLOCK_EVERY == 0 and time.monotonic() > self.deadline:
                raise self.stop("timeout", f"It was still going after {self.seconds:g} s, so it was stopped.")
        return self._on_line

    def _permitted(self, frame: FrameType) -> bool:
        """Whether this call comes by way of an allowed function, the game's rules or an import."""
        for caller in _outward(frame):
            code = caller.f_code
            whose = owner(code.co_filename)
            if whose is Owner.LEARNER:
                return False
            if (
                code in self.allowed
                or whose is Owner.RULES
                or code.co_filename.startswith("<frozen importlib")
            ):
                return True
        return False


def untraced(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a piece of ours that an exercise lends, and that always finishes: run it at full speed."""

    @wraps(function)
    def quick(*arguments: Any, **options: Any) -> Any:
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*arguments, **options)
        finally:
            sys.settrace(tracer)

    return quick


def _outward(frame: FrameType | None) -> Iterator[FrameType]:
    """The stack from `frame` out to where the host called the answer."""
    while frame and frame.f_globals.get("__name__") != f"{__package__}.host":
        yield frame
        frame = frame.f_back


@lru_cache(maxsize=1024)
def _jumps_to_itself(code: CodeType) -> bool:
    """Python 3.11 reports no lines from `while True: pass`, so such code is traced more finely."""
    return any(i.opname == "JUMP_BACKWARD" and i.argval == i.offset for i in dis.get_instructions(code))


def _called_by_learner(frame: FrameType) -> bool:
    return frame.f_back is not None and owner(frame.f_back.f_code.co_filename) is Owner.LEARNER


def _would_block(frame: FrameType) -> bool:
    call = frame.f_locals
    return bool(call["block"] and call["timeout"] is None and call["self"].empty())
