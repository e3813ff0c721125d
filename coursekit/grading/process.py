"""A submission's process, seen from outside: its pipe, and the watch that is kept on its time and memory."""

import contextlib
import json
import os
import signal
import subprocess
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
from coursekit.grading.host import Reply, fault
from coursekit.grading.isolation import Isolation
from coursekit.grading.mirror import Files
from coursekit.grading.worker import READY

MAX_MESSAGE_BYTES = 20 * MEGABYTE
START_SECONDS, GRACE_SECONDS, POLL_SECONDS = 120, 2, 0.05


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
        self.resources = contextlib.ExitStack()
        try:
            self.process = self._launch(exercises, files)
        except OSError as error:
            self.resources.close()
            raise CannotStart(str(error)) from error
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            with self.within(Allowance(START_SECONDS)):
                greeting = self.receive()
            if greeting != READY:
                raise CannotStart(self._last_words())
        except BaseException:
            self.close()
            raise

    def _launch(self, exercises: Path, files: Files) -> psutil.Popen:
        self.errors = self.resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        scratch = Path(self.resources.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        if self.isolation.kind == "user":
            scratch.chmod(0o1777)
        command, environment = self.isolation.launch(exercises, files, scratch)
        return psutil.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env=environment,
            start_new_session=True,  # so that an answer which signals its group cannot reach the judge
        )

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
        with contextlib.suppress(OSError):  # a dead worker shows when it fails to reply
            self.process.stdin.write(b"\n" if message is ... else json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()

    def receive(self) -> Any:
        """The next message, or None if there is nothing that could be one."""
        try:
            return json.loads(self.process.stdout.readline(MAX_MESSAGE_BYTES))
        except (OSError, ValueError, RecursionError):
            return None
        finally:
            self.has_spoken = True

    def close(self) -> None:
        self.closed.set()
        family = self._family()
        with contextlib.suppress(OSError):  # an idle worker leaves when its input ends
            self.process.stdin.close()
        with contextlib.suppress(psutil.Error):
            self.process.wait(POLL_SECONDS * 4)
        _signal(family)
        with contextlib.suppress(OSError), self.resources, self.process:  # closes the pipes and waits
            pass

    def _last_words(self) -> str:
        self.errors.seek(0)
        lines = self.errors.read(100_000).decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "the worker did not answer"

    def _watch(self) -> None:
        before = time.monotonic()
        while not self.closed.wait(POLL_SECONDS):
            family, now = self._family(), time.monotonic()
            self._charge(family, now - before)
            before = now
            if (ending := self._offence(family)) or now > self.isolation.deadline:
                self.ending = ending or self.ending
                _signal(family)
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
        for allowance in self.allowances if self.is_awaited else ():
            if overrun := allowance.overrun():
                can_interrupt = allowance.gentle and not allowance.interrupted and hasattr(os, "fork")
                allowance.interrupted = True
                if not can_interrupt:
                    return fault(*overrun)
                _signal(family[1:], signal.SIGINT)
        return None

    def _family(self) -> list[psutil.Process]:
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.Error:
            return []


def _signal(processes: Sequence[psutil.Process], number: int | None = None) -> None:
    """With no number, kill them."""
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill() if number is None else process.send_signal(number)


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
