"""Bringing code that was written for an earlier release up to date, by the moves in `moves.py`.

Only imports and dotted names change. The learner's own names stay bound, and the rest of the text stays as it
is, on its own lines, apart from any import that has to be added.
"""

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.files import read_text
from coursekit.core.manifest import bundled_root
from coursekit.grading.moves import ROOT, Moves, module_in, our_moves, prefixes
from coursekit.grading.shipped import file_fingerprint

MAX_SCRIPT_MEGABYTES = 5
UNREADABLE = (SyntaxError, ValueError, OSError, RecursionError, MemoryError)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, *COMPREHENSIONS)
TIMING = re.compile(r"^([ \t]*)(%(?:time|timeit|prun)(?: +-\w(?: *\d+)?)* +)", re.MULTILINE)
MAGIC = re.compile(r"^([ \t]*)((?:[\w, ]+= *)?[%!]{1,2}[a-zA-Z./].*|\?.*|[\w.]+\?+ *)$", re.MULTILINE)
OWN_IMPORT = re.compile(rf"\bimport +({ROOT}[\w.]*)(?![\w.]| +as\b)")
OURS = re.compile(rf"(?<![\w.'\"]){ROOT}(?:\.\w+)+")

Aliases = dict[str, str]  # the dotted name in the library that each of the code's own names stands for
Import = ast.Import | ast.ImportFrom


def migrated(source: str) -> str:
    return Migration([source])(source)


class Migration:
    """For the cells of one notebook, which share their imports."""

    def __init__(self, sources: Sequence[str], moves: Moves | None = None) -> None:
        whole = "\n".join(sources)
        self.words, self.aliases = set(re.findall(r"\w+", whole)), {ROOT: ROOT}
        self.moves = moves or (our_moves() if ROOT in self.words else Moves())
        self.is_needed = self.moves.may_concern(self.words)
        self.imported = {prefix for module in OWN_IMPORT.findall(whole) for prefix in prefixes(module)}
        self.bound: set[str] = set()
        for tree in filter(None, map(_parse, reversed(sources))) if self.is_needed else ():
            self.bound |= _bound_in(tree)
            self.aliases |= _imported_in(tree)  # cells can be run in any order

    def __call__(self, source: str) -> str:
        if not self.is_needed:
            return source
        with suppress(*UNREADABLE):
            if tree := _parse(source):
                rewritten = _Rewriter(self, source).whole(tree)
                return rewritten if rewritten == source or _parse(rewritten) else source
            return "\n".join(map(self._line, source.split("\n")))
        return source

    def _line(self, line: str) -> str:
        """Of a cell that Python cannot read, so that it works once it is mended."""
        code = line.lstrip()
        if not (self.aliases.keys() & set(re.findall(r"\w+", code)) and _parse(code)):
            return line
        return line.removesuffix(code) + self(code).replace("\n", "; ")


@dataclass(frozen=True, order=True)
class Edit:
    start: int  # in bytes, as Python counts columns
    end: int
    text: str


