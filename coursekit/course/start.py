"""Giving a learner their own copy of the course, and opening it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib import metadata
from itertools import count
from pathlib import Path

import psutil

from coursekit.core.errors import InputError
from coursekit.core.files import read_json, write_bytes, write_text
from coursekit.core.manifest import MANIFEST, bundled_root, enclosing_course
from coursekit.course.copying import LEDGER, Changes, is_trusted, notebook_name, read, trust, update
from coursekit.course.folder import STATE_FOLDER, Course
from coursekit.course.outline import Json, Outline, load_outlines, origin, outline_of, save_outlines, text_of
from coursekit.course.upgrade import merged_cells, migrated_cells
from coursekit.grading.cells import MAX_MEGABYTES, OLD_COPY
from coursekit.grading.migration import migrated
from coursekit.grading.shipped import RELEASES

OUTLINES = Path(STATE_FOLDER, "outlines.json")  # of the version that each notebook here is based on


def course_folder(asked: Path | None) -> Path:
    """Where a learner's copy is, or should go: never inside another course, unless that is our repository."""
    root = enclosing_course(asked or Path.cwd())
    if root and not (root / "coursekit" / "__init__.py").is_file():
        return root
    return asked or (root or Path()) / "my-course"


def copy_course(folder: str | Path, course: Course | None = None) -> Changes:
    """Add new lessons to `folder`, refresh untouched ones, and merge edited ones with today's.

    Exercises and solutions stay in the installed package, where they always match the library.
    """
    folder, course = Path(folder), course or Course(bundled_root())
    if (folder / MANIFEST).is_file() and not Course(folder).gives_solutions:
        return _update_work(folder, our_lessons_in(Course(folder), course), Changes())  # it gains no lesson
    if (folder / MANIFEST).is_file() and _is_an_authors(folder):
        return Changes()  # `build` makes its notebooks
    texts = {MANIFEST: read(course.root / MANIFEST)}
    texts |= {notebook_name(lesson): read(lesson.file("notebooks")) for lesson in course.lessons}
    changes = update(folder, texts)
    changes.kept = [name for name in changes.kept if name == MANIFEST]
    return _update_work(folder, texts, changes)


def _is_an_authors(folder: Path) -> bool:
    is_written = any((folder / kind).is_dir() for kind in ("solutions", "exercises"))
    return is_written and not (folder / LEDGER).exists()


def our_lessons_in(handout: Course, course: Course) -> dict[str, str]:
    """Today's notebooks, for those lessons of a handout whose exercises are ours, unchanged."""
    ours = {lesson.name: lesson for lesson in course.lessons}
    return {
        notebook_name(lesson): read(ours[lesson.name].file("notebooks"))
        for lesson in handout.lessons
        if lesson.name in ours and read(lesson.file("exercises")) == read(ours[lesson.name].file("exercises"))
    }


def _update_work(folder: Path, lessons: Mapping[str, str], changes: Changes) -> Changes:
    """Merge the notebooks of these lessons, and migrate whatever other code lies beside them."""
    before = load_outlines(folder / OUTLINES)
    outlines, released = dict(before), list(map(load_outlines, sorted(RELEASES.glob("*.outlines.json"))))
    for file in sorted((folder / "notebooks").glob("*")):
        name = file.relative_to(folder).as_posix()
        if file.suffix not in (".ipynb", ".py") or OLD_COPY.search(file.stem) or not file.is_file():
            continue
        try:
            today = json.loads(lessons[name])["cells"] if name in lessons else []
            records = before, {name: outline_of(today)}, *released  # the likeliest first
            versions = [record[name] for record in records if name in record]
            if (text := _updated(file, today, versions)) is not None:
                changes.updated[name] = _replace(file, text).relative_to(folder).as_posix()
            if today:
                outlines[name] = outline_of(today)
        except InputError as error:
            changes.problems.append(str(error))
    if outlines != before:
        save_outlines(folder / OUTLINES, outlines)
    return changes


def _updated(file: Path, today: Sequence[Json], versions: Sequence[Outline]) -> str | None:
    """The new text of a file, or None if it needs no change. It may have begun as any of `versions`."""
    if file.suffix == ".py":
        return text if (text := migrated(source := read(file))) != source else None
    notebook = _read_notebook(file)
    mine = notebook["cells"]
    if _written(mine) == _written(today):
        return None
    cells = merged_cells(origin(outline_of(mine), versions), mine, today) if today else migrated_cells(mine)
    if _written(cells) == _written(mine):
        return None
    if all("id" in cell for cell in cells):
        notebook["nbformat_minor"] = 5  # the first in which cells have ids
    return json.dumps(notebook | {"cells": cells}, indent=1) + "\n"


def _written(cells: Sequence[Json]) -> list[str]:
    return [text for text in map(text_of, cells) if text]


def _read_notebook(file: Path) -> Json:
    notebook = read_json(file, MAX_MEGABYTES)
    with contextlib.suppress(KeyError, TypeError, AttributeError):
        if isinstance(notebook["cells"], list) and outline_of(notebook["cells"]) is not None:
            return dict(notebook)
    raise InputError(f"{file}: this is not a Jupyter notebook (format 4).")


def _replace(file: Path, text: str) -> Path:
    """Write a file, once its old content is safe under a name that no file has. Returns that name."""
    names = (file.with_stem(f"{file.stem}.old{number if number > 1 else ''}") for number in count(1))
    old = next(name for name in names if not os.path.lexists(name))
    write_bytes(old, file.read_bytes())
    with contextlib.suppress(OSError):
        shutil.copystat(file, old)
    was_trusted = is_trusted(file)
    write_text(file, text)
    if was_trusted:
        trust(file, text)
    return old


def compile_in_background() -> None:
    """Fill the kernel cache at low priority, while the learner reads the first lessons."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", "from coursekit.games import warm_up; warm_up()"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    with contextlib.suppress(psutil.Error):
        psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def widget_advice(ipywidgets: str, extension: str) -> str:
    """ipywidgets 7.7 accepts JupyterLab's extension for 8, which then shows none of its widgets."""
    if not ipywidgets.startswith("7.") or extension.startswith("1."):
        return ""
    return (
        f"Panels will not show, since jupyterlab_widgets {extension} does not suit ipywidgets {ipywidgets}. "
        "Mend that with: pip install --upgrade ipywidgets"
    )


def open_lab(folder: str | Path) -> None:
    """Run JupyterLab until it is shut down. A newcomer lands in the first lesson."""
    from jupyterlab.labapp import LabApp

    if advice := widget_advice(metadata.version("ipywidgets"), metadata.version("jupyterlab_widgets")):
        print(advice, flush=True)
    course = Course(folder)
    arguments = [f"--ServerApp.root_dir={course.root}"]
    if not (course.state_folder / "progress").exists():  # otherwise JupyterLab reopens their tabs
        arguments.append(f"--LabApp.default_url=/lab/tree/notebooks/{course.lessons[0].name}.ipynb")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        arguments.append("--allow-root")
    LabApp.launch_instance(arguments)
