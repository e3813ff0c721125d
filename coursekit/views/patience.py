"""Calling an agent from a widget, where one that never returned would hang the kernel.

The stop button cannot be relied on there, since no cell is running. So the call runs in a thread of its own,
which is stopped if it takes too long. A thread that is asleep stops when it wakes. Compiled code that
never gives way to other threads cannot be stopped.
"""

import contextvars
import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import takewhile
from types import FrameType
from typing import Any, Generic, TypeVar

from coursekit.core.errors import BEHIND_THE_SCENES, InputError
from coursekit.views.clock import sleep

Result = TypeVar("Result")

PATIENCE = 10.0  # seconds
MOMENT = 0.1  # a call that is over within this many seconds is not interleaved with anything else
NOT_AGENTS = {*BEHIND_THE_SCENES, *sys.stdlib_module_names}


class NoAnswer(InputError):
    """The call took too long."""


def patiently(work: Callable[[], Result], seconds: float | None = None) -> Result:
    """What `work()` returns or raises, or else `NoAnswer` once it has had its time."""
    with _Call(work, seconds) as call:
        while call.is_worth_waiting_for():
            call.join(MOMENT)
        return call.result()


async def in_background(work: Callable[[], Result], seconds: float | None = None) -> Result:
    """As `patiently`, but cells and clicks are served meanwhile. Cancelling this stops the work."""
    with _Call(work, seconds) as call:
        call.join(MOMENT)
        while call.is_worth_waiting_for():
            await sleep(MOMENT / 4)
        return call.result()


def why_stopped(error: Exception) -> str:
    """A caption for a game that cannot go on."""
    kind = "" if isinstance(error, NoAnswer) else f"{type(error).__name__}: "
    return f"The game stopped. {kind}{error}"


class _Call(threading.Thread, Generic[Result]):
    """Runs inside a `with` block, and is stopped at its end."""

    def __init__(self, work: Callable[[], Result], seconds: float | None) -> None:
        super().__init__(name="agent", daemon=True)
        self.work, self.seconds = work, PATIENCE if seconds is None else seconds
        self.context = contextvars.copy_context()  # which tells a kernel where to show what is printed
        self.outcome: Future[Result] = Future()

    def __enter__(self) -> "_Call[Result]":
        self.deadline = time.monotonic() + self.seconds
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.ident and not self.outcome.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.ident), ctypes.py_object(_Stop))

    def run(self) -> None:
        try:
            self.outcome.set_result(self.context.run(self.work))
        except Exception as error:
            self.outcome.set_exception(error)
        except BaseException as error:  # such as `exit()`, which must not end the kernel
            self.outcome.set_exception(NoAnswer(f"An agent raised {type(error).__name__}."))

    def _stack(self) -> list[FrameType]:
        return list(_of_the_work(sys._current_frames().get(self.ident or 0)))

    def is_worth_waiting_for(self) -> bool:
        """Compiling is slow, but it ends, so the agent's time begins after it."""
        if any(_package(frame) == "numba" for frame in self._stack()):
            self.deadline = time.monotonic() + self.seconds
        return self.is_alive() and time.monotonic() < self.deadline

    def result(self) -> Result:
        if self.outcome.done():
            return self.outcome.result()
        own = [frame for frame in self._stack() if _package(frame) not in NOT_AGENTS]
        where = f" It was in `{own[-1].f_code.co_name}`, at line {own[-1].f_lineno}." if own else ""
        raise NoAnswer(
            f"An agent gave no answer in {self.seconds:g} s.{where} "
            "Look for a loop that never ends, or a search that goes too deep."
        )


class _Stop(SystemExit):
    """Unwinds an agent. It is no Exception, so that `except Exception` lets it pass."""

    def __del__(self) -> None:
        # If a bare `except` has just swallowed this, the next line raises another.
        call = threading.current_thread()
        if isinstance(call, _Call) and not call.outcome.done():
            for frame in _of_the_work(sys._getframe(1)):
                frame.f_trace = _stop_again
            sys.settrace(lambda *_: None)


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _stop_again(*_: Any) -> None:
    raise _Stop


def _of_the_work(innermost: FrameType | None) -> Iterator[FrameType]:
    """A thread's stack, from the inside out to where the work began."""
    frames = (frame for frame, _ in traceback.walk_stack(innermost)) if innermost else ()
    return takewhile(lambda frame: frame.f_code is not _Call.run.__code__, frames)
