"""The code in a saved notebook or script, as a list of top-level statements."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.files import read_json, read_text
from coursekit.grading.names import Names, names_in

MAX_MEGABYTES = 100  # a notebook may be mostly output
MAX_CODE_CHARACTERS = 1_000_000
MAX_MAGICS = 50  # in one cell. IPython reads the whole cell again for each

# These magics only run the code that follows them, so that code is taken a statement at a time.
TRANSPARENT_MAGIC = re.compile(
    r"\A\s*%%(?:(?:time|prun)\b.*|capture(?: +--\S+)* *$)|^([ \t]*)%time[ \t]+", re.MULTILINE
)
AUTOMAGIC = re.compile(r"\A\s*(?=(?:run|cd|time|env) +[^\n]+\s*\Z)")  # alone in a cell, these need no %
# Of a check's output.
HEADLINE = re.compile(r".*\((\w+)\): (\d{1,6}(?:\.\d+)?) / (\d{1,6}(?:\.\d+)?)$", re.MULTILINE)
# As jupytext writes them. Shell commands stay comments, since they may really be comments.
COMMENTED_MAGIC = re.compile(r"^([ \t]*)# (?=(?:\w+ *= *)?%(?:run|time|timeit|prun|cd|env) )", re.MULTILINE)
CHECK_CALL = re.compile(r"""^[^#\n]*\bcheck\(\s*["'](\w+)["'],\s*(\w*)""", re.MULTILINE)
SETUP_CALL = re.compile(r"""^[^#\n]*\blesson\( *["']?(\d\d?)["']? *\)""", re.MULTILINE)
OLD_COPY = re.compile(r"\.old\d*$")  # ends the stem of a file that `start` has kept beside its update
SCRIPT_BREAK = re.compile(r"# ?%%|# In\[|(?:async +)?def |class |@")


@dataclass(frozen=True)
class Cell:
    label: str
    source: str
    first_line: int = 1
    turn: int | None = None  # when the kernel last ran it
    shown: tuple[tuple[str, float], ...] = ()  # the marks in its saved output, as shares of the points


@dataclass(frozen=True, eq=False)
class Statement:
    cell: Cell
    node: ast.stmt
    line: int
    source: str

    @cached_property
    def names(self) -> Names:
        return names_in(self.node)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)

    @property
    def is_placeholder(self) -> bool:
        match self.node:
            case ast.Assign(value=ast.Constant(value)):
                return value is ...
            case ast.FunctionDef(body=[*_, ast.FunctionDef() as inner, ast.Return()]):  # a maker of agents
                return _is_blank(inner)
        return _is_blank(self.node)


def _is_blank(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=[*_, ast.Raise() as last]) if "NotImplementedError" in ast.dump(last):
            return not any(isinstance(part, ast.Return | ast.Yield) for part in ast.walk(node))
    return False


def read_cells(path: Path) -> list[Cell]:
    """The code cells of a notebook, or the parts of a .py file."""
    if path.suffix.lower() == ".py":
        cells = [Cell("script", read_text(path, MAX_MEGABYTES))]
    else:
        cells = _code_cells(path, read_json(path, MAX_MEGABYTES))
    if sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
        raise InputError(f"{path}: it has more than {MAX_CODE_CHARACTERS:,} characters of code.")
    return script_cells(cells[0].source) if path.suffix.lower() == ".py" else cells


def lesson_named(cells: Sequence[Cell]) -> str | None:
    """The number in the setup cell's `coursekit.lesson("01")`."""
    calls = (SETUP_CALL.search(cell.source) for cell in cells)
    return next((call[1].zfill(2) for call in calls if call), None)


def mentions_definition(cell: Cell, name: str) -> bool:
    """Whether the text looks as if it defines `name`, even if Python cannot read it."""
    pattern = rf"^[ \t]*(?:(?:def|class)[ \t]+{name}\b|{name}[ \t]*=)"
    return re.search(pattern, cell.source, re.MULTILINE) is not None


def defined(cells: Sequence[Cell]) -> set[str]:
    """The names that the code can be seen to bind."""
    return {name for statement in statements(cells) for name in statement.names.binds}


def started(cells: Sequence[Cell]) -> set[str]:
    """Those that are bound to something other than a placeholder."""
    return {name for s in statements(cells) if not s.is_placeholder for name in s.names.binds}


def checked(cells: Sequence[Cell]) -> set[str]:
    """The exercises for which `check` is given something other than the answer's own name."""
    return {name for cell in cells for name, given in CHECK_CALL.findall(cell.source) if given != name}


def numbered(sources: Sequence[str]) -> list[Cell]:
    texts = (re.sub(r"\r\n?", "\n", source) for source in sources)
    return [Cell(f"code cell {number}", text) for number, text in enumerate(texts, start=1)]


def script_cells(source: str) -> list[Cell]:
    """One cell, unless the script is broken. Then it is cut up, so that the sound parts still count."""
    if re.search(r"^# (%%|jupyter:)", source, re.MULTILINE):
        source = COMMENTED_MAGIC.sub(r"\1", source)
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
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from _single_imports(cell, node)
                continue
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
            shares_a_line = node.col_offset or (i + 1 < len(body) and body[i + 1].lineno == node.end_lineno)
            text = ast.unparse(node) if shares_a_line else "\n".join(lines[first - 1 : node.end_lineno])
            yield Statement(cell, node, cell.first_line + first - 1, text)


def _single_imports(cell: Cell, node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    """One for each name, so that a package which is missing here does not take the others with it."""
    for alias in node.names:
        single = copy(node)
        single.names = [alias]
        yield Statement(cell, single, cell.first_line + node.lineno - 1, ast.unparse(single))


def _exported_magic(node: ast.stmt) -> str:
    """The code inside a %%time cell, which a notebook exported as a script holds in a string."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant("time" | "capture"), ast.Constant(""), ast.Constant(str(code))],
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
        source = as_python(source)
        return source, _body(source)


def as_python(source: str) -> str:
    code = TRANSPARENT_MAGIC.sub(lambda magic: magic[1] or "", AUTOMAGIC.sub("%", source))
    blank_lines = code[: len(code) - len(code.lstrip())].count("\n")  # IPython drops these
    return "\n" * blank_lines + _without_magics(code)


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


def _code_cells(path: Path, notebook: Any) -> list[Cell]:
    try:
        saved = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        cells = numbered(["".join(cell["source"]) for cell in saved])
    except (KeyError, TypeError) as error:
        raise InputError(f"{path}: this is not a Jupyter notebook (format 4).") from error
    return [
        replace(cell, turn=_turn(s), shown=tuple(_shown(s))) for cell, s in zip(cells, saved, strict=True)
    ]


def _turn(saved: dict[str, Any]) -> int | None:
    return turn if isinstance(turn := saved.get("execution_count"), int) else None


def _shown(saved: dict[str, Any]) -> Iterator[tuple[str, float]]:
    for output in outputs if isinstance(outputs := saved.get("outputs"), list) else ():
        match output:
            case {"data": {"text/plain": [str(text), *_] | str(text), "text/html": _}}:
                if (headline := HEADLINE.match(text[:300])) and 0 < float(headline[3]) >= float(headline[2]):
                    yield headline[1], float(headline[2]) / float(headline[3])
