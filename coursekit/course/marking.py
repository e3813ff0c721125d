"""Marking one saved notebook."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from coursekit.core.errors import InputError
from coursekit.course.folder import Course, Lesson
from coursekit.grading.cells import Cell, defined, lesson_named, read_cells
from coursekit.grading.isolation import Isolation
from coursekit.grading.judge import PUBLIC_SEED, Mark
from coursekit.grading.mirror import Files
from coursekit.grading.process import CannotStart


def check_notebook(
    path: str | Path,
    lesson: str | None = None,
    course: Course | None = None,
    seed: int = PUBLIC_SEED,
    files: Files | None = None,
) -> list[Mark]:
    """A mark for each exercise of the lesson. This runs the code with no sandbox, in a copy of its folder."""
    path = Path(path)
    cells = read_cells(path)
    course = course or Course.around(path.parent)
    chosen = course.lesson(lesson) if lesson else which_lesson(path, cells, course)
    runs = chosen.paper.runs(cells, files or Files.around(path.parent, cells), Isolation(), seed)
    with tqdm(desc="Running the notebook", bar_format="{desc} [{elapsed}]", leave=False, disable=None) as bar:
        for run in runs:
            run.on_step = bar.set_description_str
        try:
            return [mark for run in runs for mark in run.marks()]
        except CannotStart as error:
            raise InputError(f"{path}: it could not be run here ({error}).") from error


def which_lesson(path: Path, cells: Sequence[Cell], course: Course) -> Lesson:
    """By the setup cell; failing that, by the answers that it defines, or by its file name."""
    if number := lesson_named(cells):
        return course.lesson(number)
    names = defined(cells)

    def evidence(lesson: Lesson) -> tuple[int, bool]:
        return len(names & lesson.exercises.keys()), path.name.startswith(lesson.number)

    best = max(map(evidence, course.lessons))
    likely = [lesson for lesson in course.lessons if evidence(lesson) == best]
    if len(likely) > 1:
        raise InputError(f"{path}: it is not clear which lesson this is. Name it, as in --lesson 01.")
    return likely[0]
