"""Making notebooks/ from solutions/."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from coursekit.core.errors import InputError
from coursekit.core.files import read_json, write_text
from coursekit.core.manifest import MANIFEST, bundled_root, modules_for, with_imports
from coursekit.core.progress import PROGRESS, WIDGET_VIEW, progress
from coursekit.course import authored
from coursekit.course.folder import STATE_FOLDER, Course, Lesson
from coursekit.grading import shipped
from coursekit.grading.cells import Cell, checked, defined, numbered, read_cells, statements
from coursekit.grading.feedback import as_text
from coursekit.grading.judge import mark_ours
from coursekit.grading.paper import Paper
from coursekit.grading.scheme import Scheme
from coursekit.grading.written import with_questions

MAX_BYTES = 1_500_000
CELL_SECONDS = 300
PANEL_ID = re.compile(r' data-still="\w+"')
UNMARKED = "Put the answer between the markers, or make the check stricter."
NO_COMPARISON = "nbval-ignore-output"  # for cells whose shipped output is not what running them gives


def build(course: Course, only: Sequence[str] = ()) -> list[Path]:
    """Blank each lesson, or those whose numbers are in `only`, run it, test it and write it to notebooks/."""
    return [_build_one(course, lesson) for lesson in progress(_own_lessons(course, only), unit="lesson")]


def _build_one(course: Course, lesson: Lesson) -> Path:
    target = _target(course.root / "notebooks", lesson)
    try:
        write_text(target, _tested_notebook(course, lesson))
    except InputError:
        target.unlink(missing_ok=True)  # or it could be handed out as if it were this lesson
        raise
    return target


def _tested_notebook(course: Course, lesson: Lesson) -> str:
    notebook, solved = (authored.notebook(lesson, solved) for solved in (False, True))
    paper = replace(lesson.paper, scheme=Scheme())  # a dropped exercise must still work
    with_questions(notebook.cells, paper.questions)
    _require_cells(lesson, paper, _code_cells(notebook))
    with _fresh_copy(course, lesson) as folder:
        _execute(lesson, notebook, folder)
        text: str = nbformat.writes(notebook) + "\n"
        if len(text.encode()) > MAX_BYTES:
            raise InputError(f"{lesson.file('solutions')}: the built notebook is over {MAX_BYTES:,} bytes.")
        shipped.record(_shipped_file(course), statements(_code_cells(notebook)))  # so marking skips these
        for mark in paper.marks(_code_cells(solved), folder):
            if mark.status != "passed":
                raise InputError(f"{lesson.file('solutions')}: a model answer falls short.\n{as_text(mark)}")
        for mark in paper.marks(_code_cells(notebook), folder):
            if mark.score:
                raise InputError(
                    f"{lesson.file('solutions')}: the blank lesson earns marks. {UNMARKED}\n{as_text(mark)}"
                )
    _test_mistakes(paper)
    return text


def write_solved(course: Course, folder: Path, only: Sequence[str] = ()) -> list[Path]:
    """Write each lesson, or those in `only`, with its answers filled in, ready to run."""
    if not course.gives_solutions and not (course.root / "solutions").is_dir():
        raise InputError(f"{course.root}: this copy of the course comes without solutions.")
    if folder.resolve() == course.root / "notebooks":
        raise InputError(f"{folder}: these are the notebooks that learners open. Choose another folder.")
    for lesson in (lessons := course.some(only)):
        notebook = authored.notebook(lesson, solved=True)
        notebook.cells = nbformat.from_dict(
            with_questions(notebook.cells, lesson.paper.questions, solved=True)
        )
        write_text(_target(folder, lesson), nbformat.writes(notebook) + "\n")
    return [_target(folder, lesson) for lesson in lessons]


def drift(course: Course, only: Sequence[str] = ()) -> list[str]:
    """How notebooks/ differs from what the build would make. This compares sources, and runs nothing."""
    folder = course.root / "notebooks"
    strangers = set(folder.glob("*.ipynb")) - {_target(folder, lesson) for lesson in course.lessons}
    found = [f"{path}: no lesson in {MANIFEST} makes it" for path in sorted(strangers) if not only]
    for lesson in _own_lessons(course, only):
        path, file = _target(folder, lesson), _shipped_file(course)
        if why := staleness(lesson):
            found.append(why)
        elif file.exists() and not shipped.lists(file, statements(read_cells(path))):
            found.append(f"{file}: it lacks some of {path.name}")
    return found


def staleness(lesson: Lesson) -> str:
    """Why the notebook of a course's own lesson is not what its source would make, if it is not."""
    path = _target(lesson.root / "notebooks", lesson)
    if not path.is_file():
        return f"{path}: not built"
    if _outline(read_json(path, max_megabytes=50)) != _outline(authored.notebook(lesson, solved=False)):
        return f"{path}: differs from {lesson.file('solutions')}"
    return ""


