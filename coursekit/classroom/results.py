"""The results of one lesson, made from what is stored in its folder. This runs nobody's code."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from coursekit.classroom import pages
from coursekit.classroom.decisions import FOLDER, WHOLE, Decision, load_decisions
from coursekit.classroom.gradebook import Gradebook
from coursekit.classroom.grades import Grade, combine, slug, write_grades
from coursekit.classroom.intake import EXPORT, FILE, Intake
from coursekit.classroom.ledger import Ledger
from coursekit.classroom.lines import Line, known_names, line_up, own_line
from coursekit.classroom.marker import Outcome
from coursekit.classroom.overrides import Override, read_overrides
from coursekit.classroom.returning import for_the_zip
from coursekit.classroom.sheets import write_table
from coursekit.classroom.similar import Pair
from coursekit.classroom.students import Submission
from coursekit.core.errors import InputError
from coursekit.core.files import replacing, write_text

UNFINISHED = Path("private", "unfinished")  # there while the stored results may be newer than the intake
STAMP = Path("private", "published.txt")  # a digest of all that the results were last made from


@dataclass(frozen=True)
class Published:
    grades: list[Grade]
    book: Gradebook | None
    pairs: list[Pair]
    has_zip: bool


def result_file(out: Path, student: str) -> Path:
    return out / "private" / "results" / f"{slug(student)}.json"


def basis(work: Submission, outcome: Outcome, exercise: str, intake: Intake) -> str:
    """What a decision is about: the words of a written answer, or else all that was handed in."""
    item, graded = intake.items.get(exercise), outcome.exercises.get(exercise)
    words = graded.text if item and item.question and graded else ""
    worth = item.points if item else intake.max_score
    return hashlib.sha256(ascii((words.split() or work.digest, float(worth))).encode()).hexdigest()


class Results:
    def __init__(self, out: Path, intake: Intake | None = None, ledger: Ledger | None = None) -> None:
        if intake is None and (out / UNFINISHED).exists():
            raise InputError(f"{out}: `grade` has not finished here. Let it finish, or run it again.")
        self.stamp = _stamp(out)  # taken first, so that a change from now on shows
        self.out, self.intake, self.decisions = out, intake or Intake.load(out), load_decisions(out)
        intake = self.intake
        self.book = (
            Gradebook(out / EXPORT, intake.column, intake.titles, intake.max_score)
            if intake.has_export
            else None
        )
        roster = self.book.roster if self.book else []
        names = known_names(intake.submissions, roster).union(intake.other_names)
        self.overrides = read_overrides(out / "overrides.csv", names, intake.points, is_open=not roster)
        self.ledger = ledger or Ledger(out / "private" / "ledger.json", self.overrides, {})
        self.ledger.overrides = self.overrides
        self.lines = line_up(intake.submissions, roster, self._with_decided_ids())

    def _with_decided_ids(self) -> dict[str, Override]:
        overrides = dict(self.overrides)
        for work in self.intake.submissions:
            decision, given = self.decisions.get((work.key, WHOLE)), overrides.get(work.student, Override())
            if decision and decision.ids and not given.ids:
                overrides[work.student] = replace(given, ids=decision.ids)
        return overrides

    def outcome(self, student: str) -> Outcome:
        counterparts = {name: item.counterpart for name, item in self.intake.items.items()}
        return Outcome.load(result_file(self.out, student)).in_edition(counterparts)

    def grade(self, line: Line, is_decided: bool = True) -> tuple[Grade, Outcome]:
        """Without `is_decided`, it is as if nothing had been reviewed."""
        outcome = self.outcome(line.submission.student) if line.submission.uploads else Outcome()
        override, outdated = self.ledger.review(
            line, outcome, self.intake.points | {WHOLE: self.intake.max_score}
        )
        line = replace(line, is_newer_than_its_time=not self.ledger.believes_time(line))
        decisions = dict(self._holding(line.submission, outcome)) if is_decided else {}
        grade = combine(line, outcome, override, decisions, self.intake)
        for doubt in outdated:
            grade.question(doubt)
        return grade, outcome

    def _holding(self, work: Submission, outcome: Outcome) -> Iterator[tuple[str, Decision]]:
        for name in (WHOLE, *self.intake.items):
            decision = self.decisions.get((work.key, name))
            if decision and decision.basis == basis(work, outcome, name, self.intake):
                yield name, decision

    def publish(self) -> Published:
        """Write every page and table."""
        out, intake, returned = self.out, self.intake, self.out / "feedback.zip"
        with replacing(returned) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            grades = list(self._write_feedback(archive))
        if not archive.namelist():
            returned.unlink()
        _remove_old_pages(out, grades)
        if self.book:
            self._fill_in(self.book, grades)
        self.ledger.save()
        pairs = self._strangers()
        write_grades(out / "grades.csv", grades, intake)
        _write_pairs(out / "similar.csv", pairs)
        write_text(out / "class.html", pages.class_page(intake, grades, pairs, self.outcome))
        write_text(out / STAMP, self.stamp)
        return Published(grades, self.book, pairs, returned.exists())

    def _write_feedback(self, archive: ZipFile) -> Iterator[Grade]:
        """Only one student's feedback is in memory at a time."""
        teams, returned = Counter(line.submission.student for line in self.lines), set[str]()
        for line in self.lines:
            (grade, outcome), work = self.grade(line), line.submission
            yield grade
            if not grade.submitted:
                continue
            page = pages.student_page(self.intake, grade, outcome)
            _write_if_changed(self.out / "feedback" / f"{grade.slug}.html", page)
            if line.is_partner or work.student in returned:
                continue
            if file := for_the_zip(work, grade, self._for_all(line, page, teams), self.intake.titles[0]):
                returned.add(work.student)
                archive.writestr(*file)

    def _for_all(self, line: Line, page: str, teams: Mapping[str, int]) -> str:
        """What goes back with a submission is seen by its whole team, so it has nobody's own notes."""
        if teams[line.submission.student] == 1 or line.student == line.submission.student:
            return page
        return pages.student_page(self.intake, *self.grade(own_line(line)))

    def _fill_in(self, book: Gradebook, grades: list[Grade]) -> None:
        for line, grade in zip(self.lines, grades, strict=True):
            if line.person and grade.excused:
                book.excuse(line.person)
            elif line.person and grade.score is not None:
                book.give(line.person, grade.score)
                book.comment(line.person, pages.comment(self.intake, grade))
        book.save(self.out / "gradebook.csv")

    def _strangers(self) -> list[Pair]:
        """Partners are meant to have the same work."""
        groups = ({line.submission.student, *line.partners} for line in self.lines if line.partners)
        allowed = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
        return [pair for pair in self.intake.pairs if frozenset((pair.student, pair.other)) not in allowed]


def bring_up_to_date(out: Path) -> None:
    """After a decision or an override that the results do not show yet."""
    if (out / FILE).exists() and not (
        (out / STAMP).exists() and (out / STAMP).read_bytes() == _stamp(out).encode()
    ):
        Results(out).publish()


def _stamp(out: Path) -> str:
    files = (out / FILE, out / UNFINISHED, out / "overrides.csv", *sorted((out / FOLDER).glob("*.json")))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files if file.is_file())).hexdigest()


def _write_pairs(path: Path, pairs: list[Pair]) -> None:
    rows = ((p.student, p.other, p.evidence, p.share, " ".join(p.exercises)) for p in pairs)
    write_table(path, [("student", "other", "evidence", "share", "exercises"), *rows])


def _remove_old_pages(out: Path, grades: list[Grade]) -> None:
    """Those of the last results, for anyone who has been renamed or has gone. Their marks no longer stand."""
    listed = (out / "grades.csv").read_bytes() if (out / "grades.csv").is_file() else b""
    current = {grade.slug for grade in grades if grade.submitted}
    for page in (out / "feedback").glob("*.html"):
        if page.stem not in current and b"feedback/" + os.fsencode(page.name) in listed:
            page.unlink()


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
