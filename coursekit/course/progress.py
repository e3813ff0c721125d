"""What a learner has earned, and the last version of each answer that passed.

Each exercise has its own file, so that two open notebooks cannot overwrite each other's marks.
"""

import html
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from coursekit.core import palette
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.course.folder import Course, Lesson
from coursekit.grading import feedback
from coursekit.grading.exercise import Exercise

VERSION = 1


@dataclass(frozen=True)
class Entry:
    score: float  # the best so far
    source: str | None = None  # of the last version that passed, with its helpers


class Progress:
    """Displays as an overview of the whole course, folded away but for any `current` lesson."""

    def __init__(self, course: Course, current: Lesson | None = None) -> None:
        self.course, self.current = course, current

    def entry(self, lesson: Lesson, name: str) -> Entry | None:
        try:
            return self._load(self._file(lesson, name))
        except InputError:
            return None

    def note(self, lesson: Lesson, name: str, score: float, source: str | None) -> None:
        """Keep an attempt. A file that cannot be read raises InputError, and is left as it is."""
        file = self._file(lesson, name)
        old = self._load(file) or Entry(0)
        save_versioned(file, "progress", VERSION, asdict(Entry(max(score, old.score), source or old.source)))

    def _file(self, lesson: Lesson, name: str) -> Path:
        return self.course.state_folder / "progress" / lesson.number / f"{name}.json"

    def _load(self, file: Path) -> Entry | None:
        if not file.exists():
            return None
        return Entry(
            **load_versioned(file, "progress", VERSION, score=(int, float), source=(str, type(None)))
        )

    def scores(self, lesson: Lesson) -> list[tuple[Exercise, float | None]]:
        """Each exercise's best score, or None if it has not been tried."""
        entries = ((exercise, self.entry(lesson, name)) for name, exercise in lesson.exercises.items())
        return [
            (exercise, min(entry.score, exercise.points) if entry else None) for exercise, entry in entries
        ]

    def _total(self, *lessons: Lesson) -> str:
        scores = [pair for lesson in lessons for pair in self.scores(lesson)]
        return (
            f"{sum(score or 0 for _, score in scores):g} / {sum(exercise.points for exercise, _ in scores):g}"
        )

    def __repr__(self) -> str:
        return "\n".join(
            f"{lesson.number} {lesson.title}: {self._total(lesson)}" for lesson in self.course.lessons
        )

    def _repr_html_(self, **_: Any) -> str:
        body = "".join(self._row(lesson) for lesson in self.course.lessons if lesson != self.current)
        if self.current:
            summary = '<summary style="margin-top:10px;cursor:pointer">The other lessons</summary>'
            body = f"{self._row(self.current)}<details>{summary}{body}</details>"
        return feedback.card("Your best marks so far", self._total(*self.course.lessons), body)

    def _row(self, lesson: Lesson) -> str:
        return (
            f'<div style="margin-top:10px"><b>{lesson.number} {html.escape(lesson.title)}</b> · '
            f"{self._total(lesson)}"
            f"<div>{''.join(_chip(*pair) for pair in self.scores(lesson))}</div></div>"
        )


def _chip(exercise: Exercise, score: float | None) -> str:
    if score is None:
        text, style = exercise.name, f"border:1px dashed {palette.MIST}"
    elif score == exercise.points:
        text, style = f"✓ {exercise.name}", f"background:{palette.GREEN};color:{palette.NIGHT}"
    else:
        text, style = (
            f"{exercise.name} {score:g}/{exercise.points:g}",
            f"background:{palette.ORANGE};color:{palette.NIGHT}",
        )
    shape = "display:inline-block;margin:3px 5px 0 0;padding:1px 9px;border-radius:11px;font-size:90%"
    return f'<span style="{shape};{style}">{html.escape(text)}</span>'
