"""The code in a saved notebook or script, as a list of top-level statements."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.files import read_json, read_text

MAX_MEGABYTES = 100  # a notebook may be mostly output
MAX_CODE_CHARACTERS = 1_000_000
MAX_MAGICS = 50  # in one cell. IPython reads the whole cell again for each

# These magics run the code that follows them as usual. Other magics are never part of an answer.
TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|^([ \t]*)%time[ \t]+", re.MULTILINE)
SETUP_CALL = re.compile(r"""^[^#\n]*\blesson\( *["']?(\d\d?)["']? *\)""", re.MULTILINE)
SCRIPT_BREAK = re.compile(r"# ?%%|# In\[|(?:async +)?def |class |@")


@dataclass(frozen=True)
class Cell:
    label: str
    source: str
    first_line: int = 1


@dataclass(frozen=True, eq=False)
class Statement:
    cell: Cell
    node: ast.stmt
    line: int
    source: str


def read_cells(path: Path) -> list[Cell]:
    """The code cells of a notebook, or the parts of a .py file."""
    if path.suffix.lower() == ".py":
        sources = [read_text(path, MAX_MEGABYTES)]
    else:
        sources = _code_sources(path, read_json(path, MAX_MEGABYTES))
    if sum(map(len, sources)) > MAX_CODE_CHARACTERS:
        raise InputError(f"{path}: it has more than {MAX_CODE_CHARACTERS:,} characters of code.")
    return script_cells(sources[0]) if path.suffix.lower() == ".py" else numbered(sources)


def lesson_named(cells: Sequence[Cell]) -> str | None:
    """The number in the setup cell's `coursekit.lesson("01")`."""
    calls = (SETUP_CALL.search(cell.source) for cell in cells)
    return next((call[1].zfill(2) for call in calls if call), None)


def mentions_definition(cell: Cell, name: str) -> bool:
    """Whether the text looks as if it defines `name`, even if Python cannot read it."""
    pattern = rf"^[ \t]*(?:(?:def|class)[ \t]+{name}\b|{name}[ \t]*=)"
    return re.search(pattern, cell.source, re.MULTILINE) is not None


def numbered(sources: Sequence[str]) -> list[Cell]:
    texts = (re.sub(r"\r\n?", "\n", source) for source in sources)
    return [Cell(f"code cell {number}", text) for number, text in enumerate(texts, start=1)]


def script_cells(source: str) -> list[Cell]:
    """One cell, unless the script is broken. Then it is cut up, so that the sound parts still count."""
    whole = Cell("script", source)
    if not syntax_error(whole):
        return [whole]
    lines = source.split("\n")
    starts = [i for i, line in enumerate(lines) if i and SCRIPT_BREAK.match(line) and lines[i - 1][:1] != "@"]
    return [Cell("script", "\n".join(lines[a:b]), a + 1) for a, b in pairwise([0, *starts, len(lines)])]


def statements(cells: Sequence[Cell]) -> Iterator[Statement]:
    """Every top-level statement, in order. A cell with a syntax error never runs, so it has none."""
    for cell in cells:
        try:
            source, body = _parse(cell.source)
        except SyntaxError:
            continue
        lines = source.split("\n")
        for i, node in enumerate(body):
            if timed := _exported_magic(node):
                yield from statements([Cell(cell.label, timed, cell.first_line + node.lineno - 1)])
                continue
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
            shares_a_line = node.col_offset or (i + 1 < len(body) and body[i + 1].lineno == node.end_lineno)
            text = ast.unparse(node) if shares_a_line else "\n".join(lines[first - 1 : node.end_lineno])
            yield Statement(cell, node, cell.first_line + first - 1, text)


def _exported_magic(node: ast.stmt) -> str:
    """The code inside a %%time cell, which a notebook exported as a script holds in a string."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant("time" | "capture"), _, ast.Constant(str(code))],
            )
        ):
            return code
    return ""


def syntax_error(cell: Cell) -> SyntaxError | None:
    try:
        _parse(cell.source)
    except SyntaxError as error:
        return error
    return None


def _parse(source: str) -> tuple[str, list[ast.stmt]]:
    """The cell as Python, with its magics rewritten as IPython would, and its statements."""
    try:
        return source, _body(source)
    except SyntaxError:
        code = TRANSPARENT_MAGIC.sub(lambda magic: magic[1] or "", source)
        blank_lines = code[: len(code) - len(code.lstrip())].count("\n")  # IPython drops these
        source = "\n" * blank_lines + _without_magics(code)
        return source, _body(source)


def _without_magics(code: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    class Transformer(TransformerManager):
        def do_token_transforms(self, lines: list[str]) -> list[str]:
            for _ in range(MAX_MAGICS + 1):
                changed, lines = self.do_one_token_transform(lines)  # type: ignore[no-untyped-call]
                if not changed:
                    return lines
            raise SyntaxError(f"the cell has more than {MAX_MAGICS} magics")

    with warnings.catch_warnings(action="ignore"):
        return Transformer().transform_cell(code)  # type: ignore[no-untyped-call]


def _body(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)  # finds more than parsing does
            return ast.parse(source).body
        except (RecursionError, MemoryError, ValueError) as error:
            raise SyntaxError(
                "the code is nested too deeply, or holds a character that Python refuses"
            ) from error


def _code_sources(path: Path, notebook: Any) -> list[str]:
    try:
        return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    except (KeyError, TypeError) as error:
        raise InputError(f"{path}: this is not a Jupyter notebook (format 4).") from error
