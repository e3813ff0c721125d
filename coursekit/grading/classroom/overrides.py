"""The instructor's own decisions. The grader makes this file once, and after that only reads it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from coursekit.core.errors import InputError, unknown
from coursekit.grading.classroom.sheets import Sheet, number, write_table

COLUMNS = ("student", "exercise", "score", "id", "note")


@dataclass
class Override:
    scores: dict[str, float] = field(default_factory=dict)  # by exercise; "" is the total
    id: str = ""  # who this is in the gradebook
    notes: list[str] = field(default_factory=list)


def read_overrides(path: Path, students: Collection[str], points: Mapping[str, float]) -> dict[str, Override]:
    if not path.exists():
        write_table(path, [COLUMNS])
    sheet = Sheet.read(
        path, lambda row, _: {"student", "score"} <= set(row), f"the columns {', '.join(COLUMNS)}"
    )
    spellings = {student.casefold(): student for student in students}
    overrides: dict[str, Override] = {}
    for row in sheet.body():
        name, exercise, score, id_, note = (sheet.cell(row, sheet.column(title)) for title in COLUMNS)
        name = name if name in students else name.removeprefix("'")
        try:
            if len(sheet.rows[row]) > len(sheet.titles) and any(sheet.rows[row][len(sheet.titles) :]):
                raise InputError("The row has more cells than the header. Put text with a comma in quotes.")
            if name not in students and name.casefold() not in spellings:
                raise unknown("student", name, students)
            override = overrides.setdefault(
                name if name in students else spellings[name.casefold()], Override()
            )
            if score:
                _set_score(override, exercise.casefold(), score, points)
        except InputError as error:
            raise InputError(f"{path}, line {row + 1}: {error}") from error
        override.id = id_ or override.id
        override.notes += [note] * bool(note)
    return overrides


def _set_score(override: Override, exercise: str, text: str, points: Mapping[str, float]) -> None:
    exercise = {name.casefold(): name for name in points}.get(exercise, exercise)
    if exercise and exercise not in points:
        raise unknown("exercise", exercise, points)
    score, most = number(text), points.get(exercise, sum(points.values()))
    if score is None or not 0 <= score <= most:
        raise InputError(f"The score must be a number from 0 to {most:g}, not {text!r}.")
    if override.scores.setdefault(exercise, score) != score:
        raise InputError("An earlier line gives a different score for the same thing.")
