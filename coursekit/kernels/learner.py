"""Compiling a learner's own function, so that it can run inside a compiled search.

The plain function has the last word. The compiled one is a quick way to the same result, and raises an
exception wherever it is in doubt.
"""

import builtins
import linecache
import math
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from functools import update_wrapper
from inspect import signature
from numbers import Real
from pathlib import Path
from types import CellType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from coursekit.core.errors import InputError
from coursekit.kernels.doubts import DoubtingCompiler, unchecked

# What numba says, and what it means.
ADVICE = {
    r"Untyped global name '(\w+)'": (
        "`{}` is not a number, an array or a function that can be compiled. "
        "Move it inside the function, or make it a tuple."
    ),
    r"name '(\w+)' is not defined": "`{}` is not defined.",
    r"Unknown attribute '(\w+)'": "compiled code does not have `.{}` there. It has only the plain fields.",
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
NUMBAS_PLACE = re.compile(r'File "(.+?)", line (\d+):|Raised from (.+?) \((\d+)')
LIBRARIES = sys.stdlib_module_names | {"numpy"}  # numba has its own versions of their functions, or none
COPIED_BYTES = 10**6  # numba copies an array of up to this size, and reads a larger one in place

Place = tuple[str, int]  # a file and a line


class Compiled:
    """Still callable as the plain function. It is compiled when a search first says what it will pass."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(function, FunctionType):
            raise InputError(f"Only a function written with `def` can be compiled, not {function!r:.60}.")
        self.function = function
        update_wrapper(self, function, updated=())

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def value(self, *arguments: Any) -> float:
        """The plain function's number, or an InputError that names the learner's line."""
        try:
            result = self.function(*arguments)
            if isinstance(result, Real | np.bool_) and not math.isnan(result):
                return float(result)
        except Exception as error:
            stack = (
                (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
            )
            place = self._first_own(list(stack)[::-1])
            raise self._error("failed", place, f"{type(error).__name__}: {error}") from None
        why = f"it gave {result!r:.40}, but a search needs a number."
        raise self._error("failed", _last_line(self.function, arguments), why)

    def snapshot(self) -> list[Any]:
        """All that compiling would freeze: the code, and every value that it names."""
        return [_frozen(value) for function in _family(self.function) for value in _ingredients(function)]

    def compiled(self, *argument_types: Any) -> Any:
        """A version for these types, or None after a warning if it could not be relied on."""
        try:
            signature(self.function).bind(*argument_types)
        except TypeError:
            raise InputError(
                f"`{self.function.__name__}` must take {len(argument_types)} arguments."
            ) from None
        helpers: dict[FunctionType, Any] = {}
        try:
            version = _compiled(self.function, helpers)
            version.get_call_template(argument_types, {})
        except Exception as error:  # numba raises many kinds
            raise self._explained(str(error)) from None
        for place, what in unchecked(list(helpers.values())):
            self.warn(f"it has {what}", (place.filename, place.line))
            return None
        return version

    def warn(self, why: str, place: Place | None = None) -> None:
        message = f"`{self.function.__name__}` runs as plain Python, which is slower, because {why}."
        warnings.warn_explicit(message, RuntimeWarning, *(place or self._first_own([])))

    def _explained(self, message: str) -> InputError:
        matches = ((re.search(pattern, message), advice) for pattern, advice in ADVICE.items())
        why = next((advice.format(*found.groups()) for found, advice in matches if found), OTHERWISE)
        places = [(a or c, int(b or d)) for a, b, c, d in NUMBAS_PLACE.findall(message)]
        return self._error("cannot be compiled", self._first_own(places), why)

    def _first_own(self, places: list[Place]) -> Place:
        """The first of these that is in the learner's code, or else the `def`. numba shortens paths."""
        codes = [function.__code__ for function in _family(self.function)]
        files = {Path(code.co_filename).name: code.co_filename for code in codes}
        own = ((files[Path(file).name], line) for file, line in places if Path(file).name in files)
        return next(own, (codes[0].co_filename, codes[0].co_firstlineno))

    def _error(self, news: str, place: Place, why: str) -> InputError:
        message = f"`{self.function.__name__}` {news}. At line {place[1]}: {why}"
        return InputError(f"{message}\n    {linecache.getline(*place).strip()}".strip())


def _own(value: Any) -> FunctionType | None:
    """The learner's plain function, if the value is one."""
    value = value.function if isinstance(value, Compiled) else value
    if isinstance(value, FunctionType) and str(value.__module__).partition(".")[0] not in LIBRARIES:
        return value
    return None


def _compiled(function: FunctionType, helpers: dict[FunctionType, Any]) -> Any:
    """It is made from a copy of the function, in which each helper that it names is a compiled one."""

    def ready(value: Any) -> Any:
        return _compiled(helper, helpers) if (helper := _own(value)) else value

    if function not in helpers:
        helpers[function] = function  # so that recursion ends, in an error that numba can explain
        names = {name: ready(value) for name, value in _globals(function).items()}
        cells = tuple(CellType(ready(cell.cell_contents)) for cell in function.__closure__ or ())
        scope = {"__builtins__": builtins, "__name__": function.__module__, **names}
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
        helpers[function] = numba.njit(copy, boundscheck=True, pipeline_class=DoubtingCompiler)
    return helpers[function]


def _family(function: FunctionType) -> list[FunctionType]:
    """The function, and every helper that it calls, however indirectly."""
    family = [function]
    for member in family:  # grows as it is read
        family += [helper for helper in map(_own, _ingredients(member)) if helper and helper not in family]
    return family


def _ingredients(function: FunctionType) -> Iterator[Any]:
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    for value in (function.__code__, function.__defaults__, *_globals(function).values(), *cells):
        yield value
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in LIBRARIES:
            yield from map(vars(value).get, _names(function.__code__))


def _frozen(value: Any) -> Any:
    if isinstance(value, tuple):
        return type(value), [_frozen(item) for item in value]
    if isinstance(value, np.ndarray) and value.nbytes <= COPIED_BYTES:
        return value.dtype, value.shape, value.tobytes()
    return repr(value) if isinstance(value, int | float | str | np.generic) else (id(value), value)


def _globals(function: FunctionType) -> dict[str, Any]:
    return {
        name: function.__globals__[name] for name in _names(function.__code__) if name in function.__globals__
    }


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for nested in inner for name in _names(nested))]


def _last_line(function: FunctionType, arguments: tuple[Any, ...]) -> Place:
    """Where the function returns, which is found by running it again."""
    lines = [function.__code__.co_firstlineno]

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame.f_code is function.__code__:
            lines.append(frame.f_lineno)

    usual = sys.getprofile()
    sys.setprofile(note)
    try:
        function(*arguments)
    finally:
        sys.setprofile(usual)
    return function.__code__.co_filename, lines[-1]
