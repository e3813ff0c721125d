"""A submission's process, seen from outside: its pipe, and the watch that is kept on its time and memory."""

import contextlib
import json
import os
import pickle
import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from coursekit.core.files import MEGABYTE
from coursekit.grading.guard import STALL, stalled, timeout
from coursekit.grading.host import DISK, Reply, fault
from coursekit.grading.isolation import Isolation, is_overfull
from coursekit.grading.launching import START_SECONDS, launch, send_signal
from coursekit.grading.mirror import Files, read_folder
from coursekit.grading.worker import READY

MAX_MESSAGE_BYTES = 20 * MEGABYTE
GRACE_SECONDS, POLL_SECONDS = 2, 0.05


class CannotStart(RuntimeError):
    """No worker could be made. That is our fault, and never the student's."""


@dataclass
class Allowance:
    """So many seconds of CPU time, or of sleep. Waiting for a busy machine is neither."""

    seconds: float
    gentle: bool = False  # whether the stop button is tried first
    cpu: float = 0
    idle: float = 0
    wall: float = 0
    interrupted: bool = False

    def overrun(self) -> tuple[str, str] | None:
        limit = self.seconds + GRACE_SECONDS * self.interrupted
        if self.cpu > limit:
            return timeout(self.seconds)
        return stalled(self.wall) if self.idle > limit or self.wall > STALL * limit else None


class WarmProcess:
    """It is killed, with all that it has started, if it passes an allowance or the memory limit."""

    def __init__(self, exercises: Path, files: Files, isolation: Isolation) -> None:
        self.isolation = isolation
        self.ending = fault("died", "It ended the whole Python process.")  # unless the watch ends it
        self.allowances: Sequence[Allowance] = ()
        self.is_awaited = self.has_spoken = False
        self.cpu_by_pid: dict[int, float] = {}
        self.closed = threading.Event()
        with contextlib.ExitStack() as resources:
            try:
                self.errors = resources.enter_context(tempfile.TemporaryFile())
                self.process = launch(exercises, files, isolation, self.errors)
            except OSError as error:
                raise CannotStart(str(error)) from error
            resources.callback(self.process.close)
            (watch := threading.Thread(target=self._watch, daemon=True)).start()
            resources.callback(watch.join)  # before the server can have another student's processes
            resources.callback(self.closed.set)
            self._greet(files)
            self.close = resources.pop_all().close

    def _greet(self, files: Files) -> None:
        with self.within(Allowance(START_SECONDS)):
            if self.isolation.kind != "none":  # it cannot read the files where they are
                self._write(pickle.dumps((files.home, read_folder(files.root))))
            greeting = self.receive()
        if greeting != READY:
            raise CannotStart(self._last_words())

    @contextlib.contextmanager
    def within(self, *allowances: Allowance) -> Iterator[None]:
        """Charge the process's time to these, while its reply is awaited."""
        self.allowances, self.is_awaited = allowances, True
        yield
        self.is_awaited = False
        if time.monotonic() > self.isolation.deadline:
            raise TimeoutError("the time for the whole submission ran out")

    def exchange(self, message: Any) -> Any:
        self.send(message)
        return self.receive()

    def send(self, message: Any) -> None:
        """`...` goes as an empty line, which ends the questions."""
        self._write(b"\n" if message is ... else json.dumps(message).encode() + b"\n")

    def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # a dead worker shows when it fails to reply
            self.process.orders.write(data)
            self.process.orders.flush()

    def receive(self) -> Any:
        """The next message, or None if there is nothing that could be one."""
        try:
            return json.loads(self.process.replies.readline(MAX_MESSAGE_BYTES))
        except (OSError, ValueError, RecursionError):
            return None
        finally:
            self.has_spoken = True

    def _last_words(self) -> str:
        self.errors.seek(0)
        lines = self.errors.read(100_000).decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "the worker did not answer"

    def _watch(self) -> None:
        before = time.monotonic()
        while not self.closed.wait(POLL_SECONDS):
            family, now = self.process.family(), time.monotonic()
            self._charge(family, now - before)
            before = now
            if (ending := self._offence(family)) or now > self.isolation.deadline:
                self.ending = ending or self.ending
                send_signal(family)
                return

    def _charge(self, family: Sequence[psutil.Process], wall: float) -> None:
        cpu, is_busy = 0.0, self.has_spoken
        self.has_spoken = False
        for process in family:
            with contextlib.suppress(psutil.Error), process.oneshot():
                total = sum(process.cpu_times()[:2])
                cpu += max(0, total - self.cpu_by_pid.get(process.pid, 0))
                self.cpu_by_pid[process.pid] = total
                is_busy |= psutil.POSIX and process.status() in (
                    psutil.STATUS_RUNNING,
                    psutil.STATUS_DISK_SLEEP,
                )
        for allowance in self.allowances:
            allowance.cpu += cpu
            if self.is_awaited:
                allowance.wall += wall
                allowance.idle += 0 if is_busy else max(0, wall - cpu)

    def _offence(self, family: Sequence[psutil.Process]) -> Reply | None:
        if _is_over(family, self.isolation.megabytes * MEGABYTE):
            return fault(
                "died", f"It used more than {self.isolation.megabytes} MB of memory, so it was stopped."
            )
        if self.isolation.kind == "sandbox" and family and is_overfull(family[-1].pid):
            return fault("died", "It wrote more than the sandbox holds, so it was stopped.") | {"lack": DISK}
        for allowance in self.allowances if self.is_awaited else ():
            if overrun := allowance.overrun():
                can_interrupt = allowance.gentle and not allowance.interrupted and hasattr(os, "fork")
                allowance.interrupted = True
                if not can_interrupt:
                    return fault(*overrun)
                send_signal(family[1:], signal.SIGINT)
        return None


def _is_over(family: Sequence[psutil.Process], limit: int) -> bool:
    """A fork shares most of its parent's memory. Allowing for that is slow, so it is done last."""
    sizes = {}
    for process in family:
        with contextlib.suppress(psutil.Error):
            sizes[process] = process.memory_info().rss
    for process in sorted(sizes, key=sizes.__getitem__)[:-1] if sum(sizes.values()) > limit else ():
        with contextlib.suppress(psutil.Error):
            sizes[process] = process.memory_full_info().uss
    return bool(sum(sizes.values()) > limit)
