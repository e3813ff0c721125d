"""Marking a class. See docs/grading.md."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from coursekit.classroom.copies import our_fingerprints
from coursekit.classroom.deadlines import Deadline, read_moment
from coursekit.classroom.gradebook import Gradebook
from coursekit.classroom.grades import Grade
from coursekit.classroom.intake import EXPORT, FILE, Intake, Item
from coursekit.classroom.ledger import Ledger
from coursekit.classroom.lines import known_names
from coursekit.classroom.loose import share_out
from coursekit.classroom.marker import Assignment, Outcome, marking, prepare
from coursekit.classroom.overrides import Override, read_overrides
from coursekit.classroom.remembered import remember_course, remembered_lesson
from coursekit.classroom.results import UNFINISHED, Results, result_file
from coursekit.classroom.seed import private_seed
from coursekit.classroom.similar import Grams, Pair, grams_of, similar_pairs
from coursekit.classroom.students import Submission, gather
from coursekit.classroom.uploads import digest
from coursekit.core import parallel
from coursekit.core.errors import InputError
from coursekit.core.files import write_bytes, write_text
from coursekit.course.folder import Course, Lesson
from coursekit.grading.cells import Cell, read_cells, statements
from coursekit.grading.editions import Exercises, both_editions, counterparts, earlier_edition, points_of
from coursekit.grading.feedback import printable
from coursekit.grading.isolation import Isolation
from coursekit.grading.launching import stop_servers
from coursekit.grading.paper import Paper


@dataclass(frozen=True)
class Report:
    grades: list[Grade]
    max_score: float
    marked: int  # by this run; the others were unchanged
    column: str | None  # of the gradebook, that was filled in
    out_of: float | None  # that column's maximum, if the gradebook gives one
    similar: list[Pair]
    has_zip: bool
    is_held_back: bool


def grade_class(
    submissions: str | Path,
    lesson: str,
    out: str | Path,
    *,
    course: Course | None = None,
    gradebook: str | Path | None = None,
    column: str | None = None,
    due: str | None = None,
    late_penalty: float | None = None,
    max_penalty: float | None = None,
    release: bool | None = None,
    seed: int | None = None,
    trust: bool = False,
    jobs: int = -1,
) -> Report:
    """Mark a folder or a zip of submissions, and write the results to the folder `out`.

    A `course`, `gradebook`, `column`, deadline or `release` that is not given is as in the last run on `out`.
    """
    source, out = Path(submissions).resolve(), Path(out).resolve()
    chosen = course.lesson(lesson) if course else remembered_lesson(out, lesson)
    paper, last = chosen.paper, Intake.load(out) if (out / FILE).exists() else Intake([], {}, [])
    deadline = _deadline(last.deadline, due, late_penalty, max_penalty)
    if (out / FILE).exists():
        private_seed(out, chosen.number, seed)  # which refuses another lesson's folder
    if not paper.private_file and any(item.is_private for item in last.items.values()):
        raise InputError(
            f"{out}: these results were marked with private/{chosen.name}.py, which {chosen.root} now lacks. "
            "Put it back, or to do without it, let it say EXERCISES = []."
        )
    gradebook, column = (
        gradebook or (out / EXPORT if (out / EXPORT).exists() else None),
        column or last.column,
    )
    every = points_of(both_editions(paper.everything))
    found, strays = gather(source, out, chosen.name)
    handed_in, strays = share_out(found, strays, every)
    book = _open_gradebook(Path(gradebook), out, column, chosen, paper) if gradebook else None
    hidden = (source, out, chosen.root, chosen.root / "solutions", *([Path(gradebook)] if gradebook else []))
    isolation = Isolation("none" if trust else "sandbox", hidden)
    if not parallel.on_a_cluster():  # there each worker prepares for itself
        prepare(paper, isolation)
    assignment = Assignment(chosen.number, paper, private_seed(out, chosen.number, seed), isolation)
    remember_course(out, chosen)

    names = known_names(found, book.roster if book else [])
    # Read before marking, so that a fault shows early.
    overrides = read_overrides(out / "overrides.csv", names, every, is_open=not book)
    ledger = _open_ledger(out, overrides)
    write_text(out / UNFINISHED, "Run `coursekit grade` again.\n")
    marked = _mark_all(assignment, handed_in, out, jobs)
    stop_servers()

    intake = Intake(
        _titles(chosen), {}, _dated(handed_in, deadline), deadline, has_export=bool(book), column=column
    )
    intake.is_released = last.is_released if release is None else release
    intake.strays = [printable(upload.name) for upload in strays]
    intake.other_names = sorted(names - known_names(handed_in, book.roster if book else []))
    _survey(intake, chosen, paper, out)
    if gradebook:
        write_bytes(out / EXPORT, Path(gradebook).read_bytes())
    intake.save(out)
    (out / UNFINISHED).unlink()
    made = Results(out, intake, ledger).publish()
    title, out_of = (made.book.title, made.book.out_of) if made.book else (None, None)
    return Report(
        made.grades, intake.max_score, marked, title, out_of, made.pairs, made.has_zip, bool(intake.held)
    )


def _deadline(last: Deadline, due: str | None, penalty: float | None, most: float | None) -> Deadline:
    return Deadline(
        last.due if due is None else due and read_moment(due).isoformat(),
        last.penalty if penalty is None else penalty,
        last.most if most is None else most,
    )


def _dated(handed_in: Sequence[Submission], deadline: Deadline) -> list[Submission]:
    """With a digest of each one's files, and on a shared drive the time of the newest."""
    on_a_drive = (work for work in handed_in if work.uploads and not work.system)
    times = {work.student: max(upload.modified for upload in work.uploads) for work in on_a_drive}
    saved = {student: datetime.fromtimestamp(time) for student, time in times.items() if time > 0}
    saved = {} if deadline.doubts(list(saved.values())) else saved
    iso = {student: moment.isoformat() for student, moment in saved.items()}
    return [replace(work, digest=digest(work.uploads), saved=iso.get(work.student, "")) for work in handed_in]


