"""Marking saved code, with each exercise in a process of its own."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.grading.cells import Cell, mentions_definition, statements, syntax_error
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.host import Reply, fault
from coursekit.grading.isolation import HOW_TO_GET_IT, Isolation
from coursekit.grading.judge import PUBLIC_SEED, Mark, Transport, mark
from coursekit.grading.needs import Needs
from coursekit.grading.pipe import CannotStart, Workshop


class SavedWork:
    """The code of one notebook or script, and the folder of files that it may read. Close it after use."""

    def __init__(self, cells: Sequence[Cell], exercises: Path, folder: Path, isolation: Isolation) -> None:
        self.cells, self.needs = cells, Needs(statements(cells))
        self.workshop = Workshop(exercises, folder, isolation)

    def mark(self, exercise: Exercise, seed: int) -> Mark:
        """By name, as the notebook ends. If that falls short, as it stood where the student checked it.

        The two differ when a later demonstration reuses a helper's name, or the answer has another name.
        """
        name = exercise.name
        at_the_end = mark(exercise, partial(self._connect, exercise, self.needs), seed)
        if (
            at_the_end.status == "passed"
            or at_the_end.timed_out
            or not (checked := self.needs.checked_as(name))
        ):
            return at_the_end
        place, expression = checked
        alias = statements([Cell("check", f"{name} = {expression}")] if expression != name else [])
        then = Needs([*self.needs.statements[:place], *alias])
        if then.of(name) == self.needs.of(name):
            return at_the_end
        return max(
            at_the_end, mark(exercise, partial(self._connect, exercise, then), seed), key=lambda m: m.score
        )

    def close(self) -> None:
        self.workshop.close()

    def _connect(self, exercise: Exercise, needs: Needs, lend: bool) -> AbstractContextManager[Transport]:
        if not needs.defines(exercise.name):
            return nullcontext(lambda arguments, lines: self._why_missing(exercise.name))
        return self.workshop.connect(exercise, needs.of(exercise.name, exercise.uses if lend else ()), lend)

    def _why_missing(self, name: str) -> Reply:
        """A syntax error in the cell that would have defined `name`, or else it is just not there."""
        for cell in reversed(self.cells):
            if mentions_definition(cell, name) and (error := syntax_error(cell)):
                line = cell.first_line + (error.lineno or 1) - 1
                place = [name, line, [[line, (error.text or "").rstrip()[:200]]]]
                return fault("error", f"Python cannot read {cell.label}. SyntaxError: {error.msg}.", [place])
        return fault("blank", "")


def mark_cells(
    cells: Sequence[Cell], exercises: Path, folder: Path, seed: int = PUBLIC_SEED
) -> Iterator[Mark]:
    """A mark for each exercise in the file `exercises`. The code runs unconfined, in `folder`."""
    with closing(SavedWork(cells, exercises, folder, Isolation())) as work:
        for exercise in load_exercises(exercises).values():
            yield work.mark(exercise, seed)


def require_working(isolation: Isolation, exercises: Path) -> None:
    """Start a worker once, so that a missing sandbox is one refusal rather than a class to review."""
    if isolation.kind == "sandbox" and not (sys.platform == "linux" and shutil.which("bwrap")):
        raise InputError(HOW_TO_GET_IT)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Workshop(exercises, Path(folder), isolation)) as shop,
    ):
        try:
            shop.start()
        except CannotStart as error:
            advice = HOW_TO_GET_IT if isolation.kind == "sandbox" else ""
            raise InputError(f"No worker could be started ({error}).\n{advice}".strip()) from error