class _Rewriter:
    def __init__(self, migration: Migration, source: str) -> None:
        self.migration, self.moves, self.source = migration, migration.moves, source.encode()
        self.line_starts = [0, *accumulate(map(len, self.source.splitlines(keepends=True)))]
        self.wanted: set[str] = set()  # the modules that the new text names

    def whole(self, tree: ast.Module) -> str:
        edits, aliases, present = list[Edit](), self.migration.aliases, set(self.migration.imported)
        for statement in tree.body:
            aliases |= _imported_in(statement)
            edits += self._edits(statement, aliases)
            if missing := sorted(self.wanted - present):
                first = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", ())])
                start = self.line_starts[first - 1]
                edits.append(Edit(start, start, "".join(f"import {module}\n" for module in missing)))
                present.update(missing)
            for name in _assigned_in(statement) - {ROOT}:
                aliases.pop(name, None)
        return self._text(0, len(self.source), edits)

    def _span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        start, end = self.line_starts[node.lineno - 1], self.line_starts[node.end_lineno - 1]
        return start + node.col_offset, end + node.end_col_offset

    def _text(self, start: int, end: int, edits: Iterable[Edit] = ()) -> str:
        parts = []
        for edit in sorted(edits):
            parts += [self.source[start : edit.start].decode(), edit.text]
            start = edit.end
        return "".join(parts) + self.source[start:end].decode()

    def _edits(self, node: ast.AST, aliases: Aliases) -> Iterator[Edit]:
        if isinstance(node, SCOPES):
            hidden = _assigned_in(*ast.iter_child_nodes(node))
            aliases = {name: aliases[name] for name in aliases.keys() - hidden}
            for child in ast.iter_child_nodes(node):
                aliases |= _imported_in(child)
        match node:
            case ast.Import() | ast.ImportFrom():
                yield from self._import(node)
            case ast.Call() if text := self._call(node, aliases):
                yield Edit(*self._span(node), text)
            case ast.Attribute() if text := self._attribute(node, aliases):
                yield Edit(*self._span(node), text)
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from self._edits(child, aliases)

    def _dotted(self, node: ast.expr, aliases: Aliases) -> tuple[str, str]:
        """For a name such as `maps.puzzle`, its first word, and the whole of its name in the library."""
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        if not isinstance(root, ast.Name) or root.id not in aliases or root is node:
            return "", ""
        written = ast.unparse(node)
        if self.source[slice(*self._span(node))] != written.encode():  # as in some f-strings of Python 3.11
            return "", ""
        return root.id, aliases[root.id] + written.removeprefix(root.id)

    def _attribute(self, node: ast.Attribute, aliases: Aliases) -> str:
        root, old = self._dotted(node, aliases)
        if old in self.moves.calls:
            return f"({self._noted(self.moves.calls[old].as_lambda())})"
        parent, _, last = old.rpartition(".")
        if not old or (new := self.moves.member(parent, last)) in (old, f"{self.moves.today(parent)}.{last}"):
            return ""
        home = self.moves.today(aliases[root])
        is_within = root != ROOT and new.startswith(f"{home}.") and module_in(new) in prefixes(home)
        return root + new.removeprefix(home) if is_within else self._noted(new)

    def _call(self, node: ast.Call, aliases: Aliases) -> str:
        """Nothing if only a lambda can stand in, which keeps all the text between the brackets."""
        replacement = self.moves.calls.get(self._dotted(node.func, aliases)[1])
        values = [*node.args, *(keyword.value for keyword in node.keywords)]
        is_odd = any(isinstance(value, ast.Starred | ast.NamedExpr | ast.Yield) for value in values)
        if not replacement or is_odd or not all(keyword.arg for keyword in node.keywords):
            return ""
        if "#" in self._text(*self._span(node), (Edit(*self._span(value), "") for value in values)):
            return ""
        texts = [self._text(*self._span(value), self._edits(value, aliases)) for value in values]
        named = {str(k.arg): text for k, text in zip(node.keywords, texts[len(node.args) :], strict=True)}
        if not (text := replacement.called_with(texts[: len(node.args)], named)):
            return ""
        self._noted(replacement.template)
        lost_lines = (node.end_lineno or 0) - node.lineno - text.count("\n")
        text = text if re.fullmatch(r"[\w.]+\(.*\)", text, re.DOTALL) else f"({text})"
        return text[:-1].removesuffix(", ") + "\n" * lost_lines + ")"

    def _noted(self, text: str) -> str:
        self.wanted.update(map(module_in, OURS.findall(text)))
        return text

    def _import(self, node: Import) -> Iterator[Edit]:
        module = getattr(node, "module", None)
        if isinstance(node, ast.ImportFrom) and (node.level or (module or "").partition(".")[0] != ROOT):
            return
        old = [(f"from {module} import" if module else "import", ast.unparse(name)) for name in node.names]
        new = [piece for name in node.names for piece in self._pieces(module, name)]
        if new == old:
            return
        lines = [
            f"{head} {', '.join(name for _, name in names)}" if head else "; ".join(n for _, n in names)
            for head, names in groupby(new, lambda piece: piece[0])
        ]
        start, end = self._span(node)
        comments = re.findall(r"#.*", self._text(start, end))
        text, lost_lines = "; ".join(lines), (node.end_lineno or 0) - node.lineno
        if not self.source[end:].lstrip(b" \t").startswith(b";"):
            text += "".join(f"\n{line}" for line in [*comments, *[""] * lost_lines][:lost_lines])
        yield Edit(start, end, text)

    def _pieces(self, module: str | None, name: ast.alias) -> Iterator[tuple[str, str]]:
        """What binds the same name today: the head of an import, and one name for it."""
        old = f"{module}.{name.name}" if module else name.name
        new = self.moves.member(module, name.name) if module else self.moves.today(old)
        bound = name.asname or name.name
        if module and name.name == "*":
            yield f"from {self.moves.today(module)} import", "*"
            for word in sorted(self.migration.words - self.migration.bound):
                if self._left(module, word):
                    yield from (("", f"{a} {b}".strip()) for a, b in self._pieces(module, ast.alias(word)))
        elif old in self.moves.calls:
            yield "", f"{bound} = {self._noted(self.moves.calls[old].as_lambda())}"
        elif not module and (new == old or not name.asname):
            yield "import", ast.unparse(name) if new == old else module_in(new)
        else:
            parent, _, last = new.rpartition(".")
            yield f"from {parent} import", last if bound == last and not name.asname else f"{last} as {bound}"

    def _left(self, module: str, word: str) -> bool:
        old = f"{module}.{word}"
        return (
            old in self.moves.calls or self.moves.member(module, word) != f"{self.moves.today(module)}.{word}"
        )


