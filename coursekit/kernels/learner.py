"""Compiling a learner's own function, so that it can run inside a compiled search."""

import builtins
import dis
import linecache
import re
from collections.abc import Callable
from functools import update_wrapper
from types import CellType, CodeType, FunctionType
from typing import Any

import numba

from coursekit.core.errors import InputError

# What numba says, and what it means.
ADVICE = {
    r"Untyped global name '(\w+)'": (
        "`{}` is not a number, an array or a function that can be compiled. "
        "Move it inside the function, or make it a tuple."
    ),
    r"name '(\w+)' is not defined": "`{}` is not defined.",
    r"(?:Unknown attribute|^) ?'(\w+)'": (
        "compiled code does not have `.{}` there. It has only the plain fields."
    ),
    r"yield in a closure|[Gg]enerator": (
        "a generator expression cannot be compiled. Write a `for` loop, or put it in square brackets."
    ),
    r"Cannot unify|Can't unify|conversion from": (
        "a variable, or the result, is not always the same kind of thing. "
        "Make sure that every path gives a number."
    ),
    r"No implementation of function \w+\(<[\w -]+ '?([\w.]+)": (
        "`{}` cannot be used on those values in compiled code."
    ),
}
OTHERWISE = "this cannot be compiled. Keep to numbers, loops, `if`, `min`, `max`, `abs` and `math`."


class Compiled:
    """Still callable as the plain function. It is compiled when a search first says what it will pass."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(function, FunctionType):
            raise InputError(f"Only a function written with `def` can be compiled, not {function!r:.60}.")
        self.function, self._versions = function, dict[Any, Any]()
        update_wrapper(self, function, updated=())

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def for_records(self, *dtypes: Any) -> Any:
        """A version that takes records of these types and gives a float."""
        if dtypes not in self._versions:
            if self.function.__code__.co_argcount != len(dtypes):
                raise InputError(f"`{self.function.__name__}` must take {len(dtypes)} arguments.")
            signature = numba.float64(*map(numba.from_dtype, dtypes))
            try:
                self._versions[dtypes] = numba.cfunc(signature, boundscheck=True, error_model="numpy")(
                    _with_helpers(self.function, {})
                )
            except Exception as error:  # numba raises many kinds
                raise InputError(_explain(self.function, str(error))) from None
        return self._versions[dtypes]


def _with_helpers(function: FunctionType, helpers: dict[FunctionType, Any]) -> FunctionType:
    """A copy of the function in which each plain function that it names is a compiled one."""

    def ready(value: Any) -> Any:
        value = value.function if isinstance(value, Compiled) else value
        if not isinstance(value, FunctionType) or value.__module__.startswith("numpy"):
            return value
        if value not in helpers:
            helpers[value] = value  # so that recursion ends, in an error that numba can explain
            helpers[value] = numba.njit(boundscheck=True, error_model="numpy")(_with_helpers(value, helpers))
        return helpers[value]

    names = {
        name: ready(function.__globals__[name])
        for name in _names(function.__code__) & function.__globals__.keys()
    }
    cells = tuple(CellType(ready(cell.cell_contents)) for cell in function.__closure__ or ())
    scope = {"__builtins__": builtins, "__name__": function.__module__, **names}
    return FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(
        *(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    )


def _explain(function: FunctionType, message: str) -> str:
    matches = ((re.search(pattern, message), advice) for pattern, advice in ADVICE.items())
    why = next((advice.format(*found.groups()) for found, advice in matches if found), OTHERWISE)
    file, line = function.__code__.co_filename, function.__code__.co_firstlineno
    if place := re.search(r'File "(.+?)", line (\d+):', message):
        file, line = place[1] if linecache.getline(place[1], 1) else file, int(place[2])
    elif field := re.fullmatch(r"'(\w+)'", message):  # numba gives no place for a record's missing field
        uses = (i for i in dis.get_instructions(function) if i.argval == field[1])
        line = next((use.positions.lineno or line for use in uses if use.positions), line)
    source = linecache.getline(file, line).strip()
    advice = f"`{function.__name__}` cannot be compiled. At line {line}: {why}"
    return f"{advice}\n    {source}" if source else advice
