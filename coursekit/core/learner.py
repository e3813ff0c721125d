"""What every learner offers: a round of training, a stored form, and an agent.

`coursekit.train` does the rest. It makes or resumes a learner, calls `prepare`, then `round` until the total
is reached, and then `finish`. It draws the curve and saves as it goes.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from statistics import fmean
from typing import Any, ClassVar, NamedTuple, Self

from coursekit.core.agent import Agent, PerGame
from coursekit.core.errors import InputError
from coursekit.core.files import as_path, read_json, save_versioned, versioned_fields
from coursekit.core.picture import Picture, Pictured
from coursekit.core.stopping import uninterrupted as uninterrupted  # which every learner needs

VERSION = 1
MAX_MEGABYTES = 250  # room for the fullest table
MAX_COUNT = 10**12
MAX_POINTS = 100  # of a curve. With more rounds than this, each point is the mean of several
CURVES = "coursekit.views.charts:curves"  # found on demand, since only a notebook asks for a picture

Figures = dict[str, float]  # of one round: how many units are done, and how well it went


def setting(help: str, default: Any = None, *, choices: Collection[str] = (), low: int | None = None) -> Any:
    """A field of a learner's `Settings`. It becomes a keyword of `train`, and an option of the command.

    The field's type says how a value is read: `int`, `float`, `str`, `Path`, `list[Path]` (files, or folders
    of them) or `Game` (a map). A plain field is a keyword only, and takes any value.
    """
    return field(default=default, metadata={"help": help, "choices": choices, "low": low})


@dataclass(frozen=True)
class Settings:
    """What a run of training may be told. A learner's own subclass adds its total, named after its `unit`."""

    seed: int = setting("The same seed gives the same learner.", 0)


class LastRun(NamedTuple):
    rounds: Sequence[Figures] = ()
    stopped: bool = False  # by the user, before the total was reached


class Learner(Pictured, ABC):
    """Something that improves at a game. It may be given as an agent, and it displays as its curve."""

    game: ClassVar[str]  # the game's name
    names: ClassVar[tuple[str, ...]]  # by which `train` is asked for one. The first is the default
    unit: ClassVar[str]  # what it counts, such as "games"
    measures: ClassVar[tuple[str, ...]]  # the figures of a round. A terminal shows the first
    Settings: ClassVar[type[Any]] = Settings

    kind: ClassVar[str] = ""  # the label of its files. Learners that share one store their name as "learner"
    field_types: ClassVar[Mapping[str, type]] = {}  # of what `stored` gives
    save_seconds: ClassVar[float] = 0  # the least time between saves, for one that is slow to write

    last_run = LastRun()
    trained_by: str | None = None  # a digest of its `pieces` as they were when it last trained, if known

    @classmethod
    def new(cls, name: str, settings: Any) -> Self:
        """One that knows nothing."""
        raise InputError(f"Make the {name} learner yourself, and pass that in place of its name.")

    @property
    @abstractmethod
    def done(self) -> int:
        """How many units of training it has had."""

    @abstractmethod
    def prepare(self, settings: Any) -> int:
        """Refuse settings that do not suit it, take in any examples, and give the total to train up to."""

    @abstractmethod
    def round(self, settings: Any, left: int, jobs: int) -> Figures:
        """Train for one round, of at most `left` units, on `jobs` cores. Gives its `measures`.

        All its luck should come from the seed and `done`, so that a resumed run equals an unbroken one.
        It changes the learner only inside `uninterrupted` or `all_or_nothing`, to leave no half round.
        """

    def finish(self, settings: Any, jobs: int) -> None:
        """Whatever is left to do when the total has been reached."""

    @property
    @abstractmethod
    def agent(self) -> Agent | PerGame:
        """It plays by what has been learnt."""

    def stored(self) -> dict[str, Any]:
        """All that it knows, as JSON."""
        raise InputError(f"This is {self.description}, which cannot be kept in a file.")

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        """The opposite of `stored`. A ValueError, or a failed look-up, is reported as damage."""
        raise NotImplementedError

    @property
    def pieces(self) -> tuple[Any, ...]:
        """The functions and choices that it was made with, and that its file cannot bring back."""
        return ()

    def adopt(self, settings: Any) -> bool:
        """Take any `pieces` that come as settings, and say whether there were some."""
        return False

    def take_on(self, other: Self) -> None:
        """Learn all that one from a file knows. A learner with `pieces` must keep its own."""
        vars(self).update(vars(other))

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def description(self) -> str:
        """For messages. Learners that differ in this cannot take each other's place in a file."""
        return f"a {self.name} learner"

    @cached_property
    def curve(self) -> list[Figures]:
        """The figures of each round, as far back as they are known."""
        return []

    def report(self) -> dict[str, Any]:
        """Its fields for `coursekit train --json`, apart from `rounds`."""
        return {"learner": self.name, self.unit: self.done}

    def save(self, path: str | Path) -> None:
        """Write a file that `coursekit.load` opens, and from which `coursekit.train` can carry on."""
        save_versioned(as_path("path", path), self.kind, VERSION, self.content())

    def content(self) -> dict[str, Any]:
        """Its whole file, which `restore` reads."""
        label = {"format": f"coursekit {self.kind}", "version": VERSION}
        diary = {"curve": self.curve or None, "trained_by": self.trained_by}
        return label | self.stored() | {name: value for name, value in diary.items() if value is not None}

    def load(self, path: str | Path) -> Self:
        """Replace what it knows with what a file holds. It keeps the functions that it was made with."""
        found = read(as_path("path", path), type(self))
        if found.description != self.description:
            raise InputError(f"{path}: this holds {found.description}, and not {self.description}.")
        with uninterrupted():
            self.take_on(found)
            self.curve, self.trained_by = found.curve, found.trained_by
        return self

    def chart(self, **limits: Any) -> Any:
        """Its curve. `limits` are matplotlib's."""
        step = max(1, math.ceil(len(self.curve) / MAX_POINTS))
        stretches = [self.curve[i : i + step] for i in range(0, len(self.curve), step)]
        lines = {name: [fmean(row[name] for row in rows) for rows in stretches] for name in self.measures}
        xs, title = [rows[-1][self.unit] for rows in stretches], f"Training {self.description}"
        lowest = min((min(ys) for ys in lines.values() if ys), default=0)
        limits = {"ylim": (0 if lowest >= 0 else None, None)} | limits
        return resolve_name(CURVES)(self.unit, xs, {title: lines}, **limits)

    def _picture(self) -> Picture | None:
        return self.chart()._picture() if self.curve else None

    def __repr__(self) -> str:
        return f"<{self.game}: {self.description} after {self.done:,} {self.unit}>"


