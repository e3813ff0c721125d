"""What an answer may not call: the exercise's own stand-in, and the games' named agents."""

import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from coursekit import games
from coursekit.core.agent import PerGame
from coursekit.core.spec import GameSpec

THE_WHOLE_LIBRARY = object()  # among what is allowed

Suspect = tuple[str, FunctionType]  # with the name by which a learner knows it
Suspects = dict[CodeType, list[Suspect]]


class Forbidden:
    """`own_games` are the course's. Ours are noticed when they are imported, even by the answer."""

    def __init__(
        self, name: str, stand_in: Any, allowed: Sequence[Any], own_games: Sequence[GameSpec] = ()
    ) -> None:
        self.allows_all = any(item is THE_WHOLE_LIBRARY for item in allowed)
        self.allowed = {code for item in allowed for code in code_of(item)}
        self.suspects: Suspects = {}
        self.unseen_games, self.modules_seen = list(games.GAMES), 0
        self._add(_parts(name, stand_in))
        for spec in own_games:
            self._add(_agents_of(spec))

    def is_suspect(self, code: CodeType) -> bool:
        if len(sys.modules) != self.modules_seen:
            self._notice_imports()
        return code in self.suspects

    def named(self, frame: FrameType, callers: Iterable[FrameType]) -> str | None:
        """What this frame is running, if that is forbidden and was not reached through anything allowed."""
        codes = (caller.f_code for caller in callers)
        if self.allows_all or any(c in self.allowed or "<frozen importlib" in c.co_filename for c in codes):
            return None
        return next((name for name, f in self.suspects[frame.f_code] if _is_running(f, frame)), None)

    def _add(self, suspects: Iterable[Suspect]) -> None:
        for name, function in suspects:
            self.suspects.setdefault(function.__code__, []).append((name, function))

    def _notice_imports(self) -> None:
        self.modules_seen = len(sys.modules)
        for game in self.unseen_games[:]:
            if module := sys.modules.get(games.package_of(game)):
                if spec := vars(module).get("SPEC"):
                    self._add(_agents_of(spec))
                    self.unseen_games.remove(game)
                else:  # it is still being imported, so look again
                    self.modules_seen = 0


def code_of(thing: Any) -> set[CodeType]:
    return {function.__code__ for function in _functions(thing)}


def _functions(thing: Any) -> Iterator[FunctionType]:
    """Those that run when a function, a property, a class or an agent is used."""
    match thing:
        case PerGame(inner) | partial(func=inner) | property(fget=inner):
            yield from _functions(inner)
        case type():
            yield from filter(inspect.isfunction, vars(thing).values())
        case _ if callable(thing) and inspect.isfunction(function := inspect.unwrap(thing)):
            yield function
        case _ if inner := getattr(thing, "func", None):  # a cached property
            yield from _functions(inner)


def _parts(name: str, thing: Any) -> Iterator[Suspect]:
    """Its functions, and any of the same name that those merely wrap."""
    for function in _functions(thing):
        wrapped = (inner for inner in _closure(function).values() if inspect.isfunction(inner))
        yield from ((name, part) for part in (function, *(f for f in wrapped if f.__name__ == name)))


def _agents_of(spec: GameSpec) -> Iterator[Suspect]:
    """A general algorithm is open to all. It is the game's agent only with the game's settings inside it."""
    folder = Path(inspect.getfile(spec.game)).parent
    for table in [spec.agents] if isinstance(spec.agents, Mapping) else spec.agents:
        for name, function in (part for pair in table.items() for part in _parts(*pair)):
            if function.__closure__ or Path(function.__code__.co_filename).is_relative_to(folder):
                yield name, function


def _closure(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells}


def _is_running(function: FunctionType, frame: FrameType) -> bool:
    """One maker builds several agents from the same code, perhaps the learner's among them."""
    return all(frame.f_locals.get(name) is value for name, value in _closure(function).items())
