"""What a learner has earned, and the last version of each answer that passed.

Each exercise has its own file, so that two open notebooks cannot overwrite each other's marks.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.core.pages import render
from coursekit.course.folder import Course, Lesson
from coursekit.grading.exercise import Exercise

VERSION = 1


@dataclass(frozen=True)
class Entry:
    score: float  # the best so far
    source: str | None = None  # of the last version that passed, with its helpers


def load_entry(file: Path) -> Entry | None:
    if not file.exists():
        return None
    return Entry(**load_versioned(file, "progress", VERSION, score=(int, float), source=(str, type(None))))


def note_attempt(file: Path, new: Entry) -> None:
    """A file that cannot be read raises InputError, and is left as it is."""
    old = load_entry(file) or Entry(0)
    best = Entry(max(new.score, old.score), new.source or old.source)
    save_versioned(file, "progress", VERSION, asdict(best))


class Progress:
    """Displays as an overview of the whole course, folded away but for any `current` lesson."""

    def __init__(self, course: Course, current: Lesson | None = None) -> None:
        self.course, self.current = course, current

    def entry(self, lesson: Lesson, name: str) -> Entry | None:
        try:
            return load_entry(self._file(lesson, name))
        except InputError:
            return None

    def note(self, lesson: Lesson, name: str, score: float, source: str | None) -> None:
        note_attempt(self._file(lesson, name), Entry(score, source))

    def _file(self, lesson: Lesson, name: str) -> Path:
        return self.course.state_folder / "progress" / lesson.number / f"{name}.json"

    def scores(self, lesson: Lesson) -> list[tuple[Exercise, float | None]]:
        """Each exercise's best score, or None if it has not been tried."""
        return [(exercise, self._best(lesson, exercise)) for exercise in lesson.exercises.values()]

    def _best(self, lesson: Lesson, exercise: Exercise) -> float | None:
        entries = (self.entry(lesson, each.name) for each in (exercise, exercise.replaces) if each)
        return max((min(entry.score, exercise.points) for entry in entries if entry), default=None)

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
        return render(
            "course/templates/progress.html",
            lessons=self.course.lessons,
            current=self.current,
            scores=self.scores,
            total=self._total,
        )
