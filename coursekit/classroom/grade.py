"""Marking a class. See docs/teaching.md."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from coursekit.classroom import pages
from coursekit.classroom.copies import our_fingerprints
from coursekit.classroom.gradebook import Enrolled, Gradebook
from coursekit.classroom.grades import Grade, combine, slug, write_grades
from coursekit.classroom.ledger import Ledger
from coursekit.classroom.lines import Line, known_names, line_up
from coursekit.classroom.loose import share_out
from coursekit.classroom.marker import Assignment, Outcome, marking, prepare
from coursekit.classroom.overrides import Override, read_overrides
from coursekit.classroom.remembered import remember_course, remembered_lesson
from coursekit.classroom.seed import private_seed
from coursekit.classroom.students import Submission, gather
from coursekit.core import parallel
from coursekit.core.errors import InputError
from coursekit.core.files import write_text
from coursekit.course.folder import Course, Lesson
from coursekit.grading.cells import read_cells, statements
from coursekit.grading.editions import Exercises, both_editions, earlier_edition, points_of
from coursekit.grading.feedback import printable
from coursekit.grading.isolation import Isolation
from coursekit.grading.launching import stop_servers


@dataclass(frozen=True)
class Report:
    grades: list[Grade]
    max_score: float
    marked: int  # by this run; the others were unchanged
    column: str | None  # of the gradebook, that was filled in
    out_of: float | None = None  # that column's maximum, if the gradebook gives one


def grade_class(
    submissions: str | Path,
    lesson: str,
    out: str | Path,
    *,
    course: Course | None = None,
    gradebook: str | Path | None = None,
    column: str | None = None,
    seed: int | None = None,
    trust: bool = False,
    jobs: int = -1,
) -> Report:
    """Mark a folder or a zip of submissions, and write the results to the folder `out`.

    With no `course`, it is the one that `out` was marked against before, or else the installed one.
    """
    source, out = Path(submissions).resolve(), Path(out).resolve()
    chosen = course.lesson(lesson) if course else remembered_lesson(out, lesson)
    found, strays = gather(source, out, chosen.name)
    handed_in, strays = share_out(found, strays, points_of(both_editions(chosen.exercises)))
    book = _open_gradebook(Path(gradebook), out, column, chosen, chosen.exercises) if gradebook else None
    hidden = (source, out, chosen.root, chosen.root / "solutions", *([Path(gradebook)] if gradebook else []))
    isolation = Isolation("none" if trust else "sandbox", hidden)
    if not parallel.on_a_cluster():  # there each worker prepares for itself
        prepare(chosen.file("exercises"), isolation)
    assignment = Assignment(
        chosen.number, chosen.file("exercises"), private_seed(out, chosen.number, seed), isolation
    )
    remember_course(out, chosen)

    roster = book.roster if book else []
    read = partial(read_overrides, out / "overrides.csv", known_names(found, roster))
    ledger = _open_ledger(
        out, read(points_of(both_editions(chosen.exercises)))
    )  # a fault shows before the work
    marked = _mark_all(assignment, handed_in, out, jobs)
    stop_servers()
    exercises = _edition_given(chosen.exercises, handed_in, out)
    if gradebook and exercises is not chosen.exercises:
        book = _open_gradebook(Path(gradebook), out, column, chosen, exercises)
    lines = line_up(handed_in, roster, read(points := points_of(exercises)))
    grades = _write_results(chosen, exercises, lines, ledger, book, out)
    ledger.save()
    write_grades(out / "grades.csv", grades, points)
    unowned = [printable(upload.name) for upload in strays]
    write_text(out / "class.html", pages.class_page(_title(chosen), grades, exercises, unowned))
    return Report(
        grades, sum(points.values()), marked, *((book.title, book.out_of) if book else (None, None))
    )


def _edition_given(today: Exercises, handed_in: Sequence[Submission], out: Path) -> Exercises:
    """The one that most of the class handed in."""
    if (earlier := earlier_edition(today)).keys() == today.keys():
        return today
    results = (Outcome.load(_result_file(out, work.student)) for work in handed_in if work.uploads)
    are_earlier = [result.exercises.keys() == earlier.keys() for result in results if result.exercises]
    return earlier if 2 * sum(are_earlier) > len(are_earlier) else today


def _title(lesson: Lesson) -> str:
    return f"{lesson.number} {lesson.title}"


def _open_gradebook(
    path: Path, out: Path, column: str | None, lesson: Lesson, exercises: Exercises
) -> Gradebook:
    if path.resolve() in (out / "gradebook.csv", out / "grades.csv"):
        raise InputError(f"{path}: the results would overwrite this file. Keep your export elsewhere.")
    titles: tuple[str, ...] = (_title(lesson), lesson.title, lesson.name, f"Lesson {lesson.number}")
    titles += (f"{lesson.number} {lesson.formerly}", lesson.formerly) if lesson.formerly else ()
    return Gradebook(path, column, titles, sum(points_of(exercises).values()))


def _result_file(out: Path, student: str) -> Path:
    return out / "private" / "results" / f"{slug(student)}.json"


def _open_ledger(out: Path, overrides: Mapping[str, Override]) -> Ledger:
    has_run = (out / "grades.csv").exists()
    results = {student: _result_file(out, student) for student in overrides if has_run}
    return Ledger(out / "private" / "ledger.json", overrides, results)


def _mark_all(assignment: Assignment, handed_in: Sequence[Submission], out: Path, jobs: int) -> int:
    work = [submission for submission in handed_in if submission.uploads]
    files, marked = [_result_file(out, submission.student) for submission in work], 0
    tasks = (marking(assignment, s.uploads, file) for s, file in zip(work, files, strict=True))
    finished = parallel.as_finished(tasks, jobs if len(work) > 1 else 1, may_fork=True)
    for i, outcome in tqdm(finished, total=len(work), unit="submission", mininterval=1):
        if outcome:
            outcome.save(files[i])
            marked += 1
    return marked


def _write_results(
    lesson: Lesson,
    exercises: Exercises,
    lines: Sequence[Line],
    ledger: Ledger,
    book: Gradebook | None,
    out: Path,
) -> list[Grade]:
    """Write the feedback pages and the gradebook. Only one student's feedback is in memory at a time."""
    ours, grades, scores = cache(partial(_published, lesson)), [], dict[Enrolled, float]()
    points = points_of(exercises)
    for line in lines:
        work = line.submission
        outcome = Outcome.load(_result_file(out, work.student)) if work.uploads else Outcome()
        outcome = outcome.in_edition(exercises, lesson.exercises)
        override, outdated = ledger.review(line, outcome)
        grade = combine(line, outcome, override, points, ours)
        for doubt in outdated:
            grade.question(doubt)
        if line.person and grade.score is not None:
            scores[line.person] = grade.score
        if grade.submitted:
            page = pages.student_page(_title(lesson), grade, outcome, exercises)
            _write_if_changed(out / "feedback" / f"{grade.slug}.html", page)
        grades.append(grade)
    if book:
        book.save(out / "gradebook.csv", scores)
    return grades


def _published(lesson: Lesson) -> dict[str, str]:
    cells = []
    with contextlib.suppress(InputError):  # an instructor's lesson need not have a solution here
        cells = read_cells(lesson.file("solutions"))
    return our_fingerprints(statement.node for statement in statements(cells))


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
