"""A course is a folder with a course.toml. Any file that it lacks comes from the bundled course."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs

from coursekit.core.errors import InputError, unknown
from coursekit.core.manifest import MANIFEST, bundled_root, enclosing_course, game_files, read_manifest
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.paper import Paper
from coursekit.grading.scheme import Scheme
from coursekit.grading.shipped import todays_version
from coursekit.grading.written import read_questions

STATE_FOLDER = ".coursekit"
SUFFIXES = {
    "exercises": ".py",
    "solutions": ".py",
    "notebooks": ".ipynb",
    "private": ".py",
    "written": ".toml",
}
LESSON_KEYS = ("name", "title", "formerly", "drop", "points", "written")


@dataclass(frozen=True)
class Lesson:
    root: Path
    name: str  # the stem of its files, such as 01_romania
    title: str
    formerly: str = ""  # an earlier title, which a gradebook's column may still have
    scheme: Scheme = field(default_factory=Scheme)
    written: bool = False  # whether our written questions are asked. A course's own always are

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

    def own(self, kind: str) -> Path | None:
        """The file of this kind in its own course, if that has one."""
        file = self.root / kind / (self.name + SUFFIXES[kind])
        return file if file.is_file() else None

    def as_toml(self, is_public: bool = True) -> str:
        """For a course that has no written questions, and if it `is_public`, nothing private either."""
        names = load_exercises(self.file("exercises")) if is_public else self.paper.coded
        scheme = self.scheme.only(names)
        fields = {"name": self.name, "title": self.title, "formerly": self.formerly, "drop": scheme.drop}
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value]
        lines += [f"points.{json.dumps(name, ensure_ascii=False)} = {n}" for name, n in scheme.points.items()]
        return "\n".join(["", "[[lesson]]", *lines, ""])

    @property
    def exercises(self) -> dict[str, Exercise]:
        """Those that a learner's own checks count."""
        return Paper(self.file("exercises"), scheme=self.scheme).public

    @property
    def pieces(self) -> dict[str, Exercise]:
        """With those that do not count, since their cells are still in the notebook."""
        return load_exercises(self.file("exercises")) | self.exercises

    @property
    def paper(self) -> Paper:
        own = None if self.root == bundled_root() else self.own("written")
        ours = bundled_root() / "written" / f"{self.name}.toml"
        file = own or (ours if self.written and ours.is_file() else None)
        paper = Paper(
            self.file("exercises"), self.own("private"), self.scheme, read_questions(file) if file else ()
        )
        paper.require_known_names(self.root / MANIFEST)
        return paper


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
        self.lessons = [_lesson(self.root, entry, manifest) for entry in entries]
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

    def some(self, numbers: Sequence[str]) -> list[Lesson]:
        """These lessons, in the course's order, or else all."""
        wanted = list(map(self.lesson, numbers))
        return [lesson for lesson in self.lessons if lesson in wanted or not wanted]

    def up_to(self, lesson: Lesson) -> list[Lesson]:
        """This lesson and those before it, including any of ours that this course leaves out."""
        ours = (other for other in Course(bundled_root()).lessons if other.number < lesson.number)
        own = self.lessons[: self.lessons.index(lesson) + 1]
        return [*(other for other in ours if all(other.number != mine.number for mine in own)), *own]

    @property
    def game_names(self) -> list[str]:
        return [file.relative_to(self.root).as_posix() for file in self.games]

    @property
    def state_folder(self) -> Path:
        """Where progress is kept. The installed package itself is never written to."""
        if self.root == bundled_root():
            return platformdirs.user_data_path("coursekit")
        return self.root / STATE_FOLDER


def _lesson(root: Path, entry: dict[str, Any], manifest: dict[str, Any]) -> Lesson:
    try:
        for key in entry.keys() - LESSON_KEYS:  # a misspelt `drop` would leave the marks as they were
            for meant in get_close_matches(key.casefold(), LESSON_KEYS, n=1, cutoff=0.75):
                raise InputError(f"write `{meant}`, not `{key}`")
        if "drop" in manifest or "points" in manifest:
            raise InputError("`drop` and `points` go under the [[lesson]] that they are for")
        if not isinstance(written := entry.get("written", manifest.get("written", False)), bool):
            raise InputError("write `written = true` or `false`")
        formerly = str(entry.get("formerly", ""))
        return Lesson(root, entry["name"], entry["title"], formerly, Scheme.read(entry), written)
    except InputError as error:
        raise InputError(f"{root / MANIFEST}, lesson {entry['name']}: {error}.") from error


def _is_lesson(entry: object) -> bool:
    match entry:
        case {"name": str(name), "title": str()}:
            return re.fullmatch(r"[0-9]{2}[\w-]{0,100}", name) is not None
    return False
