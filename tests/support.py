"""Helpers that several test folders share."""

import json
import linecache
import os
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import nbformat
import pytest

from coursekit.course import authored
from coursekit.course.folder import Course
from coursekit.grading.cells import numbered, statements
from coursekit.grading.judge import mark_here
from coursekit.grading.paper import Paper
from coursekit.grading.program import behind

ROOT = Path(__file__).parents[1]
COURSE = Course(ROOT)
REFERENCE = Path(os.environ.get("COURSEKIT_REFERENCE", ROOT.parent / "shared" / "reference"))
_files = count()


def reference_files(pattern):
    """Parameters for whichever reference files exist, or one that skips."""
    skip = pytest.mark.skip(reason=f"no {pattern} in the reference folder (set COURSEKIT_REFERENCE)")
    return [pytest.param(p, id=p.name) for p in sorted(REFERENCE.glob(pattern))] or [
        pytest.param(None, marks=skip)
    ]


def each_lesson(in_ci):
    """Parameters for every lesson, of which CI has time for these."""
    return [
        pytest.param(one, id=one.name, marks=[pytest.mark.slow] * (one.number not in in_ci))
        for one in COURSE.lessons
    ]


def lacking(reason):
    """Skip for want of a tool, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("COURSEKIT_REQUIRE_TOOLS") else pytest.skip)(reason)


def coursekit(*arguments, cwd=None):
    """Run the command line as a user would."""
    command = [sys.executable, "-m", "coursekit", *map(str, arguments)]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=cwd, env=environment, timeout=600
    )


def coursekit_json(*arguments, cwd=None):
    result = coursekit(*arguments, "--json", cwd=cwd)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def exercise_named(name):
    return next((lesson, lesson.exercises[name]) for lesson in COURSE.lessons if name in lesson.exercises)


@cache
def lesson_code(lesson, solved):
    return [cell.source for cell in authored.notebook(lesson, solved).cells if cell.cell_type == "code"]


@cache
def answer_source(name, solved=True):
    """An answer as the lesson has it, with the imports that it needs but not the earlier pieces."""
    lesson, exercise = exercise_named(name)
    everything = statements(numbered(lesson_code(lesson, solved)))
    so_far = list(takewhile(lambda s: not s.source.startswith(f'check("{name}"'), everything))
    return "\n\n".join(statement.source for statement in behind(name, so_far, exercise.uses)) + "\n"


def from_lesson(number, *names, before=None):
    """What the solved lesson binds to these names, so that a test of its claims need not retype them.

    With `before`, as they are before the first statement that holds that text. `check.mine` gives ours.
    """
    lesson = COURSE.lesson(number)
    everything = statements(numbered(lesson_code(lesson, True)))
    so_far = list(takewhile(lambda s: not (before and before in s.source), everything))
    needed = {statement for name in names for statement in behind(name, so_far, ["check"])}
    ours = {name: e.library for one in COURSE.up_to(lesson) for name, e in one.exercises.items()}
    source = "\n\n".join(statement.source for statement in so_far if statement in needed)
    namespace = run_source(source, check=SimpleNamespace(mine=ours.__getitem__))
    return namespace[names[0]] if len(names) == 1 else [namespace[name] for name in names]


def edited(name, *changes):
    """The solution, with each (old, new) pair of texts replaced."""
    source = answer_source(name)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        anyhow_wrapped = re.escape(old) if old in source else r"\s+".join(map(re.escape, old.split()))
        source, found = re.subn(anyhow_wrapped, new.replace("\\", r"\\"), source)
        assert found, f"{old!r} is not in the solution of {name}"
    return source


def run_source(source, **given):
    """The globals that this code makes, as if it were a notebook's cell."""
    file, source = f"<cell {next(_files)}>", dedent(source)
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    namespace = {"__name__": "__main__", **given}
    exec(compile(source, file, "exec"), namespace)
    return namespace


def mark_source(name, source, seed=0):
    namespace, (_, exercise) = run_source(source), exercise_named(name)
    if not exercise.uses.keys() & namespace.keys():
        # With no earlier pieces of its own, a failure would only be marked a second time to no purpose.
        namespace.update(exercise.uses)
        exercise = replace(exercise, uses={}, allowed=[*exercise.allowed, *exercise.uses.values()])
    return mark_here(exercise, namespace[name], namespace, seed)


def mark_cells(cells, exercises, folder, seed=0):
    """Through a pipe, as a saved notebook is marked."""
    return Paper(exercises).marks(cells, folder, seed)


def write_notebook(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(dedent(source)) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=authored.METADATA), path)
    return path
