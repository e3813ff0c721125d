"""Running a notebook's statements as its kernel would, but with nobody watching."""

import __future__

import ast
import builtins
import inspect
import linecache
import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

RECURSION_LIMIT = 3000  # as in a notebook
INSTALLS = re.compile(r"\b(pip\d?|conda|mamba|apt(-get)?|brew|uv)\b.*\b(install|uninstall|add|remove)\b")
POINTLESS = frozenset({"matplotlib", "pinfo", "pinfo2", "pip", "conda", "mamba", "uv", "debug", "pdb"})


class Shell:
    def __init__(self, **given: Any) -> None:
        self.module = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(self.module)
        self.namespace.update(given)
        self.is_seeded = "numpy" in sys.modules
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        vars(builtins).update(display=print, get_ipython=lambda: _ipython(self.module))
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        sys.setrecursionlimit(RECURSION_LIMIT)

    def quote(self, file: str, first_line: int, text: str) -> None:
        """Let tracebacks quote the learner's lines."""
        lines = linecache.getlines(file)
        lines += ["\n"] * (first_line - 1 - len(lines))
        fresh = [line + "\n" for line in text.split("\n")]
        lines[first_line - 1 : first_line - 1 + len(fresh)] = fresh
        linecache.cache[file] = (0, None, lines, file)
        if file == "<script>":
            self.namespace.setdefault("__file__", str(Path.cwd() / "script.py"))

    def run(self, file: str, line: int, source: str) -> None:
        tree = ast.increment_lineno(ast.parse(source), line - 1)
        match tree.body:
            case [ast.Expr(value)]:
                code = compile(ast.Expression(value), file, "eval", self.flags)
            case _:
                code = compile(tree, file, "exec", self.flags)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        result = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            result = asyncio.run(result)
        if result is not None:
            vars(builtins)["_"] = result
        self._seed_numpy(tree.body[0])

    def _seed_numpy(self, statement: ast.stmt) -> None:
        """As soon as it is imported, so that training on its global generator marks the same each time."""
        if (
            not self.is_seeded
            and isinstance(statement, ast.Import | ast.ImportFrom)
            and "numpy" in sys.modules
        ):
            self.is_seeded = True
            sys.modules["numpy"].random.seed(0)


@cache
def _ipython(module: ModuleType) -> Any:
    """Magics are IPython's own. It is slow to start, so it waits until one is used."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Unattended(InteractiveShell):
        def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
            if magic_name not in POINTLESS:
                return super().run_line_magic(magic_name, line, _stack_depth + 1)

        def system(self, command: str) -> None:
            if not INSTALLS.search(command):  # marking changes nobody's Python
                self.system_raw(command)  # type: ignore[no-untyped-call]

        def showtraceback(self, *arguments: Any, **options: Any) -> None:
            """%run would print an error and carry on, which would hide a missing package."""
            raise

    config = Config({"HistoryManager": {"enabled": False}})
    return Unattended.instance(user_module=module, user_ns=vars(module), config=config)
