"""The error that bad input raises, and how it is shown."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import wraps
from types import FrameType, TracebackType
from typing import Any, ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

MAX_OPTIONS = 16
BEHIND_THE_SCENES = ("coursekit", "IPython", "contextlib", "tqdm", "typer", "click", "runpy")


class InputError(ValueError):
    """A file or an argument cannot be used. The message is complete and is meant for the user."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the user's own lines, and the message."""
        places = traceback.extract_tb(users_part(self.__traceback__))
        lines = [
            f"{place.name.strip('<>').replace('module', 'cell')}, line {place.lineno}: {place.line}"
            for place in places
        ]
        return [*lines[-3:], f"\x1b[1m{type(self).__name__}\x1b[0m: {self}"]


class Breakdown(InputError):
    """An outside program crashed, stalled or broke the protocol."""

    def __init__(self, message: str, stalled: bool = False) -> None:
        super().__init__(message)
        self.stalled = stalled


class InputWarning(UserWarning):
    """Part of a file could not be understood, and the rest is used. The message says what was assumed."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest names."""
    names = {option.casefold(): option for option in known}
    close = [names[match] for match in get_close_matches(str(name).casefold()[:100], names, n=3)]
    choices = ", ".join(list(names.values())[:20]) + ", …" * (len(names) > 20)
    advice = f"Did you mean {' or '.join(close)}?" if close else f"Choose from: {choices}."
    return InputError(f"There is no {kind} called {name!r:.80}. {advice}")


def one_of(options: Iterable[str]) -> str:
    """As in "a, b or c". Of a long list, only the first few are named."""
    *others, last = list(options) or ["nothing"]
    if len(others) >= MAX_OPTIONS:
        others, last = others[: MAX_OPTIONS - 1], f"one of {len(others) - MAX_OPTIONS + 2:,} more"
    return f"{', '.join(others)} or {last}" if others else last


def brief(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """For the front door: the traceback of an `InputError` leaves out the library's own workings."""

    @wraps(function)
    def wrapper(*arguments: Parameters.args, **named: Parameters.kwargs) -> Result:
        try:
            return function(*arguments, **named)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # the call itself was sound
                raise
            raise _miscalled(function, arguments, named) from None
        except InputError as error:
            raise error.with_traceback(users_part(error.__traceback__)) from None

    return wrapper


def _miscalled(
    function: Callable[..., Any], arguments: Sequence[Any], named: Mapping[str, Any]
) -> InputError:
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **named)
    except TypeError as error:
        problem = str(error)
    settings = [name for name, one in signature.parameters.items() if one.default is not one.empty]
    if strays := [name for name in named if repr(name) in problem and "unexpected" in problem]:
        return InputError(f"{unknown('setting', strays[0], settings)} The call is {_form(function)}.")
    return InputError(f"{function.__name__}: {problem}. The call is {_form(function)}.")


def _form(function: Callable[..., Any]) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = (one.replace(annotation=one.empty) for one in parameters)
    return f"{function.__name__}{inspect.Signature(list(bare))}"


def users_part(trace: TracebackType | None) -> TracebackType | None:
    kept = None
    for frame, line in reversed([place for place in traceback.walk_tb(trace) if _is_users(place[0])]):
        kept = TracebackType(kept, frame, -1, line)
    return kept


def _is_users(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] not in BEHIND_THE_SCENES
