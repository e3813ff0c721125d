"""Packing a notebook with the files that its answers need."""

import ast
import contextlib
import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.core.files import write_bytes
from coursekit.course.folder import Course
from coursekit.course.marking import check_notebook, which_lesson
from coursekit.grading.cells import read_cells, statements
from coursekit.grading.classroom.uploads import LITTER, Unpacker, list_uploads
from coursekit.grading.judge import Mark
from coursekit.grading.needs import Needs


@dataclass(frozen=True)
class Packed:
    path: Path
    files: list[str]
    marks: list[Mark]  # of the packed copy, which is all that the grader will have


def submit(
    notebook: str | Path,
    include: Sequence[Path] = (),
    out: Path | None = None,
    lesson: str | None = None,
    course: Course | None = None,
) -> Packed:
    """Zip the notebook with each file beside it that an answer names or imports, and any in `include`."""
    notebook = Path(notebook).absolute()
    folder, cells = notebook.parent.resolve(), read_cells(notebook)
    course, out = course or Course.around(folder), out or notebook.with_suffix(".zip")
    if out.suffix.lower() != ".zip":
        raise InputError(f"{out}: the name of a submission ends in .zip.")
    chosen = course.lesson(lesson) if lesson else which_lesson(notebook, cells, course)
    for path in include:
        if not (path.exists() and path.resolve().is_relative_to(folder)):
            raise InputError(f"{path}: a file to include must be in the notebook's folder, or below it.")
    needs = Needs(statements(cells))
    named = _named_files([s.node for name in chosen.exercises for s in needs.of(name)], folder)
    files = {folder / notebook.name, *named, *_files_in(path.resolve() for path in include)} - {out.resolve()}
    content = _zipped(folder, files)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, "packed.zip").write_bytes(content)
        with zipfile.ZipFile(Path(scratch, "packed.zip")) as archive:  # within the grader's limits?
            Unpacker(Path(scratch, "work")).unpack(list_uploads(Path(scratch, "packed.zip")), archive)
        marks = check_notebook(Path(scratch, "work", notebook.name), chosen.number, course)
    if any(mark.status in ("partial", "failed") for mark in marks):
        _require_nothing_lost(notebook, marks, check_notebook(notebook, chosen.number, course))
    write_bytes(out, content)
    return Packed(out, sorted(path.relative_to(folder).as_posix() for path in files), marks)


def _require_nothing_lost(notebook: Path, packed: Sequence[Mark], in_place: Sequence[Mark]) -> None:
    if lost := [a.exercise.name for a, b in zip(packed, in_place, strict=True) if a.score < b.score]:
        raise InputError(
            f"{notebook}: {', '.join(lost)} would lose marks, for want of a file that was not packed. "
            "Keep the file beside the notebook, and name it with --include."
        )


def _named_files(nodes: Iterable[ast.AST], folder: Path) -> set[Path]:
    found: set[Path] = set()
    waiting: list[ast.AST] = list(nodes)
    while waiting:
        for name in _possible_paths(waiting.pop()):
            with contextlib.suppress(OSError, ValueError):  # most strings are not paths at all
                path = (folder / name).resolve()
                fresh = set(_files_in([path])) - found if folder in path.parents else set()
                found |= fresh
                waiting += [
                    s.node for file in fresh if file.suffix == ".py" for s in statements(read_cells(file))
                ]
    return found


def _possible_paths(root: ast.AST) -> Iterator[str]:
    for node in ast.walk(root):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for module in [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]:
                yield from (module.partition(".")[0], f"{module}.py")


def _files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            if file.is_file() and not any(map(LITTER.fullmatch, file.relative_to(path.parent).parts)):
                yield file


def _zipped(folder: Path, files: Iterable[Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(files):
            archive.write(file, file.relative_to(folder))
    return content.getvalue()
