"""Giving a saved notebook the marks that its kernel gave."""

import math
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.grading.advice import how_to_get_a_sandbox
from coursekit.grading.cells import Cell, Statement, checked, defined
from coursekit.grading.doubts import ENDLESS, doubts, explain, unfinished
from coursekit.grading.editions import Exercises, edition_of
from coursekit.grading.exercise import DIGITS, Exercise
from coursekit.grading.isolation import Isolation
from coursekit.grading.judge import Mark, Transport, better, confirmed, mark
from coursekit.grading.loader import Failure, Loader
from coursekit.grading.mirror import Files
from coursekit.grading.process import CannotStart, WarmProcess
from coursekit.grading.program import Notebook, Program, binds_unseen
from coursekit.grading.shipped import shipped_with

QUICK_SECONDS, PATIENT_SECONDS = 4, 120  # for each statement
ROUNDING = 0.01  # the share of its points by which a mark may move when they are changed
MAX_CHECKS = 25  # of one exercise, that are marked again


class SavedWork:
    """The code of one notebook or script, and the files that it may read.

    Each answer is marked at every call of `check` and at the end, and its best mark stands.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        exercises: Path,
        files: Files,
        isolation: Isolation,
        seed: int,
        today: Exercises,
    ) -> None:
        """`exercises` is the file that runs beside the code, and `today` is what to mark."""
        self.edition, self.seed = edition_of(cells, today), seed
        self.exercises = _with_those_replaced(self.edition, cells)
        self.notebook = Notebook(cells, self.exercises, shipped_with(exercises))
        self.load = partial(Loader, exercises=exercises, files=files, isolation=isolation)
        self.public = {name: Mark(exercise) for name, exercise in self.exercises.items()}
        self.best = dict(self.public)
        self.failures: dict[Statement, Failure] = {}
        self.on_step: Callable[[str], object] = lambda doing: None

    def marks(self) -> list[Mark]:
        """Most notebooks need one quick run. Slower ways are tried only if they could raise a mark."""
        for exercise in self.exercises.values():
            exercise.warm_up()
        self._run(quick := self.notebook.as_written(QUICK_SECONDS, thorough=False))
        patient = self.notebook.as_written(PATIENT_SECONDS, thorough=True)
        slow = unfinished(self.notebook, self.failures, self._endless())
        if self._short() and (slow or patient.blocks != quick.blocks):
            self._run(patient, hopeless=self._stopped() - set(slow))
        unexplained = (name for name in self._short() if self._shown(name) != self.public[name].score)
        if any(unexplained) and self._differs(as_run := self.notebook.as_run(PATIENT_SECONDS), patient):
            self._run(as_run, hopeless=self._stopped())
        return self.of_its_edition({name: self._with_doubts(name) for name in self.exercises})

    def of_its_edition(self, marks: Mapping[str, Mark]) -> list[Mark]:
        """An answer to an exercise that has been replaced keeps its mark, under the new name."""

        def best(exercise: Exercise) -> Mark:
            old = exercise.replaces and marks.get(exercise.replaces.name)
            return (
                replace(better(marks[exercise.name], old), exercise=exercise) if old else marks[exercise.name]
            )

        return list(map(best, self.edition.values()))

    def _short(self) -> list[str]:
        """The answers that have fallen short, other than those that were never begun."""
        written = (s.names.binds for s in self.notebook.own if not s.is_placeholder)
        begun, may_be_hidden = (
            checked(self.notebook.cells).union(*written),
            any(map(binds_unseen, self.failures)),
        )
        short = (name for name, mark in self.best.items() if mark.score < mark.max_score)
        return [
            n for n in short if may_be_hidden or n in begun or self.best[n].results or self._showed_more(n)
        ]

    def _endless(self) -> list[Mark]:
        return [m for name, m in self.best.items() if m.faults & ENDLESS and not self._showed_more(name)]

    def _differs(self, as_run: Program, as_written: Program) -> bool:
        cut_short = any(statement in self.failures for block in as_run.blocks for statement in block[:-1])
        return cut_short or [(s,) for block in as_run.blocks for s in block] != list(as_written.blocks)

    def _stopped(self) -> set[Statement]:
        return {statement for statement, failure in self.failures.items() if failure.stopped}

    def _run(self, program: Program, hopeless: Collection[Statement] = ()) -> None:
        with closing(self.load(program)) as loader:
            loader.impatience = dict.fromkeys(hopeless, QUICK_SECONDS)
            self._mark_at_pauses(loader)
        still = {s: failure for s, failure in self.failures.items() if s not in loader.succeeded}
        self.failures = still | loader.failures

    def _mark_at_pauses(self, loader: Loader) -> None:
        marked_after, checks = dict[str, int](), Counter[str]()
        for pause in loader.pauses():
            checks[pause.name] += 1
            for name in self.exercises.keys() & {pause.name} if pause.name else self.exercises:
                if pause.name and checks[name] > MAX_CHECKS:
                    self.best[name] = self.best[name].doubted(f"It is checked over {MAX_CHECKS} times.")
                elif self.best[name].status == "passed":
                    loader.tell(self.public[name])
                elif pause.name or marked_after.get(name) != pause.changes:
                    marked_after[name] = pause.changes
                    loader.tell(self._mark(loader, self.exercises[name]))
            self.on_step(f"Running the notebook, with {loader.program.seconds:g} s for each statement")
            if all(mark.status == "passed" for mark in self.best.values()):
                return

    def _mark(self, loader: Loader, exercise: Exercise) -> Mark:
        name, connect = exercise.name, partial(self._connect, loader, exercise)
        self.on_step(f"Marking {name}")
        public, best = mark(exercise, connect), self.best[name]
        self.public[name] = better(self.public[name], public)
        if public.score > best.score or not best.results:
            self.best[name] = better(best, confirmed(public, connect, self.seed))
        else:
            self.best[name] = best.doubted(public.doubt)
        return public

    @contextmanager
    def _connect(self, loader: Loader, exercise: Exercise, lend: bool) -> Iterator[Transport]:
        with loader.connect(exercise, lend) as ask:
            yield lambda *question: explain(
                ask(*question), exercise.name, self.notebook.cells, loader.failures
            )

    def _shown(self, name: str) -> float | None:
        """The best mark in the notebook's saved output, whose check may have been out of other points."""
        shares = (share for cell in self.notebook.cells for about, share in cell.shown if about == name)
        return max((round(share * self.exercises[name].points, DIGITS) for share in shares), default=None)

    def _showed_more(self, name: str) -> bool:
        return (self._shown(name) or 0) > self.public[name].score + ROUNDING * self.exercises[name].points

    def _with_doubts(self, name: str) -> Mark:
        if (best := self.best[name]).status == "passed":
            return best
        best = best.doubted(next(doubts(best, self.notebook, self.failures, self._endless()), ""))
        if self._showed_more(name):
            why = "Its kernel may have held something that is no longer in the file"
            return best.doubted(f"The saved notebook shows a mark of {self._shown(name):g}. {why}.")
        return best


def _with_those_replaced(edition: Exercises, cells: Sequence[Cell]) -> dict[str, Exercise]:
    replaced = (exercise.replaces for exercise in edition.values() if exercise.replaces)
    return dict(edition) | {old.name: old for old in replaced if old.name in defined(cells) | checked(cells)}


def require_working(isolation: Isolation, exercises: Path) -> None:
    """Start a worker once, so that a missing sandbox is one refusal rather than a class to review."""
    if isolation.kind == "sandbox" and not (sys.platform == "linux" and shutil.which("bwrap")):
        raise InputError(how_to_get_a_sandbox())
    with tempfile.TemporaryDirectory() as folder:
        try:
            WarmProcess(exercises, Files(Path(folder)), replace(isolation, deadline=math.inf)).close()
        except CannotStart as error:
            advice = how_to_get_a_sandbox() if isolation.kind == "sandbox" else ""
            raise InputError(f"No worker could be started ({error}).\n{advice}".strip()) from error
