"""An agent that is an outside program, and the protocol that serves for every game."""

import dataclasses
import json
import math
import os
import shlex
from collections.abc import Callable, Mapping, Sequence, Set
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from coursekit.core.agent import Agent, PerGame
from coursekit.core.arguments import finite_number
from coursekit.core.budget import Budget
from coursekit.core.errors import Breakdown, InputError, unknown
from coursekit.core.game import Action, Player

if TYPE_CHECKING:
    from coursekit.core.conversation import Conversation

JSON_LINES, VERSION, READY = "json", 1, "ready"
MAX_NESTING = 20  # brackets in an answer


class Briefing(NamedTuple):
    """All that a program is told before the game."""

    game: str
    player: Player
    seed: int  # for its own luck. The game's seed cannot be worked out from it
    budget: Budget


Protocol = Callable[["Conversation", Briefing], Agent]


class Program(PerGame):
    """An agent in any language, which reads observations and writes actions. Each game starts it afresh.

    Args:
        command: A list of words, or one string that is split into words. No shell is involved.
        protocol: `"json"`, or another that the game knows.
        seconds: It forfeits if an answer takes this long, beyond the budget's time.
        folder: Where it runs. The default is the current folder.
    """

    __eq__, __hash__, __setattr__ = object.__eq__, object.__hash__, object.__setattr__  # it is no value

    def __init__(
        self,
        command: str | Path | Sequence[str | Path],
        protocol: str = JSON_LINES,
        seconds: float = 10,
        folder: str | Path | None = None,
    ) -> None:
        self.command, self.protocol = _words(command), protocol
        self.seconds = finite_number("seconds", seconds, 0.001)
        self.folder = None if folder is None else Path(folder)

    @property
    def name(self) -> str:
        return " ".join(" ".join(Path(word).name for word in self.command).split())[:40]

    def __repr__(self) -> str:
        return f"<program {shlex.join(self.command)}>"

    def make(self, rng: Random, budget: Budget) -> Agent:
        raise InputError("A Program can play in matches and tournaments, but here a Python agent is needed.")

    def start(self, spec: Any, player: Player, rng: Random, budget: Budget) -> "Running":
        """Its agent for one game of this `GameSpec`. The caller closes it."""
        from coursekit.core.conversation import Conversation  # most games never need psutil

        known = {JSON_LINES: json_lines, **spec.protocols}
        if self.protocol not in known:
            raise unknown(f"{spec.name} protocol", self.protocol, known)
        allowed = _finite(budget.milliseconds) or 0
        try:
            conversation = Conversation(self.command, self.folder, self.seconds + allowed / 1000)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot start {shlex.join(self.command):.200}: {error}.") from None
        return Running(
            conversation, known[self.protocol], Briefing(spec.name, player, rng.getrandbits(31), budget)
        )


class Running:
    """A program's agent for one game. It starts before the clock does, but fails only at its first move."""

    def __init__(self, conversation: "Conversation", protocol: Protocol, briefing: Briefing) -> None:
        self.conversation = conversation
        self.failure: Breakdown | None = None
        try:
            self.agent = protocol(conversation, briefing)
        except BaseException as error:
            conversation.close()
            if not isinstance(error, Breakdown):
                raise
            self.failure = error
        self._cpu_to_start = conversation.cpu_seconds()

    def __call__(self, seen: Any) -> Action:
        if self.failure:
            raise self.failure
        return self.agent(seen)

    def cpu_seconds(self) -> float:
        return self.conversation.cpu_seconds() - self._cpu_to_start

    def close(self) -> None:
        self.conversation.close()


def json_lines(conversation: "Conversation", briefing: Briefing) -> Agent:
    """A line that begins the game, and then one observation a line. See docs/programs.md."""
    budget = briefing.budget
    start = {"protocol": VERSION, "game": briefing.game, "player": briefing.player, "seed": briefing.seed}
    start |= {"milliseconds": _finite(budget.milliseconds), "work": _finite(budget.work)}
    if (answer := conversation.ask(json.dumps(start))).strip('"').lower() != READY:
        raise conversation.breakdown(f"must answer the first line with {READY!r}, but wrote {answer!r:.60}")
    known_map = None

    def agent(seen: Any) -> Action:
        nonlocal known_map
        message = seen.as_json() if hasattr(seen, "as_json") else _plain(seen)
        if isinstance(message, dict) and "map" in message:  # it is large, and seldom changes
            message = dict(message)
            if (shown := message.pop("map")) != known_map:
                message["map"] = known_map = shown
        return _action(conversation.ask(json.dumps(message, default=_plain)))

    return agent


def _action(answer: str) -> Action:
    """What is not JSON is taken as text, so that a word needs no quotes."""
    try:
        return _tuples(json.loads(answer)) if answer.count("[") + answer.count("{") <= MAX_NESTING else answer
    except ValueError:
        return answer


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _plain(value: Any) -> Any:
    """The value in JSON's types. Whatever has named fields becomes an object."""
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif dataclasses.is_dataclass(value):
        value = {part.name: getattr(value, part.name) for part in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: _plain(part) for key, part in value.items()}
        value = list(value.items())
    if isinstance(value, Set):
        return _members(frozenset(value))
    if isinstance(value, Sequence):
        return [_plain(part) for part in value]
    raise TypeError(f"A {type(value).__name__} cannot go to a program. Give the observation an `as_json`.")


@lru_cache(maxsize=4)  # a large set is usually the map, which comes again at every tick
def _members(values: frozenset[Any]) -> list[Any]:
    return [_plain(part) for part in sorted(values, key=repr)]  # a set's own order differs from run to run


def _finite(limit: float) -> float | None:
    return limit if math.isfinite(limit) else None


def _words(command: Any) -> list[str]:
    if isinstance(command, str):
        try:  # on Windows a backslash is part of a path
            command = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"Cannot split the command {command!r:.80} into words: {error}.") from None
    words = [command.absolute()] if isinstance(command, Path) else command
    if not (words and isinstance(words, list | tuple) and all(isinstance(w, str | Path) for w in words)):
        raise InputError(f'Give a command as in "./bot --fast" or ["node", "bot.js"], not {command!r:.60}.')
    return [str(word) for word in words]
