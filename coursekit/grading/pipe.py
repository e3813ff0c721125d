"""The near end of the pipe: asks questions of an answer that runs in a process of its own."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

from coursekit.core.files import MEGABYTE
from coursekit.grading import host
from coursekit.grading.cells import Statement
from coursekit.grading.host import Reply, fault

MAX_MEGABYTES = 1000
MAX_MESSAGE_BYTES = 50 * MEGABYTE
GRACE_SECONDS = 10  # past the worker's own limit, for code that it cannot interrupt
POLL_SECONDS = 0.05


class Pipe:
    """A transport to a worker. A worker that dies is replaced, so that costs only one criterion."""

    def __init__(
        self, exercises: Path, name: str, statements: Sequence[Statement], lend: bool, folder: Path
    ) -> None:
        program = [[f"<{s.cell.label}>", s.line, s.source] for s in statements]
        self.setup = {
            "exercises": str(exercises.resolve()),
            "name": name,
            "statements": program,
            "lend": lend,
        }
        self.folder = folder
        self.worker: Worker | None = None

    def __call__(self, arguments: Sequence[Any], lines: int) -> Reply:
        if self.worker is None:
            self.worker = Worker(self.folder)
            if self.worker.exchange(self.setup) is None:
                raise RuntimeError(f"The process for checking {self.setup['name']} did not start.")
        callbacks = [i for i, argument in enumerate(arguments) if callable(argument)]
        data = [None if callable(argument) else argument for argument in arguments]
        self.worker.seconds_left = host.SECONDS + GRACE_SECONDS
        message: Reply | None = self.worker.exchange(
            {"arguments": data, "callbacks": callbacks, "lines": lines}
        )
        while message is not None and "call" in message:
            message = self.worker.exchange(arguments[message["call"]](message["arguments"]))
        if message is None:
            message = self.worker.obituary
            self.close()
        return message

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None


class Worker:
    """One process, killed if it takes too much time or memory."""

    def __init__(self, folder: Path) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from coursekit.grading.worker import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg"},
        )
        self.obituary = fault("died", "It ended the whole Python process.")
        self.seconds_left: float = host.SECONDS + GRACE_SECONDS
        self.waiting_since: float | None = None
        self.closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, message: Any) -> Any:
        """Send a message and return the response, or None if the worker is gone."""
        assert self.process.stdin and self.process.stdout
        self.waiting_since = began = time.monotonic()
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
            return json.loads(self.process.stdout.readline(MAX_MESSAGE_BYTES))
        except (OSError, ValueError):
            return None
        finally:
            self.waiting_since = None
            self.seconds_left -= time.monotonic() - began

    def close(self) -> None:
        self.closed.set()
        self._kill()
        with contextlib.suppress(OSError), self.process:  # closes the pipes and waits
            pass

    def _watch(self) -> None:
        while not self.closed.wait(POLL_SECONDS):
            since = self.waiting_since
            if since is not None and time.monotonic() - since > self.seconds_left:
                self.obituary = fault(
                    "timeout", f"It was still going after {host.SECONDS} s, so it was stopped."
                )
            elif self._megabytes() > MAX_MEGABYTES:
                self.obituary = fault(
                    "died", f"It used more than {MAX_MEGABYTES} MB of memory, so it was stopped."
                )
            else:
                continue
            self._kill()

    def _family(self) -> list[psutil.Process]:
        try:
            worker = psutil.Process(self.process.pid)
            return [worker, *worker.children(recursive=True)]
        except psutil.Error:
            return []

    def _megabytes(self) -> float:
        try:
            return float(sum(member.memory_info().rss for member in self._family()) / MEGABYTE)
        except psutil.Error:
            return 0

    def _kill(self) -> None:
        for member in self._family():
            with contextlib.suppress(psutil.Error):
                member.kill()
