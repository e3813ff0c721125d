"""Running a notebook's statements as its kernel would, but with nobody watching."""

import __future__

import ast
import builtins
import inspect
import linecache
import re
import sys
import traceback
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from coursekit.grading.guard import is_learners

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
        self.turn, self.result, self.outputs = 0, None, dict[int, Any]()
        self.swallowed: list[BaseException] = []  # errors that the statement survived
        self.ipython = cache(partial(_start_ipython, self))
        vars(builtins).update(display=self._display, get_ipython=self.ipython, Out=self.outputs)
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        sys.meta_path.append(self)
        sys.setrecursionlimit(RECURSION_LIMIT)

    def begin_cell(self, file: str, first_line: int, text: str, turn: int) -> None:
        """Remember the last cell's output, and let tracebacks quote this one's lines."""
        if self.result is not None:
            self.outputs[self.turn] = self.result
            vars(builtins).update(dict.fromkeys(("_", f"_{self.turn}"), self.result))
        self.turn, self.result = turn, None
        lines = linecache.getlines(file)
        lines += ["\n"] * (first_line - 1 - len(lines))
        fresh = [line + "\n" for line in text.split("\n")]
        lines[first_line - 1 : first_line - 1 + len(fresh)] = fresh
        linecache.cache[file] = (0, None, lines, file)
        if "script" in file:
            self.namespace.setdefault("__file__", str(Path.cwd() / "script.py"))

    def run(self, file: str, line: int, source: str) -> None:
        self.swallowed.clear()
        if "IPython" in source:  # whose functions do less without a shell
            self.ipython()
        tree = ast.increment_lineno(ast.parse(source), line - 1)
        match tree.body:
            case [ast.Expr(value)]:
                code = compile(ast.Expression(value), file, "eval", self.flags)
            case _:
                code = compile(tree, file, "exec", self.flags)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        self.result = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            self.result = asyncio.run(self.result)
        self._seed_numpy(tree.body[0])
        if self.swallowed:
            raise self.swallowed[0]

    def find_spec(self, name: str, *_: Any) -> None:
        """Python asks here last, so the module is missing. A `try` around the import must not hide that."""
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = next((f for f in frames if not f.f_code.co_filename.startswith("<frozen")), None)
        if importer and is_learners(importer.f_code.co_filename) and name in importer.f_code.co_names:
            self.swallowed.append(ModuleNotFoundError(f"No module named {name!r}"))

    def _display(self, *things: Any, **options: Any) -> Any:
        from IPython.display import display

        self.ipython()
        return display(*things, **options)

    def _seed_numpy(self, statement: ast.stmt) -> None:
        """As soon as it is imported, so that training on its global generator marks the same each time."""
        if (
            not self.is_seeded
            and isinstance(statement, ast.Import | ast.ImportFrom)
            and "numpy" in sys.modules
        ):
            self.is_seeded = True
            sys.modules["numpy"].random.seed(0)


def _start_ipython(shell: Shell) -> Any:
    """Magics are IPython's own. It is slow to start, so it waits until one is used."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Unattended(InteractiveShell):
        def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
            if magic_name == "store" and "-r" in line.split():
                raise FileNotFoundError("what %store kept is on the learner's machine")
            if magic_name not in POINTLESS:
                return super().run_line_magic(magic_name, line, _stack_depth + 1)

        def system(self, command: str) -> None:
            if not INSTALLS.search(command):  # marking changes nobody's Python
                self.system_raw(command)  # type: ignore[no-untyped-call]

        def showtraceback(self, *arguments: Any, **options: Any) -> None:
            """%run would print an error and carry on, which would hide a missing package."""
            shell.swallowed += filter(None, [sys.exception()])

    config = Config(
        {"HistoryManager": {"enabled": False}, "DisplayFormatter": {"active_types": ["text/plain"]}}
    )
    return Unattended.instance(user_module=shell.module, user_ns=shell.namespace, config=config)