def _parse(source: str) -> ast.Module | None:
    """If need be, with each magic hidden behind code of the same length."""
    untimed = TIMING.sub(lambda magic: magic[1] + "0;".ljust(len(magic[2])), source)
    for text in source, MAGIC.sub(lambda magic: magic[1] + "0".ljust(len(magic[2])), untimed):
        with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    return None


def _in_scope(*nodes: ast.AST) -> Iterator[ast.AST]:
    """These nodes and those below, without going into classes, functions and comprehensions."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, (*SCOPES, ast.ClassDef)):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _imported_in(root: ast.AST) -> Mapping[str, str]:
    found: Aliases = {}
    for node in _in_scope(root):
        if isinstance(node, ast.ImportFrom) and not node.level:
            found |= {name.asname or name.name: f"{node.module}.{name.name}" for name in node.names}
        elif isinstance(node, ast.Import):
            found |= {name.asname: name.name for name in node.names if name.asname}
    return found


def _assigned_in(*nodes: ast.AST) -> set[str]:
    """The names that are bound by anything but an import."""
    names = set()
    for node in _in_scope(*nodes):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
    return names


def _bound_in(tree: ast.Module) -> set[str]:
    return _assigned_in(tree) | set(_imported_in(tree))


def run_file(file: Path) -> dict[str, Any]:
    """The globals of an instructor's file, which may have been written for an earlier release."""
    module = ModuleType("<run_path>")
    sys.modules[module.__name__] = module  # dataclasses look their module up
    module.__file__ = str(file)
    try:
        source = read_text(file, MAX_SCRIPT_MEGABYTES)
        exec(compile(source if _is_ours(file) else migrated(source), file, "exec"), vars(module))
    except (ImportError, AttributeError, TypeError) as error:
        lines = [
            line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == str(file)
        ]
        raise InputError(
            f"{file}, line {lines[-1]}: {error}. If this file was written for an earlier coursekit, "
            "see the changelog. If it is a copy of one of ours, delete it to use today's."
        ) from error
    finally:
        sys.modules.pop(module.__name__, None)
    return vars(module)


def _is_ours(file: Path) -> bool:
    """Today's exercises need no migration, which would take longer than running them."""
    with suppress(OSError):
        return file_fingerprint(file) == file_fingerprint(bundled_root() / "exercises" / file.name)
    return False


def migrate_scripts(folder: Path) -> None:
    """Rewrite the modules in a throwaway copy of someone's files. A link leads out, so it is left alone."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != ROOT]
        for file in (Path(parent, name) for name in names if name.endswith(".py")):
            with suppress(OSError, InputError):
                source = "" if file.is_symlink() else read_text(file, MAX_SCRIPT_MEGABYTES)
                if (text := migrated(source)) != source:
                    file.write_text(text, encoding="utf-8")
