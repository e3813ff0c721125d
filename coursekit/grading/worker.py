"""The far end of the pipe: it runs a submission's statements, and forks to answer for each exercise.

Messages are lines of JSON. The judge's orders are:

    cell    the text of the cell that the next statements are in
    run     one statement. The reply is `ran`, or first `checked` for each call of `check` in it
    answer  serve questions about one exercise, until an empty line
    resume  go on from a call of `check`, which returns this mark
"""

import inspect
import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from coursekit.grading.earlier import earlier_piece
from coursekit.grading.exercise import Exercise
from coursekit.grading.host import equipped, explained, fault, home_of, same_luck
from coursekit.grading.judge import connect_here
from coursekit.grading.shell import Shell

READY = {"ready": True}
DONE = 77  # the exit code of a fork that has answered, which the learner's own `exit` is unlikely to give


class Checks:
    """What `check` is here. There is no saved progress, so `mine` knows only this notebook."""

    def __init__(self, worker: "Worker") -> None:
        self._worker, self._mine = worker, dict[str, Any]()

    def __call__(self, name: str, answer: Any) -> Any:
        if (exercise := self._worker.exercises.get(name)) is None:  # as in a tournament, which marks nothing
            return SimpleNamespace(score=0, max_score=0, status="not_started")
        mark = SimpleNamespace(**self._worker.pause(name, answer))
        if mark.status == "passed":
            self._mine[name] = equipped(answer, exercise.uses if mark.lent else {})
        self._mine.setdefault(name, exercise.library)
        return mark

    def mine(self, name: str) -> Any:
        worker = self._worker
        found = self._mine.get(name, worker.shell.namespace.get(name))
        is_blank = inspect.isfunction(found) and "NotImplementedError" in found.__code__.co_names
        if name not in self._mine and name in worker.exercises and found is not None and worker.can_pause:
            self(name, found)  # it counts only if it passes
            return self._mine[name]
        if found is not None and (name in self._mine or not is_blank):
            return found
        if name in worker.exercises:
            return worker.exercises[name].library
        lent = {
            name: piece for exercise in worker.exercises.values() for name, piece in exercise.uses.items()
        }
        return lent.get(name) or earlier_piece(worker.lesson, name)

    def __getattr__(self, name: str) -> Callable[..., None]:
        """The rest only show things."""
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **options: None


class Worker:
    def __init__(
        self,
        lesson: Path,
        exercises: Mapping[str, Exercise],
        orders: IO[bytes],
        replies: IO[bytes],
        tidy: Callable[[], None],
    ) -> None:
        self.lesson, self.exercises, self.tidy = lesson, exercises, tidy
        self.orders, self.replies = orders, replies
        self.pid, self.is_running = os.getpid(), False
        self.shell = Shell(check=(check := Checks(self)))
        vars(sys.modules["coursekit"])["lesson"] = lambda number: check  # so that no course folder is needed
        signal.signal(signal.SIGINT, self._interrupt)

    def serve(self) -> None:
        self._send(READY)
        with same_luck():
            self._obey({})

    @property
    def can_pause(self) -> bool:
        return self.is_running and os.getpid() == self.pid and threading.current_thread().name == "MainThread"

    def pause(self, name: str, answer: Any) -> dict[str, Any]:
        """Let the judge mark an answer now, just as the kernel did."""
        if not self.can_pause:
            return {"score": 0, "max_score": self.exercises[name].points, "status": "not_started"}
        self.is_running = False
        self._send({"checked": name})
        mark = self._obey({name: answer})
        self.is_running = True
        return mark

    def _obey(self, checked: Mapping[str, Any]) -> dict[str, Any]:
        while line := self.orders.readline():
            match json.loads(line):
                case {"cell": cell}:
                    self.shell.begin_cell(*cell)
                case {"run": statement, "needs": name}:
                    self._send(self._run(statement, name))
                case {"answer": name, "lend": lend}:
                    answer = checked.get(name, self.shell.namespace.get(name))
                    exercise = self.exercises.get(name) or Exercise(name, name, [])  # a private one
                    self._apart(partial(self._answer, exercise, answer, lend))
                    self._send(READY)
                case {"resume": mark}:
                    return dict(mark)
        os._exit(0)

    def _run(self, statement: tuple[str, int, str], needs: str | None) -> dict[str, Any]:
        """A second try waits until the name that it `needs` is there."""
        if needs and needs not in self.shell.namespace:
            return {"ran": False}
        try:
            try:
                self.is_running = True
                self.shell.run(*statement)
            finally:
                self.is_running = False
                if os.getpid() != self.pid:  # the statement forked
                    os._exit(0)
        except BaseException as error:
            name = error.name if isinstance(error, NameError) else None
            return {"ran": True, "failure": explained(error), "needs": name, "inside": _functions(error)}
        return {"ran": True}

    def _interrupt(self, *_: Any) -> None:
        """The judge's stop button."""
        if self.is_running:
            raise KeyboardInterrupt

    def _apart(self, action: Callable[[], None]) -> None:
        """In a fork, so that it changes nothing here. A fork has no other threads, so it may not serve."""
        helpers = (t for t in threading.enumerate()[1:] if not type(t).__module__.startswith("tqdm"))
        if not hasattr(os, "fork") or any(helpers):
            action()
        elif child := os.fork():
            ending = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if ending == -signal.SIGKILL:  # not by the judge, who would have killed this process too
                self._send(
                    fault("stalled", "It was killed from outside, as when a machine runs out of memory.")
                )
            if ending != DONE:
                os._exit(1)
            self.tidy()
        else:
            try:
                action()
                os._exit(DONE)
            finally:
                os._exit(1)

    def _answer(self, exercise: Exercise, answer: Any, lend: bool) -> None:
        self._send(READY)
        with connect_here(exercise, answer, home_of(answer) or self.shell.namespace, lend) as ask:
            while line := self.orders.readline().strip():
                question = json.loads(line)
                arguments = question["arguments"]
                for position in question["callbacks"]:
                    arguments[position] = partial(self._call_judge, position)
                self._send(ask(arguments, question["limits"]))

    def _call_judge(self, position: int, arguments: Any) -> Any:
        self._send({"call": position, "arguments": arguments})
        return json.loads(self.orders.readline())

    def _send(self, message: Any) -> None:
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()


def _functions(error: BaseException) -> list[str]:
    return sorted({frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)})