def _shipped_file(course: Course) -> Path:
    return shipped.OURS if course.root == bundled_root() else course.root / "exercises" / shipped.FILE_NAME


def _own_lessons(course: Course, only: Sequence[str]) -> list[Lesson]:
    own = [lesson for lesson in course.some(only) if lesson.own("solutions")]
    if not own:  # such as a learner's folder, whose notebooks are their work
        raise InputError(f"{course.root}: there are no lessons in solutions/ to build.")
    return own


def _target(folder: Path, lesson: Lesson) -> Path:
    return folder / f"{lesson.name}.ipynb"


def _outline(notebook: Any) -> list[Any] | None:
    try:
        return [
            (
                cell["cell_type"],
                "".join(cell["source"]),
                _is_spoiler(cell),
                _is_spoiler(cell) and any(cell.get("outputs", ())),
            )
            for cell in notebook["cells"]
        ]
    except (AttributeError, KeyError, TypeError):
        return None


def _is_spoiler(cell: Any) -> bool:
    return "spoiler" in cell["metadata"].get("tags", ())


def _code_cells(notebook: NotebookNode) -> list[Cell]:
    return numbered([cell.source for cell in notebook.cells if cell.cell_type == "code"])


def _require_cells(lesson: Lesson, paper: Paper, cells: Sequence[Cell]) -> None:
    marked = {exercise.name for exercise in (paper.public | paper.private).values()}
    if unmarked := lesson.pieces.keys() - marked:
        raise InputError(f"{paper.file}: the exercise {min(unmarked)} has no criteria, here or in private/.")
    if absent := marked - defined(cells) - checked(cells):
        raise InputError(
            f"{lesson.file('solutions')}: the exercise {min(absent)} has no cell. Define it in a code cell, "
            "with only its body between the markers."
        )


def _test_mistakes(paper: Paper) -> None:
    for exercise in (paper.public | paper.private).values():
        for mistake in () if exercise.is_slow else exercise.mistakes:
            for mark in (mark_ours(exercise, wrong) for wrong in mistake.implementations):
                if mark.status == "passed" or mark.mistakes[:1] != [mistake.name]:
                    raise InputError(
                        f"{paper.private_file if exercise.is_private else paper.file}: the mistake "
                        f"{mistake.name!r} must lose marks and be named. "
                        f"Add a case that tells it from the others.\n{as_text(mark)}"
                    )


@contextmanager
def _fresh_copy(course: Course, lesson: Lesson) -> Iterator[Path]:
    """The notebooks/ of a copy of the course, where no saved answer or mark can show up in an output."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for part in ("exercises", "notebooks"):  # notebooks/ may hold data that lessons read
            Path(scratch, part).mkdir()
            if (course.root / part).is_dir():
                leave_out = shutil.ignore_patterns("*.ipynb", STATE_FOLDER)
                shutil.copytree(course.root / part, Path(scratch, part), ignore=leave_out, dirs_exist_ok=True)
        modules = with_imports([*course.games, *modules_for(lesson.file("exercises"))])
        for file in (course.root / MANIFEST, *modules):
            (copy := scratch / file.relative_to(course.root)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        yield Path(scratch, "notebooks")


def _execute(lesson: Lesson, notebook: NotebookNode, folder: Path) -> None:
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR", "--HistoryManager.hist_file=:memory:"],
    )
    try:
        client.execute(cwd=folder, env=os.environ | {"PYTHONHASHSEED": "0"})
    except CellExecutionError as error:
        raise InputError(f"{lesson.file('solutions')}: the blank lesson does not run.\n{error}") from error
    notebook.metadata = nbformat.from_dict(authored.METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            _tidy(cell)


def _tidy(cell: NotebookNode) -> None:
    """Leave the outputs that are fit to ship, and nothing that changes from run to run."""
    lasting = [output for output in cell.outputs if PROGRESS not in output.get("metadata", {})]
    shipped = [] if _is_spoiler(cell) else [output for output in lasting if not _is_fleeting(output)]
    for data in (output.data for output in shipped if "text/html" in output.get("data", {})):
        data["text/html"] = PANEL_ID.sub("", data["text/html"])
    if len(shipped) < len(lasting):
        cell.metadata["tags"] = [*cell.metadata.get("tags", ()), NO_COMPARISON]
    cell.outputs = shipped


def _is_fleeting(output: NotebookNode) -> bool:
    """Warnings, and widgets. A panel is followed by a still, which stays."""
    return output.get("name") == "stderr" or WIDGET_VIEW in output.get("data", {})