def read(path: str | Path, *classes: type[Learner]) -> Any:
    """The learner in a file, which must be of one of these classes."""
    return restore(Path(path), read_json(Path(path), MAX_MEGABYTES), classes)


def restore(path: Path, content: Any, classes: Sequence[type[Learner]]) -> Any:
    """The same, for a file whose JSON has been read already."""
    label = content if isinstance(content, dict) else {}
    fitting = [one for one in classes if label.get("format") == f"coursekit {one.kind}"] or classes
    named = [one for one in fitting if label.get("learner", one.names[0]) in one.names]
    chosen = (named or fitting)[0]
    fields = versioned_fields(path, content, chosen.kind, VERSION, chosen.field_types)
    try:
        if not named:
            raise ValueError("it names no known learner")
        learner = chosen.restored(fields)
        if not 0 <= learner.done <= MAX_COUNT:
            raise ValueError(f"the number of {learner.unit} is impossible")
        _restore_diary(learner, label)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: the file is damaged ({str(error).rstrip('.')}).") from error
    return learner


def restored_luck(state: Any) -> Random:
    """A generator whose `getstate()` was stored as JSON."""
    (version, words, spare), rng = state, Random()
    rng.setstate((version, tuple(words), None if spare is None else float(spare)))
    return rng


def _restore_diary(learner: Learner, fields: Mapping[str, Any]) -> None:
    """A file may lack either field."""
    if "curve" in fields:
        rows, names = fields["curve"], (learner.unit, *learner.measures)
        if not (rows and all(isinstance(row[name], int | float) for row in rows for name in names)):
            raise ValueError("its curve is not made of numbers")
        learner.curve = learner.curve or rows
    if "trained_by" in fields:
        if not re.fullmatch("([0-9a-f]{32})?", fields["trained_by"]):
            raise ValueError("the digest of its code is not one")
        learner.trained_by = fields["trained_by"]
