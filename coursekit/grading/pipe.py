"""The near end of the pipe: asks questions of answers that run in other processes.

Nothing that comes back is trusted. A worker that says anything unexpected counts as dead.
"""

import contextlib
import json
import math
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

from coursekit.core.files import MEGABYTE
from coursekit.grading.cells import Statement
from coursekit.grading.exercise import Exercise
from coursekit.grading.host import MAX_FRAMES, MAX_PRINTED, Reply, fault
from coursekit.grading.isolation import Isolation
from coursekit.grading.judge import Transport
from coursekit.grading.plain import NotPlain, decode, encode
from coursekit.grading.worker import READY

MAX_MESSAGE_BYTES = 20 * MEGABYTE
START_SECONDS, POLL_SECONDS = 60, 0.05
FIRST_ANSWER = 6  # it includes running the student's cells, so it gets this many times the patience


class CannotStart(RuntimeError):
    """No worker could be made. That is our fault, and never the student's."""


class Workshop:
    """Gives each exercise of one submission a worker, and replaces a worker that dies."""

    def __init__(self, exercises: Path, files: Path, isolation: Isolation) -> None:
        self.exercises, self.files, self.isolation = exercises, files, isolation
        self.warm: WarmProcess | None = None

    @contextlib.contextmanager
    def connect(
        self, exercise: Exercise, statements: Sequence[Statement], lend: bool, patience: float = math.inf
    ) -> Iterator[Transport]:
        """The exercise's time runs only while an answer is awaited. After the first, each has `patience`."""
        program = [[f"<{s.cell.label}>", s.line, s.source] for s in statements]
        left, loaded = exercise.seconds, False

        def transport(arguments: Sequence[Any], lines: Any) -> Reply:
            nonlocal left, loaded
            allowed = min(left, patience if loaded else FIRST_ANSWER * patience)
            seconds = exercise.seconds if allowed == left else allowed
            if not loaded:
                self._load({"name": exercise.name, "statements": program, "lend": lend})
                loaded = True
            assert self.warm
            began = time.monotonic()
            self.warm.deadline = min(began + allowed, self.isolation.deadline)
            reply = self._ask(self.warm, arguments, lines)
            left, self.warm.deadline = left - (time.monotonic() - began), self.isolation.deadline
            if left < 0 and reply:  # quick answers slip between the watchman's rounds
                self.warm.killed_for, reply = "time", None
            if time.monotonic() > self.isolation.deadline:
                raise TimeoutError("the time for the whole submission ran out")
            if reply is None:
                reply, loaded = self.warm.obituary(seconds), False
                self.close()
            return reply

        yield transport
        if loaded and self.warm:
            self.warm.dismiss_worker()

    def start(self) -> "WarmProcess":
        """The warm process, with a fresh worker waiting."""
        if self.warm:
            self.warm.deadline = time.monotonic() + START_SECONDS
            if self.warm.receive() == READY:
                return self.warm
        self.close()
        self.warm = WarmProcess(self.exercises, self.files, self.isolation)
        if self.warm.receive() != READY:
            raise CannotStart(self.warm.last_words())
        return self.warm

    def close(self) -> None:
        if self.warm:
            self.warm.close()
        self.warm = None

    def _load(self, setup: Any) -> None:
        if self.start().exchange(setup) != READY:  # the last worker may have left something in the pipe
            self.close()
            if (warm := self.start()).exchange(setup) != READY:
                raise CannotStart(warm.last_words())

    def _ask(self, warm: "WarmProcess", arguments: Sequence[Any], lines: Any) -> Reply | None:
        callbacks = [i for i, argument in enumerate(arguments) if callable(argument)]
        data = [None if callable(argument) else argument for argument in arguments]
        message = warm.exchange({"arguments": data, "callbacks": callbacks, "lines": lines})
        while (call := _as_call(message, callbacks)) is not None:
            message = warm.exchange(arguments[call[0]](call[1]))
        return _as_reply(message)


