"""Finding the text that made a function or a class, among the cells that a kernel has run."""

import ast
import dis
import inspect
import linecache
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from types import CodeType

from coursekit.course import kept
from coursekit.grading.cells import Cell, statements
from coursekit.grading.names import parts_of

FUTURE = "from __future__ import annotations"


class Unwritable(Exception):
    pass


class Typed:
    def __init__(self, history: Sequence[str]) -> None:
        self.history = history

    def text(self, node: ast.AST) -> str:
        is_postponed = isinstance(node, ast.ClassDef) and any(FUTURE in cell for cell in self.history)
        return f"{FUTURE}\n" * is_postponed + ast.unparse(node)

    def function(self, code: CodeType) -> ast.AST:
        """The very `def` or `lambda`, whatever has been typed or has failed since."""
        word = "lambda" if code.co_name == "<lambda>" else code.co_name
        for node in self._nodes(word, "".join(linecache.getlines(code.co_filename))):
            if isinstance(node, ast.FunctionDef | ast.Lambda) and getattr(node, "name", "lambda") == word:
                with suppress(SyntaxError):  # it is another, with other variables from outside
                    made = kept.function(ast.unparse(bare := _bare(node)), code.co_freevars, {})
                    if _meaning(made.__code__) == _meaning(code):
                        return bare
        raise Unwritable

    def has_class(self, kind: type) -> bool:
        return any(self._classes(kind))

    def class_of(self, kind: type) -> ast.ClassDef:
        for node in self._classes(kind):
            return node
        raise Unwritable

    def decorated(self, name: str) -> ast.FunctionDef:
        for node in self._nodes(name):
            if isinstance(node, ast.FunctionDef) and node.name == name and node.decorator_list:
                return node
        raise Unwritable

    def _classes(self, kind: type) -> Iterator[ast.ClassDef]:
        methods = (method for method in vars(kind).values() if inspect.isfunction(method))
        files = ["".join(linecache.getlines(method.__code__.co_filename)) for method in methods]
        with suppress(OSError, TypeError):
            files += [inspect.getsource(kind)] * (kind.__module__ != "__main__")
        nodes = self._nodes(kind.__name__, *files)
        return (node for node in nodes if isinstance(node, ast.ClassDef) and node.name == kind.__name__)

    def _nodes(self, word: str, *likely: str) -> Iterator[ast.AST]:
        """The latest first."""
        for source in (source for source in (*likely, *reversed(self.history)) if word in source):
            for statement in reversed(list(statements([Cell("", source)]))):
                yield from ast.walk(statement.node)


def _bare(node: ast.FunctionDef | ast.Lambda) -> ast.AST:
    """Without the parts that run when it is defined."""
    node = deepcopy(node)
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    if isinstance(node, ast.FunctionDef):
        node.decorator_list, node.returns = [], None
    for part in ast.walk(node.args):
        if isinstance(part, ast.arg):
            part.annotation = None
    return node


def _meaning(code: CodeType) -> set[str]:
    """Its names, constants and operators, which are the same wherever and however it was compiled."""
    steps = (step for part in parts_of(code) for step in dis.get_instructions(part))
    operators = {step.argrepr for step in steps if step.opname in ("BINARY_OP", "COMPARE_OP")}
    names = {name for part in parts_of(code) for name in part.co_names + part.co_varnames}
    constants = (constant for part in parts_of(code) for constant in part.co_consts)
    simple = {repr(c) for c in constants if isinstance(c, int | float | str) and "\n" not in str(c)}
    return operators | names | {text for text in simple if "<locals>" not in text}
