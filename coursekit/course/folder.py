"""A course is a folder with a course.toml. Any file that it lacks comes from the bundled course."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from coursekit.core.errors import InputError, unknown
from coursekit.core.manifest import MANIFEST, enclosing_course, game_files, read_manifest
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.shipped import todays_version

STATE_FOLDER = ".coursekit"
SUFFIXES = {"exercises": ".py", "solutions": ".py", "notebooks": ".ipynb"}


def bundled_root() -> Path:
    """The copy that a wheel carries, or the checkout that the package sits in."""
    in_wheel = Path(__file__).parent / "bundled"
    return in_wheel if (in_wheel / MANIFEST).is_file() else Path(__file__).parents[2]


@dataclass(frozen=True)
class Lesson:
    root: Path
    name: str  # the stem of its files, such as 01_romania
    title: str
    formerly: str = ""  # an earlier title, which a gradebook's column may still have

    @property
    def number(self) -> str:
        return self.name[:2]

    def file(self, kind: str) -> Path:
        """Its file in exercises/, solutions/ or notebooks/. Released exercises give way to today's."""
        relative = Path(kind, self.name + SUFFIXES[kind])
        for root in (self.root, bundled_root()):
            if (root / relative).is_file():
                is_a_copy = kind == "exercises" and root != bundled_root()
                return (
                    todays_version(root / relative, bundled_root() / kind) if is_a_copy else root / relative
                )
        raise InputError(f"{self.root / relative}: lesson {self.number} needs this file, but it is missing.")

    def as_toml(self) -> str:
        fields = {"name": self.name, "title": self.title} | (
            {"formerly": self.formerly} if self.formerly else {}
        )
        lines = (f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in fields.items())
        return f"\n[[lesson]]\n{''.join(lines)}"

    @property
    def exercises(self) -> dict[str, Exercise]:
        return load_exercises(self.file("exercises"))


class Course:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).resolve()
        file, manifest = self.root / MANIFEST, read_manifest(self.root)
        entries = manifest.get("lesson")
        if not entries or not isinstance(entries, list) or not all(map(_is_lesson, entries)):
            raise InputError(
                f'{file}: list each lesson as [[lesson]], with a title and a name such as "01_romania".'
            )
        self.gives_solutions = manifest.get("solutions", True)
        # TOML gives a line at the foot of the file to the last lesson. Ignoring it would show the answers.
        astray = "solution" in manifest or any("solutions" in entry for entry in entries)
        if astray or not isinstance(self.gives_solutions, bool):
            raise InputError(f"{file}: write `solutions = false` or `true`, above the first [[lesson]].")
        self.games = game_files(self.root)
        self.lessons = [Lesson(self.root, e["name"], e["title"], str(e.get("formerly", ""))) for e in entries]
        if len({lesson.number for lesson in self.lessons}) < len(self.lessons):
            raise InputError(f"{file}: two lessons have the same number.")

    @classmethod
    def around(cls, folder: Path) -> "Course":
        """The course that `folder` is in, or else the bundled one."""
        return cls(enclosing_course(folder) or bundled_root())

    def lesson(self, number: str | int) -> Lesson:
        for lesson in self.lessons:
            if str(number).zfill(2) in (lesson.number, lesson.name):
                return lesson
        raise unknown("lesson", number, (lesson.number for lesson in self.lessons))

    def up_to(self, lesson: Lesson) -> list[Lesson]:
        """This lesson and those before it, including any of ours that this course leaves out."""
        ours = (other for other in Course(bundled_root()).lessons if other.number < lesson.number)
        own = self.lessons[: self.lessons.index(lesson) + 1]
        return [*(other for other in ours if all(other.number != mine.number for mine in own)), *own]

    @property
    def state_folder(self) -> Path:
        """Where progress is kept. The installed package itself is never written to."""
        if self.root == bundled_root():
            return platformdirs.user_data_path("coursekit")
        return self.root / STATE_FOLDER


def _is_lesson(entry: object) -> bool:
    match entry:
        case {"name": str(name), "title": str()}:
            return re.fullmatch(r"[0-9]{2}[\w-]{0,100}", name) is not None
    return False
