"""Marking a class. See docs/teaching.md."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from coursekit.core import parallel
from coursekit.core.errors import InputError
from coursekit.core.files import write_text
from coursekit.course import authored
from coursekit.course.folder import Course, Lesson, bundled_root
from coursekit.course.seed import private_seed
from coursekit.grading.cells import numbered, statements
from coursekit.grading.classroom import pages
from coursekit.grading.classroom.copies import our_fingerprints
from coursekit.grading.classroom.gradebook import Enrolled, Gradebook
from coursekit.grading.classroom.grades import Grade, combine, match_roster, slug, write_grades
from coursekit.grading.classroom.marker import Assignment, Outcome, marking, prepare
from coursekit.grading.classroom.overrides import Override, read_overrides
from coursekit.grading.classroom.students import Submission, gather
from coursekit.grading.isolation import Isolation


@dataclass(frozen=True)
class Report:
    grades: list[Grade]
    max_score: float
    marked: int  # by this run; the others were unchanged
    column: str | None  # of the gradebook, that was filled in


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
    """Mark a folder or a zip of submissions, and write the results to the folder `out`."""
    source, out = Path(submissions).resolve(), Path(out).resolve()
    chosen = (course or Course(bundled_root())).lesson(lesson)
    points = {name: exercise.points for name, exercise in chosen.exercises.items()}
    handed_in, strays = gather(source, out, chosen.name)
    book = _open_gradebook(Path(gradebook), out, column, chosen) if gradebook else None
    hidden = (source, out, chosen.root, chosen.root / "solutions", *([Path(gradebook)] if gradebook else []))
    isolation = Isolation("none" if trust else "sandbox", hidden)
    if not parallel.on_a_cluster():  # there each worker prepares for itself
        prepare(chosen.file("exercises"), isolation)
    assignment = Assignment(
        chosen.number, chosen.file("exercises"), private_seed(out, chosen.number, seed), isolation
    )

    students = {s.student for s in handed_in} | {person.name for person in (book.roster if book else ())}
    students |= {f"{person.name} ({person.id})" for person in (book.roster if book else ())}
    overrides = read_overrides(out / "overrides.csv", students, points)
    marked = _mark_all(assignment, handed_in, out, jobs)
    grades = _write_results(chosen, handed_in, overrides, book, out)
    write_grades(out / "grades.csv", grades, points)
    write_text(out / "class.html", pages.class_page(_title(chosen), grades, chosen.exercises, strays))
    return Report(grades, sum(points.values()), marked, book.title if book else None)


def _title(lesson: Lesson) -> str:
    return f"{lesson.number} {lesson.title}"


def _open_gradebook(path: Path, out: Path, column: str | None, lesson: Lesson) -> Gradebook:
    if path.resolve() in (out / "gradebook.csv", out / "grades.csv"):
        raise InputError(f"{path}: the results would overwrite this file. Keep your export elsewhere.")
    titles = (_title(lesson), lesson.title, lesson.name, f"Lesson {lesson.number}")
    return Gradebook(path, column, titles, sum(exercise.points for exercise in lesson.exercises.values()))


def _result_file(out: Path, student: str) -> Path:
    return out / "private" / "results" / f"{slug(student)}.json"


def _mark_all(assignment: Assignment, handed_in: Sequence[Submission], out: Path, jobs: int) -> int:
    work = [submission for submission in handed_in if submission.uploads]
    files, marked = [_result_file(out, submission.student) for submission in work], 0
    tasks = (marking(assignment, s.uploads, file) for s, file in zip(work, files, strict=True))
    finished = parallel.as_finished(tasks, jobs if len(work) > 1 else 1)
    for i, outcome in tqdm(finished, total=len(work), unit="submission", mininterval=1):
        if outcome:
            outcome.save(files[i])
            marked += 1
    return marked


def _write_results(
    lesson: Lesson,
    handed_in: Sequence[Submission],
    overrides: Mapping[str, Override],
    book: Gradebook | None,
    out: Path,
) -> list[Grade]:
    """Write the feedback pages and the gradebook. Only one student's feedback is in memory at a time."""
    matched, doubts = match_roster(handed_in, book, overrides) if book else ({}, {})
    if book:
        handed_in = _with_the_missing(handed_in, book, matched)
    ours, grades, scores = _published(lesson), [], dict[Enrolled, float]()
    for submission in handed_in:
        student = submission.student
        outcome = Outcome.load(_result_file(out, student)) if submission.uploads else Outcome()
        grade = combine(submission, outcome, overrides.get(student, Override()), list(lesson.exercises), ours)
        if student in doubts:
            (grade.doubts if grade.total is None else grade.notes).append(doubts[student])
        if person := matched.get(student):
            _enrol(grade, person, scores)
        if grade.submitted:
            page = pages.student_page(_title(lesson), grade, outcome, lesson.exercises)
            _write_if_changed(out / "feedback" / f"{grade.slug}.html", page)
        grades.append(grade)
    if book:
        book.save(out / "gradebook.csv", scores)
    return grades


def _enrol(grade: Grade, person: Enrolled, scores: dict[Enrolled, float]) -> None:
    """Add what the roster knows to the grade, and the grade's score to those for the gradebook."""
    grade.id, grade.late = person.id, grade.late or person.late
    if person.locked:
        grade.notes.append("Excused or locked in the gradebook, which is left as it was.")
    if grade.score is not None:
        scores[person] = grade.score


def _with_the_missing(
    handed_in: Sequence[Submission], book: Gradebook, matched: dict[str, Enrolled]
) -> list[Submission]:
    """Add everyone on the roster who handed in nothing, to the list and to `matched`."""
    everyone, present = list(handed_in), set(matched.values())
    names = {submission.student for submission in handed_in}
    for person in book.roster:
        if person not in present:
            student = f"{person.name} ({person.id})" if person.name in names else person.name
            names.add(student)
            matched[student] = person
            everyone.append(Submission(student, person.id))
    return everyone


def _published(lesson: Lesson) -> dict[str, str]:
    sources = []
    with contextlib.suppress(InputError):  # an instructor's lesson need not have a solution here
        sources = [
            cell.source for cell in authored.notebook(lesson, solved=True).cells if cell.cell_type == "code"
        ]
    return our_fingerprints(statement.node for statement in statements(numbered(sources)))


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
