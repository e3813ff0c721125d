"""Marking saved code, with each exercise in a process of its own."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path

from coursekit.grading.cells import Cell, statements, syntax_error
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.host import Reply, fault
from coursekit.grading.judge import PUBLIC_SEED, Mark, Transport, mark
from coursekit.grading.needs import Needs
from coursekit.grading.pipe import Pipe


def mark_cells(
    cells: Sequence[Cell], exercises: Path, folder: Path, seed: int = PUBLIC_SEED
) -> Iterator[Mark]:
    """A mark for each exercise in the file `exercises`. The code runs with `folder` as its own."""
    needs = Needs(statements(cells))

    def connect(exercise: Exercise, lend: bool) -> AbstractContextManager[Transport]:
        if not needs.defines(exercise.name):
            return nullcontext(lambda arguments, lines: _why_missing(exercise.name, cells))
        program = needs.of(exercise.name, exercise.uses if lend else ())
        return closing(Pipe(exercises, exercise.name, program, lend, folder))

    for exercise in load_exercises(exercises).values():
        yield mark(exercise, partial(connect, exercise), seed)


def _why_missing(name: str, cells: Sequence[Cell]) -> Reply:
    """A syntax error in the cell that would have defined `name`, or else it is just not there."""
    definition = re.compile(rf"^[ \t]*(?:(?:def|class)[ \t]+{name}\b|{name}[ \t]*=)", re.MULTILINE)
    for cell in reversed(cells):
        if definition.search(cell.source) and (error := syntax_error(cell)):
            line = cell.first_line + (error.lineno or 1) - 1
            place = [name, line, [[line, (error.text or "").rstrip()[:200]]]]
            return fault("error", f"Python cannot read {cell.label}. SyntaxError: {error.msg}.", [place])
    return fault("blank", "")
