"""The course that a results folder was marked against, so that a rerun uses the same one."""

import contextlib
from pathlib import Path

from coursekit.classroom.sheets import Sheet, number
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.core.manifest import MANIFEST, bundled_root
from coursekit.course.copying import read
from coursekit.course.folder import Course, Lesson
from coursekit.grading.editions import earlier_edition, points_of

VERSION = 1
FILE = Path("private", "course.json")


def remember_course(out: Path, lesson: Lesson) -> None:
    """The installed course is stored as "", because its place changes with each installation."""
    folder = "" if lesson.root == bundled_root().resolve() else str(lesson.root)
    save_versioned(out / FILE, "course", VERSION, {"folder": folder, "own_exercises": _has_own(lesson)})


def remembered_lesson(out: Path, wanted: str) -> Lesson:
    """The lesson, from the course that `out` was last marked against. For a new folder, that is ours."""
    if not (out / FILE).exists():
        require_no_other_course(wanted)
        return _ours_if_it_fits(out, wanted)
    stored = load_versioned(out / FILE, "course", VERSION, folder=str, own_exercises=bool)
    root = Path(stored["folder"] or bundled_root())
    lesson = Course(root).lesson(wanted) if (root / MANIFEST).is_file() else None
    if lesson is None or (stored["own_exercises"] and not _has_own(lesson)):
        raise InputError(
            f"{out}: these results were marked against the course in {root}, and it or its exercises "
            "have gone. Say where it is now with --course."
        )
    return lesson


def require_no_other_course(wanted: str) -> None:
    """Refuse to use ours in a folder whose course marks this lesson otherwise. None of its code is run."""
    here, ours = Course.around(Path.cwd()), Course(bundled_root())
    for lesson in (lesson for lesson in here.lessons if wanted.zfill(2) in (lesson.number, lesson.name)):
        same = next((other for other in ours.lessons if other.name == lesson.name), None)
        has_more = lesson.scheme.names or lesson.written or lesson.own("private") or lesson.own("written")
        if here.root != ours.root and (has_more or not same or _text(same) != _text(lesson)):
            raise InputError(
                f"The course in {here.root} marks lesson {lesson.number} in its own way. Say which you mean: "
                f"--course {here.root}, or for the installed one, --course {ours.root}."
            )


def _text(lesson: Lesson) -> str:
    return read(lesson.file("exercises"))


def _has_own(lesson: Lesson) -> bool:
    """Whether its exercises are in its course's folder. Otherwise ours stand in."""
    return lesson.own("exercises") is not None


def _ours_if_it_fits(out: Path, wanted: str) -> Lesson:
    """Results that do not name their course still show which exercises they were marked on."""
    lesson, sheet = Course(bundled_root()).lesson(wanted), None
    with contextlib.suppress(InputError):
        sheet = Sheet.read(
            out / "grades.csv", lambda row, _: {"max_score", "status", "id"} <= set(row), "marks"
        )
    if sheet:
        names = sheet.titles[(sheet.column("status") or 0) + 1 : sheet.column("id")]
        maxima = {number(sheet.under(row, "max_score")) for row in sheet.body()}
        editions = lesson.exercises, earlier_edition(lesson.exercises)
        if not any(set(names) == set(e) and maxima <= {sum(points_of(e).values()), None} for e in editions):
            raise InputError(
                f"{out}: these results were marked on other exercises than those of the installed lesson "
                f"{lesson.number}. Name their course with --course (the installed one is {lesson.root})."
            )
    return lesson
