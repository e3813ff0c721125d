"""The far end of the pipe: a process that loads one answer and replies to questions about it.

Messages are lines of JSON. The first names the exercise and carries the learner's statements.
"""

import __future__

import json
import linecache
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import IO, Any

from coursekit.grading.borrowing import THE_WHOLE_LIBRARY, Forbidden
from coursekit.grading.earlier import earlier_piece
from coursekit.grading.exercise import Exercise
from coursekit.grading.guard import Guard
from coursekit.grading.host import Host, Reply, fault, guarded, same_luck

READY = {"ready": True}
LOAD_LINES = 30_000_000  # per top-level statement, which may be building a table
RECURSION_LIMIT = 3000  # as in a notebook


class Inert(SimpleNamespace):
    """Stands in for IPython and for `check`: calling it, or any method that it lacks, does nothing."""

    def __call__(self, *arguments: Any, **options: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return self


def load(
    lesson: Path, exercises: Mapping[str, Exercise], name: str, statements: Sequence[Any], lend: bool
) -> Host | Reply:
    """Run the statements, each [file, line, source]. If they yield no answer, say why."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(module)
    exercise = exercises[name]
    pieces = exercise.uses if lend else {}
    ours = {name: other.library for name, other in exercises.items()} | dict(exercise.uses)

    def mine(name: str) -> Any:
        """There is no saved progress to look in here. The notebook's own definition is the nearest thing."""
        if name in namespace or name in ours:
            return namespace.get(name) or ours[name]
        return earlier_piece(lesson, name)

    check = Inert(mine=mine)
    vars(sys.modules["coursekit"])["lesson"] = lambda number: check  # so that no course folder is needed
    namespace.update(display=print, get_ipython=lambda: Inert(run_cell_magic=_run_cell_magic))
    _remember_sources(statements)
    flags, failure = 0, None
    for file, line, source in statements:
        if source.startswith("from __future__") and "annotations" in source:
            flags = __future__.annotations.compiler_flag
        namespace.update(pieces)
        reply = guarded(  # top-level code may use the whole library, as it may in a notebook
            partial(_execute, "\n" * (line - 1) + source, file, flags, namespace),
            Guard(Forbidden("", None, [THE_WHOLE_LIBRARY])),
            (LOAD_LINES, float("inf")),
        )
        failure = failure or (reply if "fault" in reply else None)
    namespace.update(pieces)
    if exercise.name not in namespace:
        return failure or fault("blank", "")
    host = Host(exercise, namespace[exercise.name], failure["message"] if failure else "")
    return host


def _run_cell_magic(magic: str, line: str, body: str) -> None:
    """A module that the notebook writes can be imported. It goes elsewhere, to overwrite nothing."""
    if magic == "writefile" and line.strip().endswith(".py"):
        sys.path.insert(0, tempfile.mkdtemp())
        Path(sys.path[0], Path(line.split()[-1]).name).write_text(body, encoding="utf-8")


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


def serve(lesson: Path, exercises: Mapping[str, Exercise], questions: IO[bytes], replies: IO[bytes]) -> bool:
    """Answer for one exercise, until an empty line. False if the judge has gone instead."""

    def send(message: Any) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    def call_judge(position: int, arguments: Any) -> Any:
        send({"call": position, "arguments": arguments})
        return json.loads(questions.readline())

    send(READY)
    if not (first := questions.readline()):
        return False
    setup = json.loads(first)
    sys.setrecursionlimit(RECURSION_LIMIT)
    send(READY)
    with same_luck():
        host = load(lesson, exercises, setup["name"], setup["statements"], setup["lend"])
    with same_luck():
        while line := questions.readline().strip():
            question = json.loads(line)
            arguments = question["arguments"]
            for position in question["callbacks"]:
                arguments[position] = partial(call_judge, position)
            send(host.run(arguments, question["lines"]) if isinstance(host, Host) else host)
    return True
