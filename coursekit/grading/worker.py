"""The far end of the pipe: a process that loads one answer and replies to questions about it.

Messages are lines of JSON. The first names the exercise and carries the learner's statements.
"""

import __future__

import json
import linecache
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.guard import Guard
from coursekit.grading.host import Host, Reply, fault, guarded, same_luck

LOAD_LINES = 30_000_000  # per top-level statement, which may be building a table
RECURSION_LIMIT = 3000  # as in a notebook


class NoMagic:
    """Stands in for IPython, so that a magic inside a function does nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **options: None


class LoadingGuard(Guard):
    """Top-level code may use the whole library, as it may in a notebook."""

    def _permitted(self, frame: Any) -> bool:
        return True


def load(exercise: Exercise, statements: Sequence[Any], lend: bool) -> Host | Reply:
    """Run the statements, each [file, line, source]. If they yield no answer, say why."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(module)
    pieces = exercise.uses if lend else {}
    namespace.update(display=print, get_ipython=NoMagic)
    _remember_sources(statements)
    flags, failure = 0, None
    for file, line, source in statements:
        if source.startswith("from __future__") and "annotations" in source:
            flags = __future__.annotations.compiler_flag
        namespace.update(pieces)
        reply = guarded(
            partial(_execute, "\n" * (line - 1) + source, file, flags, namespace), LoadingGuard(), LOAD_LINES
        )
        failure = failure or (reply if "fault" in reply else None)
    namespace.update(pieces)
    if exercise.name not in namespace:
        return failure or fault("blank", "")
    return Host(exercise, namespace[exercise.name])


def _execute(source: str, file: str, flags: int, namespace: dict[str, Any]) -> None:
    exec(compile(source, file, "exec", flags), namespace)


def _remember_sources(statements: Sequence[Any]) -> None:
    """Let tracebacks quote the learner's lines."""
    files: dict[str, list[str]] = defaultdict(list)
    for file, line, source in statements:
        lines = files[file]
        lines += ["\n"] * (line - 1 - len(lines))
        lines[line - 1 :] = [text + "\n" for text in source.split("\n")]
    for file, lines in files.items():
        linecache.cache[file] = (0, None, lines, file)


def serve(questions: IO[bytes], replies: IO[bytes]) -> None:
    def send(message: Any) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    def call_judge(position: int, arguments: Any) -> Any:
        send({"call": position, "arguments": arguments})
        return json.loads(questions.readline())

    setup = json.loads(questions.readline())
    sys.setrecursionlimit(RECURSION_LIMIT)
    exercise = load_exercises(Path(setup["exercises"]))[setup["name"]]
    send({"ready": True})
    with same_luck():
        host = load(exercise, setup["statements"], setup["lend"])
    with same_luck():
        for line in questions:
            question = json.loads(line)
            arguments = question["arguments"]
            for position in question["callbacks"]:
                arguments[position] = partial(call_judge, position)
            send(host.run(arguments, question["lines"]) if isinstance(host, Host) else host)


def main() -> None:
    # Move the pipe away from the standard streams, where the learner's code could disturb it.
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.path.append(str(Path.cwd()))  # for modules beside the notebook, as in a kernel
    serve(questions, replies)
