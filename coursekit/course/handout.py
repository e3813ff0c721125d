"""Lessons for students, with no solutions and nothing private; and a lesson for an instructor to edit."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.core.files import read_text, write_text
from coursekit.core.manifest import MANIFEST, VERSION, bundled_root, modules_for
from coursekit.course.build import staleness
from coursekit.course.colab import first_cell
from coursekit.course.copying import Changes, notebook_name, read, remove_others, update
from coursekit.course.folder import SUFFIXES, Course, Lesson
from coursekit.course.outline import load_outlines, outline_of, save_outlines
from coursekit.course.stamp import stamped
from coursekit.course.start import OUTLINES, our_lessons_in
from coursekit.grading.bundles import game_entries


def write_handout(
    folder: str | Path,
    numbers: Sequence[str] = (),
    course: Course | None = None,
    colab_source: str | None = None,
) -> Changes:
    """Write these lessons, or all, as a course with no solutions. An edited file is never written to.

    With a `colab_source` to install coursekit from, each notebook also works alone on Colab.
    """
    folder, course = Path(folder), course or Course.around(Path.cwd())
    if (folder / "solutions").exists() or ((folder / MANIFEST).exists() and Course(folder).gives_solutions):
        raise InputError(f"{folder}: this folder holds a course with solutions. Choose a new folder.")
    texts = _texts(course, course.some(numbers))
    if colab_source is not None:
        texts |= {
            notebook_name(lesson): _for_colab(lesson, texts, colab_source) for lesson in course.some(numbers)
        }
    changes, outlines = update(folder, texts), load_outlines(folder / OUTLINES)
    remove_others(folder, texts)
    for name, text in our_lessons_in(Course(folder), Course(bundled_root())).items():
        if name in changes.added + changes.refreshed:
            outlines[name] = outline_of(json.loads(text)["cells"])
    save_outlines(folder / OUTLINES, outlines)
    return changes


def _texts(course: Course, lessons: Sequence[Lesson]) -> dict[str, str]:
    def within(file: Path) -> str:
        return file.relative_to(course.root).as_posix()

    texts = {MANIFEST: f"version = {VERSION}\nsolutions = false\n"}
    for lesson in lessons:
        if lesson.own("solutions") and (why := staleness(lesson)):
            raise InputError(f"{why}. Run `coursekit build` first.")
        texts[MANIFEST] += lesson.as_toml()
        texts[notebook_name(lesson)] = stamped(lesson)
        texts[f"exercises/{lesson.name}.py"] = read(lesson.file("exercises"))
        texts |= {
            within(file): read(file) for file in [*course.games, *modules_for(lesson.file("exercises"))]
        }
    texts[MANIFEST] += game_entries(course.game_names)
    return texts


def _for_colab(lesson: Lesson, texts: Mapping[str, str], source: str) -> str:
    """A file that is just as we ship it goes as "", so that ours stands in."""
    files = {name: text for name, text in texts.items() if not name.startswith("notebooks/")}
    ours = {
        name: "" for name, text in files.items() if name.startswith("exercises/") and _is_ours(name, text)
    }
    notebook = json.loads(texts[notebook_name(lesson)])
    notebook["cells"].insert(0, first_cell(source, files | ours))
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _is_ours(name: str, text: str) -> bool:
    return (file := bundled_root() / name).is_file() and read(file) == text


def copy_lesson(number: str, folder: str | Path) -> list[Path]:
    """Put one of our lessons in an instructor's course, which is made if need be. Gives the files to edit."""
    folder, ours = Path(folder), Course(bundled_root()).lesson(number)
    course = Course(folder) if (folder / MANIFEST).exists() else None
    listed = (
        next((lesson for lesson in course.lessons if lesson.number == ours.number), None) if course else None
    )
    if listed and listed.name != ours.name:
        raise InputError(f"{folder / MANIFEST}: it already has another lesson {ours.number}, {listed.name}.")
    kinds = ["solutions", "exercises", *["written"] * bool(listed and listed.written), "notebooks"]
    texts = {folder / kind / (ours.name + SUFFIXES[kind]): read(ours.file(kind)) for kind in kinds}
    for file in (file for file, text in texts.items() if file.exists() and read(file) != text):
        raise InputError(f"{file}: this file exists, and is not as we ship it. Move it away to copy ours.")
    for file, text in texts.items():
        write_text(file, text)
    if not listed:
        manifest = read_text(folder / MANIFEST, max_megabytes=1) if course else f"version = {VERSION}"
        write_text(folder / MANIFEST, f"{manifest.rstrip()}\n{ours.as_toml()}")
    return list(texts)[:-1]