def _as_call(message: Any, callbacks: list[int]) -> tuple[int, Any] | None:
    match message:
        case {"call": int(position), "arguments": ["tuple", *_] as arguments} if position in callbacks:
            return (position, arguments) if _is_plain(arguments) else None
    return None


def _as_reply(message: Any) -> Reply | None:
    match message:
        case {"value": value, "printed": str(printed)} if _is_plain(value):
            return {"value": value, "printed": printed[:MAX_PRINTED]}
        case {"fault": str(kind), "message": str(text), "frames": list(frames), "printed": str(printed)}:
            if len(frames) <= MAX_FRAMES and all(map(_is_frame, frames)):
                return fault(kind, text, frames) | {"printed": printed[:MAX_PRINTED]}
    return None


def _is_plain(data: Any) -> bool:
    if isinstance(data, float | bool | None):
        return True
    try:
        return not isinstance(data, dict) and encode(decode(data)) is not None
    except (NotPlain, LookupError, TypeError, ValueError, RecursionError):
        return False


def _is_frame(frame: Any) -> bool:
    match frame:
        case [str(), int(), list(excerpt)] if len(str(frame)) < 10_000:
            return all(isinstance(row, list) and list(map(type, row)) == [int, str] for row in excerpt)
    return False


class WarmProcess:
    """The warm process and its workers, all killed if they pass the deadline or the memory limit."""

    def __init__(self, exercises: Path, files: Path, isolation: Isolation) -> None:
        self.megabytes, self.deadline = isolation.megabytes, time.monotonic() + START_SECONDS
        self.killed_for: str | None = None
        self.closed = threading.Event()
        self.resources = contextlib.ExitStack()
        self.errors = self.resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        scratch = Path(self.resources.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        if isolation.kind == "user":
            scratch.chmod(0o1777)
        command, environment = isolation.launch(exercises, files, scratch)
        try:
            self.process = psutil.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.errors,
                env=environment,
                start_new_session=True,  # so that an answer which signals its group cannot reach the judge
            )
        except OSError as error:
            self.resources.close()
            raise CannotStart(f"{command[0]}: {error.strerror}") from error
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, message: Any) -> Any:
        self._send(json.dumps(message))
        return self.receive()

    def receive(self) -> Any:
        """The next message, or None if there is nothing that could be one."""
        try:
            return json.loads(self.process.stdout.readline(MAX_MESSAGE_BYTES))
        except (OSError, ValueError, RecursionError):
            return None

    def dismiss_worker(self) -> None:
        self._send("")

    def obituary(self, seconds: float) -> Reply:
        if self.killed_for == "time":
            return fault("timeout", f"It was still going after {seconds:g} s, so it was stopped.")
        if self.killed_for == "memory":
            return fault("died", f"It used more than {self.megabytes} MB of memory, so it was stopped.")
        return fault("died", "It ended the whole Python process.")

    def last_words(self) -> str:
        self.errors.seek(0)
        lines = self.errors.read(10_000).decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "the worker did not answer"

    def close(self) -> None:
        self.closed.set()
        family = self._family()
        with contextlib.suppress(OSError, psutil.Error):  # an idle worker leaves when its input ends
            self.process.stdin.close()
            self.process.wait(POLL_SECONDS * 4)
        _kill(family)
        with contextlib.suppress(OSError), self.resources, self.process:  # closes the pipes and waits
            pass

    def _send(self, line: str) -> None:
        with contextlib.suppress(OSError):  # a dead worker shows when it fails to reply
            self.process.stdin.write(line.encode() + b"\n")
            self.process.stdin.flush()

    def _watch(self) -> None:
        while not self.killed_for and not self.closed.wait(POLL_SECONDS):
            if time.monotonic() > self.deadline:
                self.killed_for = "time"
            elif sum(map(_resident_bytes, self._family())) > self.megabytes * MEGABYTE:
                self.killed_for = "memory"
        if self.killed_for:
            _kill(self._family())

    def _family(self) -> list[psutil.Process]:
        try:
            return [*self.process.children(recursive=True), self.process]
        except psutil.Error:
            return []


def _kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
