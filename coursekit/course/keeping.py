"""Writing a passing answer down as Python source, with all that it uses as it is at this moment.

Functions and classes are copied as they were typed. Data is written by value, so no training runs again.
This is only a best attempt: the caller loads the source back and marks it before keeping it.
"""

import ast
import inspect
import linecache
import math
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from coursekit.grading.cells import Cell, Statement, statements
from coursekit.grading.guard import is_learners
from coursekit.grading.host import home_of

MAX_CHARACTERS = 5_000_000
HEADER = "# Kept because it passed.\n"
HELPERS = f"from {__name__} import rebuild as _rebuild, resolve_name as _find"

__all__ = ["HEADER", "Unwritable", "load", "rebuild", "resolve_name", "source_of"]


class Unwritable(Exception):
    pass


def source_of(
    name: str, answer: Any, home: Mapping[str, Any], history: Sequence[str], lent: Collection[str]
) -> str:
    """`history` is the cells that the kernel has run. The names in `lent` are left for the loader to give."""
    writer = _Writer(history, lent)
    writer.define(name, answer, home)
    return HEADER + "\n\n".join([*writer.futures(), HELPERS, *writer.parts]) + "\n"


def load(name: str, source: str, pieces: Mapping[str, Any]) -> ModuleType:
    module, file = ModuleType(f"your_{name}"), f"<your {name}>"
    sys.modules[module.__name__] = module  # dataclasses look their module up
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    vars(module).update(pieces)
    exec(compile(source, file, "exec"), vars(module))
    return module


def rebuild(make: Any, arguments: Any, state: Any = None, items: Any = None, pairs: Any = None) -> Any:
    """An object, from the parts that its `__reduce_ex__` gave. Kept answers call this, so it must stay."""
    thing = make(*arguments)
    if state is not None and hasattr(thing, "__setstate__"):
        thing.__setstate__(state)
    elif state is not None:
        for fields in state if isinstance(state, tuple) else [state]:  # a pair, if it has slots
            for field, value in (fields or {}).items():
                object.__setattr__(thing, field, value)
    for item in items or ():
        thing.append(item)
    for key, value in pairs or ():
        thing[key] = value
    return thing


class _Writer:
    def __init__(self, history: Sequence[str], lent: Collection[str]) -> None:
        self.history, self.seen, self.parts, self.size = history, set(lent), list[str](), 0

    def futures(self) -> list[str]:
        future = "from __future__ import annotations"
        return [future] * any(future in cell for cell in self.history)

    def define(self, name: str, value: Any, home: Mapping[str, Any]) -> None:
        if name in self.seen:
            return
        self.seen.add(name)
        latest = next(self._binders(name), None)
        if typed := _typed(value, name) or (latest if latest and _is_named_by(latest, value) else None):
            self._copy(typed, home_of(value) or home)
            return
        try:
            self.parts.append(f"{name} = {self._expression(value, home)}")
        except (Unwritable, RecursionError):
            if latest is None or self.size > MAX_CHARACTERS:
                raise Unwritable from None
            self._copy(latest, home)

    def _binders(self, name: str) -> Iterator[Statement]:
        for source in reversed(self.history):
            if name in source:
                yield from (
                    s for s in reversed(list(statements([Cell("", source)]))) if name in s.names.binds
                )

    def _copy(self, statement: Statement, home: Mapping[str, Any]) -> None:
        """What a function's body reads may come after it, since the two may name each other."""
        is_definition = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        reads = sorted(statement.names.reads & home.keys())
        for name in sorted(set(_read_at_once(statement.node)) & home.keys()) if is_definition else reads:
            self.define(name, home[name], home)
        self.parts.append(statement.source)
        for name in reads:
            self.define(name, home[name], home)

    def _expression(self, value: Any, home: Mapping[str, Any]) -> str:
        def listed(items: Iterable[Any]) -> str:
            return "".join(f"{self._expression(item, home)}, " for item in items)

        kind = type(value)
        self.size += 4 + (len(value) * 3 if kind in (str, bytes) else 4)
        if self.size > MAX_CHARACTERS:
            raise Unwritable
        if value is None or kind in (bool, int, str, bytes, float):
            return f"float('{value}')" if kind is float and not math.isfinite(value) else repr(value)
        if kind in (list, tuple):
            return f"[{listed(value)}]" if kind is list else f"({listed(value)})"
        if kind is dict:
            pairs = (f"{self._expression(k, home)}: {self._expression(v, home)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        return self._by_name(value, home) or f"_rebuild({listed(_reduced(value))})"

    def _by_name(self, value: Any, home: Mapping[str, Any]) -> str | None:
        if isinstance(value, ModuleType):
            return f"_find({value.__name__ + ':'!r})"
        if not isinstance(name := getattr(value, "__qualname__", None), str) or inspect.ismethod(value):
            return None
        module = sys.modules.get(getattr(value, "__module__", None) or "")
        if module and getattr(module, "__spec__", None) and getattr(module, name, None) is value:
            return f"_find('{module.__name__}:{name}')"
        if (home := home_of(value) or home).get(name) is value:
            self.define(name, value, home)
            return name
        return None


def _reduced(value: Any) -> list[Any]:
    try:
        make, arguments, *rest = value.__reduce_ex__(4)
    except Exception as error:  # a lambda, an open file and the like
        raise Unwritable from error
    return [make, arguments, *rest[:1], *(items and list(items) for items in rest[1:3])]


def _typed(value: Any, name: str) -> Statement | None:
    """The very `def` that made this function, whatever has been typed or has failed since."""
    function = inspect.unwrap(value) if callable(value) else None
    if not (inspect.isfunction(function) and function.__qualname__ == name):
        return None
    code = function.__code__
    lines = linecache.getlines(code.co_filename) if is_learners(code.co_filename) else []
    found = (s for s in statements([Cell("", "".join(lines))]) if s.line == code.co_firstlineno)
    return next((s for s in found if isinstance(s.node, ast.FunctionDef)), None)


def _is_named_by(statement: Statement, value: Any) -> bool:
    """Whether it is an import, a class or a decorated function, which are best written as they were."""
    match statement.node:
        case ast.Import() | ast.ImportFrom():
            return callable(value) or isinstance(value, ModuleType)
        case ast.ClassDef():
            return isinstance(value, type)
        case ast.FunctionDef(decorator_list=[_, *_]):
            return True
    return False


def _read_at_once(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.FunctionDef) and child in node.body):
            yield from _read_at_once(child)
