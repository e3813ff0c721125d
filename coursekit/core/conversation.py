"""Questions and answers, a line at a time, with a process that may do anything at all."""

import contextlib
import os
import secrets
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from coursekit.core.errors import Breakdown, InputError

MAX_ANSWER_BYTES = 65_536
CHUNK_BYTES, KEPT_CHUNKS, LAST_WORDS = 4096, 16, 200  # of what it writes to standard error
START_SECONDS = 10  # the least that the first answer is given
GRACE_SECONDS, MOMENT = 0.25, 0.1
BADGE = "COURSEKIT_PROGRAM"  # a variable that its descendants inherit, even those that disown it


class Conversation:
    """The process, and all that it starts, ends at `close`, or when this is forgotten, or when Python ends.

    A pipe can block for ever, so only helper threads touch one.
    """

    def __init__(self, command: str | Sequence[str], folder: Path | None, seconds: float) -> None:
        self.seconds, self.has_answered, self.last_words = seconds, False, ""
        self._questions, self._answers = SimpleQueue[bytes | None](), SimpleQueue[bytes]()
        self._printed, self._cpu_seconds, badge = deque[bytes](maxlen=KEPT_CHUNKS), 0.0, secrets.token_hex(8)
        self._process = process = psutil.Popen(
            command,
            cwd=folder,
            env=os.environ | {BADGE: badge},
            bufsize=0,
            start_new_session=True,  # so that a stop button reaches us, and we end it
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        self._end = weakref.finalize(self, _end, process, badge, self._questions)
        self._listener = _in_background(_collect, process.stderr, self._printed)
        _in_background(_relay, process.stdin, process.stdout, self._questions, self._answers)

    def ask(self, question: str) -> str:
        """Send one or more lines, and give the one line that comes back."""
        if not self._end.alive:
            raise InputError("This program's game is over. Start a new one.")
        self._questions.put(f"{question}\n".encode())
        answer = self._await(self.seconds if self.has_answered else max(self.seconds, START_SECONDS))
        self.has_answered = True
        self._pass_on_prints()
        if len(answer) > MAX_ANSWER_BYTES:
            raise self.breakdown(f"wrote an answer of more than {MAX_ANSWER_BYTES:,} bytes")
        if not (lines := answer.decode("utf-8-sig", errors="replace").strip().splitlines()):
            raise self.breakdown(self._how_it_ended())
        if len(lines) > 1:
            both = f"{lines[0][:60]!r} and {lines[1][:60]!r}"
            raise self.breakdown(f"wrote two lines for one answer, {both}. Print all else to standard error")
        return lines[0]

    def breakdown(self, deed: str, stalled: bool = False) -> Breakdown:
        """End the program, and give the error that says what it did."""
        self.close()
        words = f" Its last line on standard error was {self.last_words!r}." * bool(self.last_words)
        return Breakdown(f"The program {deed}.{words}", stalled)

    def cpu_seconds(self) -> float:
        """So far, with its children's."""
        with contextlib.suppress(psutil.Error):
            family = [self._process, *self._process.children(recursive=True)] if self._end.alive else []
            self._cpu_seconds = max(self._cpu_seconds, sum(sum(one.cpu_times()[:4]) for one in family))
        return self._cpu_seconds

    def close(self) -> None:
        self.cpu_seconds()
        self._end()
        self._listener.join(GRACE_SECONDS)
        self._pass_on_prints()

    def _await(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                return self._answers.get(timeout=MOMENT)  # on Windows a longer wait cannot be interrupted
            except Empty:
                if self._process.poll() is not None:  # a child of its own may be holding the pipe open
                    self._end()
        advice = "It must end each answer with a newline, and flush its output"
        raise self.breakdown(f"gave no answer in {seconds:g} s. {advice}", stalled=True)

    def _how_it_ended(self) -> str:
        try:
            code = self._process.wait(GRACE_SECONDS)
        except psutil.TimeoutExpired:
            return "closed its input or output without an answer"
        if code < 0:
            return f"was ended by a signal ({signal.strsignal(-code)})"
        return f"ended without an answer, with exit code {int(code)}"

    def _pass_on_prints(self) -> None:
        """From this thread, so that a notebook shows them under the right cell."""
        if self._printed:
            chunks = [self._printed.popleft() for _ in range(len(self._printed))]
            sys.stderr.write(text := b"".join(chunks).decode(errors="replace"))
            self.last_words = text.strip().rpartition("\n")[2][-LAST_WORDS:] or self.last_words


def _in_background(job: Any, *arguments: Any) -> threading.Thread:
    (thread := threading.Thread(target=job, args=arguments, daemon=True)).start()
    return thread


def _relay(
    stdin: IO[bytes], stdout: IO[bytes], questions: SimpleQueue[bytes | None], answers: SimpleQueue[bytes]
) -> None:
    with stdin, stdout:
        while question := questions.get():
            with contextlib.suppress(OSError):  # that it has ended shows when it does not answer
                while question:
                    question = question[stdin.write(question) :]
            answers.put(_read_answer(stdout))


def _read_answer(stdout: IO[bytes]) -> bytes:
    """Up to the end of a line that is not blank, with whatever came in the same breath."""
    answer = b""
    while len(answer) <= MAX_ANSWER_BYTES and (chunk := stdout.read(MAX_ANSWER_BYTES)):
        answer += chunk
        if b"\n" in answer.lstrip():
            break
    return answer


def _collect(stderr: IO[bytes], printed: deque[bytes]) -> None:
    with stderr:
        printed.extend(iter(lambda: stderr.read(CHUNK_BYTES), b""))


def _end(process: psutil.Popen, badge: str, questions: SimpleQueue[bytes | None]) -> None:
    """Close its input, give it a moment to tidy up, and then kill whatever is left."""
    doomed: list[psutil.Process] = [process]
    try:
        with contextlib.suppress(psutil.Error):
            doomed += process.children(recursive=True)
            questions.put(None)
            process.wait(GRACE_SECONDS)
    finally:  # even if the stop button is pressed again
        questions.put(None)
        with contextlib.suppress(OSError, AttributeError):  # Windows has no process groups
            os.killpg(process.pid, signal.SIGKILL)
        for other in [*doomed, *psutil.process_iter()]:
            with contextlib.suppress(psutil.Error):
                if other in doomed or other.environ().get(BADGE) == badge:
                    other.kill()
        process.wait()
