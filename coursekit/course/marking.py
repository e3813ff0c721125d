"""Marking one saved notebook."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from coursekit.core.errors import InputError
from coursekit.course.folder import Course, Lesson
from coursekit.grading.cells import Cell, lesson_named, read_cells, statements
from coursekit.grading.judge import PUBLIC_SEED, Mark
from coursekit.grading.needs import Needs
from coursekit.grading.saved import mark_cells


def check_notebook(
    path: str | Path, lesson: str | None = None, course: Course | None = None, seed: int = PUBLIC_SEED
) -> list[Mark]:
    """A mark for each exercise of the lesson. This runs the notebook's code, with no sandbox."""
    path = Path(path)
    cells = read_cells(path)
    course = course or Course.around(path.parent)
    chosen = course.lesson(lesson) if lesson else which_lesson(path, cells, course)
    marks = mark_cells(cells, chosen.file("exercises"), path.parent, seed)
    return list(tqdm(marks, total=len(chosen.exercises), unit="exercise", leave=False, disable=None))


def which_lesson(path: Path, cells: Sequence[Cell], course: Course) -> Lesson:
    """By the setup cell; failing that, by the answers that it defines, or by its file name."""
    if number := lesson_named(cells):
        return course.lesson(number)
    needs = Needs(statements(cells))

    def evidence(lesson: Lesson) -> tuple[int, bool]:
        return sum(map(needs.defines, lesson.exercises)), path.name.startswith(lesson.number)

    best = max(map(evidence, course.lessons))
    likely = [lesson for lesson in course.lessons if evidence(lesson) == best]
    if len(likely) > 1:
        raise InputError(f"{path}: it is not clear which lesson this is. Name it, as in --lesson 01.")
    return likely[0]
