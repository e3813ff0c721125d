"""A lesson as its author writes it, and the blank and solved notebooks that come from it."""

import ast
import re
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from coursekit.core.errors import InputError, unknown
from coursekit.core.files import read_text
from coursekit.course.folder import Lesson
from coursekit.course.upgrade import migrated_cells
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.feedback import MARKED_LATER, hints_html

BLOCK_MARKER = re.compile(r"(\s*)#+\s*(BEGIN|END)\s+SOLUTION\s*", re.IGNORECASE)
LINE_ANSWER = re.compile(r"(\s*\w+\s*=\s*)(.*?)\s*#+\s*SOLUTION\s*", re.IGNORECASE)
STRAY_MARKER = re.compile(r"#.*\bSOLUTION\b|#\s*(?i:(begin|end)[\s_-]*sol)")
HINTS = re.compile(r"<!-- hints: (\w+) -->")
CHECK = re.compile(r"""^check\(["'](\w+)["'], *\w+\)""", re.MULTILINE)
PLACEHOLDER = "raise NotImplementedError  # your code goes here"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook(lesson: Lesson, solved: bool) -> NotebookNode:
    """The lesson with or without its answers, and with no outputs."""
    cells: list[Any] = []
    private = _private(lesson)
    for cell in _authored_cells(lesson.file("solutions")):
        if "explains" in cell.metadata:
            continue
        if cell.cell_type == "code":
            cell.source = CHECK.sub(
                lambda call: f"# {MARKED_LATER}" if call[1] in private else call[0],
                _code(cell.source, solved),
            )
        else:
            cell.source = HINTS.sub(lambda marker: _hints(lesson, marker[1]), cell.source)
        cell.metadata = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
        cell.id = f"{lesson.number}-{len(cells):03}"
        cells.append(cell)
    result: NotebookNode = nbformat.v4.new_notebook(cells=cells, metadata=METADATA, nbformat_minor=5)
    return result


def explained(lesson: Lesson, name: str) -> tuple[str, str]:
    """The solved cell that defines `name`, and the Markdown that explains it."""
    cells = _authored_cells(lesson.file("solutions"))
    answers = (
        _code(c.source, solved=True)
        for c in cells
        if c.cell_type == "code" and "SOLUTION" in c.source.upper()
    )
    code = [source for source in answers if name in _defined(source)]
    return "\n\n".join(code), "\n\n".join(c.source for c in cells if c.metadata.get("explains") == name)


def _authored_cells(file: Path) -> list[Any]:
    text = read_text(file, max_megabytes=5)
    _check_markers(file, text)
    cells = jupytext.reads(text, fmt="py:percent").cells
    return list(map(nbformat.from_dict, migrated_cells(cells)))  # it may be an instructor's older lesson


def _check_markers(file: Path, text: str) -> None:
    """A marker that is misplaced or misspelt would leak an answer, so it stops the build."""
    inside = in_code = False
    for number, line in enumerate([*text.split("\n"), "# %%"], start=1):
        problem = None
        if re.match(r"# ?%%", line):
            in_code = not re.search(r"\[(markdown|md|raw)\]", line)
            problem = "the cell ends before END SOLUTION" if inside else None
        elif marker := BLOCK_MARKER.fullmatch(line):
            begins = marker[2].upper() == "BEGIN"
            problem = f"{marker[2]} SOLUTION is out of place" if begins == inside or not in_code else None
            inside = begins
        elif answer := LINE_ANSWER.fullmatch(line):
            problem = None if _defined(answer[0].strip()) else "a # SOLUTION assignment must fit on its line"
        elif STRAY_MARKER.search(line):
            problem = "expected # BEGIN SOLUTION, # END SOLUTION, or name = value  # SOLUTION"
        if problem:
            raise InputError(f"{file}, line {number}: {problem}.")


def _code(source: str, solved: bool) -> str:
    lines, inside = [], False
    for line in source.split("\n"):
        if marker := BLOCK_MARKER.fullmatch(line):
            inside = not inside
            if inside and not solved:
                lines.append(marker[1] + PLACEHOLDER)
        elif solved or not inside:
            answer = LINE_ANSWER.fullmatch(line)
            lines.append(answer[1] + (answer[2] if solved else "...") if answer else line)
    return "\n".join(lines)


def _defined(source: str) -> set[str]:
    try:
        body = ast.parse(source).body
    except SyntaxError:
        return set()
    targets = (target for node in body if isinstance(node, ast.Assign) for target in node.targets)
    return {getattr(node, "name", "") for node in body} | {getattr(target, "id", "") for target in targets}


def _private(lesson: Lesson) -> dict[str, Exercise]:
    """The exercises of which a handout knows nothing, so that it cannot check them."""
    secret = load_exercises(file) if (file := lesson.own("private")) else {}
    return {name: exercise for name, exercise in secret.items() if name not in lesson.pieces}


def _hints(lesson: Lesson, name: str) -> str:
    if name not in (known := lesson.pieces | _private(lesson)):
        raise InputError(f"{lesson.file('solutions')}: {unknown('exercise', name, known)}")
    return hints_html(known[name])
