"""A student's line in the results: the marks, the instructor's decisions and the roster, put together."""

import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from coursekit.classroom.deadlines import Deadline, days_after
from coursekit.classroom.decisions import WHOLE, Decision
from coursekit.classroom.intake import Intake
from coursekit.classroom.lines import Line
from coursekit.classroom.marker import Outcome
from coursekit.classroom.overrides import Override
from coursekit.classroom.sheets import write_table
from coursekit.grading.exercise import DIGITS

UNLISTED = "Only overrides.csv has this name."
HOW_LATE = (
    "Nothing here says how late it was, if at all. Give the days in `coursekit review`, or as days_late."
)


@dataclass
class Grade:
    student: str
    id: str = ""
    late: bool = False
    submitted: bool = False
    file: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)  # without any that are excused
    total: float | None = None  # as set by the instructor
    overridden: bool = False
    questions: list[str] = field(default_factory=list)  # doubts about the whole submission
    waiting: dict[str, str] = field(default_factory=dict)  # and those about an exercise
    notes: list[str] = field(default_factory=list)
    mistakes: dict[str, list[str]] = field(default_factory=dict)
    copied: dict[str, str] = field(default_factory=dict)  # exercise: from where
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    excused: bool = False
    scale: float = 1  # makes up for excused exercises
    added: float = 0
    penalty: float = 0  # in points
    most: float = math.inf
    login: str = ""
    enrolled_as: str = ""

    @property
    def doubts(self) -> list[str]:
        return [*(f"{name}: {why}" for name, why in self.waiting.items()), *self.questions]

    @property
    def score(self) -> float | None:
        scores = [score for score in self.scores.values() if score is not None]
        if self.total is None and (not scores or len(scores) < len(self.scores) or self.doubts):
            return None
        earned = max(0, sum(scores) * self.scale - self.penalty) if self.total is None else self.total
        return round(min(max(0, earned + self.added), self.most), DIGITS)

    @property
    def status(self) -> str:
        if self.excused:
            return "excused"
        if self.score is None:
            return "needs_review" if self.submitted or self.doubts else "missing"
        return "overridden" if self.overridden else "graded"

    @property
    def slug(self) -> str:
        return slug(self.student)

    def question(self, doubt: str) -> None:
        """Hold the mark back for review, unless the instructor has set the total or let the marks stand."""
        is_accepted = WHOLE in self.decisions and doubt in self.decisions[WHOLE].doubts
        (self.questions if self.total is None and not is_accepted else self.notes).append(doubt)


def slug(student: str) -> str:
    """A file name that is safe on every system, and different for every student."""
    readable = re.sub(r"[^\w-]+", "_", student).strip("_-")[:40]
    return f"{readable}-{hashlib.sha256(student.encode()).hexdigest()[:8]}".lstrip("-")


def combine(
    line: Line, outcome: Outcome, override: Override, decisions: Mapping[str, Decision], intake: Intake
) -> Grade:
    """`decisions` are those that still hold, by exercise. A score in `override` outranks them."""
    submission, points = line.submission, intake.points
    grade = Grade(line.student, submission.id, submission.late, bool(submission.uploads), outcome.file)
    by_hand = {name: d.score for name, d in decisions.items() if d.score is not None} | override.scores
    grade.total, grade.decisions, grade.most = by_hand.get(WHOLE), decisions, intake.max_score
    grade.overridden = bool(override.added or override.excused or by_hand.keys() - _written(intake))
    notes = [note for about, note in override.notes if about not in intake.held]
    grade.notes = outcome.notes + notes + (decisions[WHOLE].comments if WHOLE in decisions else [])
    grade.copied = intake.copies.get(submission.student, {})
    _add_up(grade, outcome, by_hand, override, points)
    if override.scores and not outcome.exercises and grade.score is None:
        grade.notes.append("The overrides need to give a total, or a score for every exercise.")
    if outcome.refusal and grade.score is None:
        grade.questions.append(outcome.refusal)
    if submission.borrowed and any(s != points[n] for n, s in grade.scores.items() if n not in by_hand):
        grade.question(
            f"It uses {', '.join(submission.borrowed)}, which lay loose and may be someone else's. "
            "Put this student's files in a folder of their own."
        )
    _enrol(grade, line)
    _penalise(grade, _days_late(line, override, decisions.get(WHOLE), intake.deadline), intake.deadline)
    return grade


