"""A student's line in the results: the marks, the instructor's overrides and the roster, put together."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coursekit.grading.classroom.gradebook import Enrolled, Gradebook
from coursekit.grading.classroom.marker import Outcome
from coursekit.grading.classroom.overrides import Override
from coursekit.grading.classroom.sheets import write_table
from coursekit.grading.classroom.students import Submission


@dataclass
class Grade:
    student: str
    id: str = ""
    late: bool = False
    submitted: bool = False
    file: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)
    total: float | None = None  # as set by the instructor
    overridden: bool = False
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mistakes: dict[str, list[str]] = field(default_factory=dict)
    copied: dict[str, str] = field(default_factory=dict)  # exercise: from where

    @property
    def score(self) -> float | None:
        if self.total is not None:
            return self.total
        scores = [score for score in self.scores.values() if score is not None]
        return sum(scores) if scores and len(scores) == len(self.scores) and not self.doubts else None

    @property
    def status(self) -> str:
        if self.score is None:
            return "needs_review" if self.submitted else "missing"
        return "overridden" if self.overridden else "graded"

    @property
    def slug(self) -> str:
        return slug(self.student)


def slug(student: str) -> str:
    """A file name that is safe on every system, and different for every student."""
    readable = re.sub(r"[^\w-]+", "_", student).strip("_-")[:40]
    return f"{readable}-{hashlib.sha256(student.encode()).hexdigest()[:8]}".lstrip("-")


def combine(
    submission: Submission,
    outcome: Outcome,
    override: Override,
    names: Sequence[str],
    ours: Mapping[str, str],
) -> Grade:
    grade = Grade(submission.student, submission.id, submission.late, bool(submission.uploads), outcome.file)
    grade.total, grade.overridden = override.scores.get(""), bool(override.scores)
    grade.notes = outcome.notes + override.notes
    for name in names:
        graded = outcome.exercises.get(name)
        grade.scores[name] = override.scores.get(name, graded.score if graded else None)
        if graded:
            grade.mistakes[name] = graded.mistakes
            for function in filter(ours.__contains__, graded.functions):
                grade.copied[name] = ours[function]
            if grade.scores[name] is None and grade.total is None:
                grade.doubts.append(f"{name}: {graded.doubt}")
    if override.scores and not outcome.exercises and grade.score is None:
        grade.notes.append("The overrides need to give a total, or a score for every exercise.")
    if outcome.refusal and grade.score is None:
        grade.doubts.append(outcome.refusal)
    return grade


def match_roster(
    submissions: Sequence[Submission], gradebook: Gradebook, overrides: Mapping[str, Override]
) -> tuple[dict[str, Enrolled], dict[str, str]]:
    """Each student's row in the gradebook, and why any has none."""
    found = {
        s.student: gradebook.find(s.student, overrides.get(s.student, Override()).id or s.id)
        for s in submissions
    }
    claims = Counter(found[s.student] for s in submissions if s.uploads)
    matched, doubts = {}, {}
    for submission in submissions:
        student, person = submission.student, found[submission.student]
        if person and claims[person] <= bool(submission.uploads):
            matched[student] = person
        elif submission.uploads and person:
            doubts[student] = f"Another submission also matches {person.name} in the gradebook."
        elif submission.uploads:
            doubts[student] = "No single person in the gradebook matches. Give their id in overrides.csv."
    return matched, doubts


def write_grades(path: Path, grades: Sequence[Grade], points: Mapping[str, float]) -> None:
    header = ["student", "score", "max_score", "status", *points, "id", "late", "file", "feedback", "notes"]
    rows: list[list[str | float | None]] = [
        [
            *(grade.student, grade.score, sum(points.values()), grade.status, *map(grade.scores.get, points)),
            *(grade.id, "late" * grade.late, grade.file, f"feedback/{grade.slug}.html" * grade.submitted),
            " ".join(grade.doubts + grade.notes),
        ]
        for grade in grades
    ]
    write_table(path, [header, *rows])