def _titles(lesson: Lesson) -> list[str]:
    titles = [f"{lesson.number} {lesson.title}", lesson.title, lesson.name, f"Lesson {lesson.number}"]
    return titles + ([f"{lesson.number} {lesson.formerly}", lesson.formerly] if lesson.formerly else [])


def _open_gradebook(path: Path, out: Path, column: str | None, lesson: Lesson, paper: Paper) -> Gradebook:
    if path.resolve() in (out / "gradebook.csv", out / "grades.csv"):
        raise InputError(f"{path}: the results would overwrite this file. Keep your export elsewhere.")
    return Gradebook(path, column, _titles(lesson), sum(points_of(paper.everything).values()))


def _open_ledger(out: Path, overrides: Mapping[str, Override]) -> Ledger:
    has_run = (out / "grades.csv").exists()
    results = {student: result_file(out, student) for student in overrides if has_run}
    return Ledger(out / "private" / "ledger.json", overrides, results)


def _mark_all(assignment: Assignment, handed_in: Sequence[Submission], out: Path, jobs: int) -> int:
    work = [submission for submission in handed_in if submission.uploads]
    files, marked = [result_file(out, submission.student) for submission in work], 0
    tasks = (marking(assignment, s.uploads, file) for s, file in zip(work, files, strict=True))
    finished = parallel.as_finished(tasks, jobs if len(work) > 1 else 1, may_fork=True)
    for i, outcome in tqdm(finished, total=len(work), unit="submission", mininterval=1):
        if outcome:
            outcome.save(files[i])
            marked += 1
    return marked


def _survey(intake: Intake, lesson: Lesson, paper: Paper, out: Path) -> None:
    """Add what only the whole class shows: which edition most of it was given, and whose work is alike."""
    today, ours = paper.everything, cache(partial(_published, lesson))
    earlier, work, editions = earlier_edition(today), dict[str, Grams](), []
    for student in (submission.student for submission in intake.submissions if submission.uploads):
        answers = Outcome.load(result_file(out, student)).exercises
        editions += [answers.keys() == earlier.keys()] * bool(answers)
        work[student] = {name: graded.grams for name, graded in answers.items()}
        if copies := {name: ours()[f] for name, g in answers.items() for f in g.functions if f in ours()}:
            intake.copies[student] = copies
    intake.items = _items(earlier if 2 * sum(editions) > len(editions) else today, paper)
    if len(work) > 1:
        intake.pairs = similar_pairs(work, _grams(lesson, "notebooks"), _grams(lesson, "solutions"))


def _grams(lesson: Lesson, kind: str) -> set[int]:
    return {gram for cell in _cells(lesson, kind) for gram in grams_of(cell.source)}


def _items(edition: Exercises, paper: Paper) -> dict[str, Item]:
    questions, other = {question.name: question for question in paper.questions}, counterparts(paper.public)
    return {
        name: Item(
            exercise.title, exercise.points, exercise.is_private, questions.get(name), other.get(name, "")
        )
        for name, exercise in edition.items()
    }


def _published(lesson: Lesson) -> dict[str, str]:
    return our_fingerprints(statement.node for statement in statements(_cells(lesson, "solutions")))


def _cells(lesson: Lesson, kind: str) -> list[Cell]:
    with contextlib.suppress(InputError):  # an instructor's lesson need not have these files here
        return read_cells(lesson.file(kind))
    return []