def _written(intake: Intake) -> set[str]:
    return {name for name, item in intake.items.items() if item.question}


def _add_up(
    grade: Grade,
    outcome: Outcome,
    by_hand: Mapping[str, float],
    override: Override,
    points: Mapping[str, float],
) -> None:
    counted = {name: worth for name, worth in points.items() if name not in override.excused}
    grade.excused = WHOLE in override.excused or not counted
    grade.scale, grade.added = grade.most / (sum(counted.values()) or math.inf), override.added.get(WHOLE, 0)
    for name, worth in counted.items():
        graded = outcome.exercises.get(name)
        score = by_hand.get(name, graded.score if graded else None)
        grade.scores[name] = (
            None if score is None else min(max(0, score + override.added.get(name, 0)), worth)
        )
        if graded:
            grade.mistakes[name] = graded.mistakes
            if score is None and grade.total is None:
                grade.waiting[name] = graded.doubt
    if grade.added and not grade.submitted and grade.score is None:
        grade.total = 0


def _enrol(grade: Grade, line: Line) -> None:
    """Add what the roster knows."""
    if line.doubt and grade.submitted:
        grade.question(line.doubt)
    if line.is_unlisted:
        grade.notes.append(UNLISTED)
    if line.student != line.submission.student:
        grade.notes.append(f"Handed in by {line.submission.student}.")
    if person := line.person:
        grade.id, grade.enrolled_as, grade.late = person.id, person.name, grade.late or person.late
        grade.login, grade.excused = next(filter(None, person.logins), ""), grade.excused or person.excused
        if person.locked:
            grade.notes.append("Excused or locked in the gradebook, which is left as it was.")
    elif line.is_partner:
        grade.id = ""


def _days_late(line: Line, override: Override, decision: Decision | None, deadline: Deadline) -> float | None:
    """None if it may be late, and nothing says by how much."""
    work, person = line.submission, line.author or line.person
    for given in (override.days_late, decision and decision.days_late):
        if isinstance(given, int | float):
            return given
    extension = override.extension or (person.extension if person else "")
    due, handed_in = deadline.extended(extension), (person.submitted if person else "") or work.saved
    if line.is_newer_than_its_time and (due or deadline.penalty):
        return None
    if due and handed_in:
        return days_after(due, datetime.fromisoformat(handed_in))
    if work.late or (person and person.late):
        return 1 if deadline.is_flat and not override.extension else None
    says_if_late = work.system == "canvas" or bool(person and person.submitted)
    return 0 if says_if_late or not (due or deadline.penalty) else None


def _penalise(grade: Grade, days: float | None, deadline: Deadline) -> None:
    if not grade.submitted:
        return
    if days is None:
        if deadline.cost(1) and grade.total is None:
            grade.questions.append(HOW_LATE)
        return
    grade.late = days > 0
    if (cost := deadline.cost(days)) and grade.total is None:
        grade.penalty = round(grade.most * cost / 100, 2)
        delay = "Late" if deadline.is_flat else f"{math.ceil(days)} day{'s' * (days > 1)} late"
        grade.notes.append(f"{delay}, which costs {grade.penalty:g} of {grade.most:g} points.")


def write_grades(path: Path, grades: Sequence[Grade], intake: Intake) -> None:
    first, last = ("student", "score", "max_score", "status"), ("id", "late", "file", "feedback", "notes")
    header = (*first, *intake.items, *last, "late_penalty", "login", "enrolled_as")
    write_table(path, [header, *(_row(grade, intake) for grade in grades)])


def _row(grade: Grade, intake: Intake) -> tuple[str | float | None, ...]:
    return (
        *(grade.student, grade.score, intake.max_score, grade.status, *map(grade.scores.get, intake.items)),
        *(grade.id, "late" * grade.late, grade.file, f"feedback/{grade.slug}.html" * grade.submitted),
        *(" ".join(grade.doubts + grade.notes), grade.penalty or None, grade.login, grade.enrolled_as),
    )
