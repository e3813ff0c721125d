"""`coursekit.train`: the one loop that gives every learner a curve, stopping, saving and resuming."""

import dataclasses
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from coursekit import games
from coursekit.arena.checkpoints import Checkpoint
from coursekit.arena.digests import pieces_digest
from coursekit.arena.learners.catalogue import learners_of, usual_learners
from coursekit.arena.maps import make, map_files
from coursekit.arena.players import get_ready, require_own_learner
from coursekit.core.arguments import finite_number, whole_number
from coursekit.core.errors import InputError, brief, unknown
from coursekit.core.files import as_path
from coursekit.core.game import Game
from coursekit.core.learner import Figures, LastRun, Learner, read
from coursekit.core.progress import in_notebook, progress
from coursekit.core.spec import GameSpec
from coursekit.core.stopping import cell_was_stopped, stop_after_this_cell, uninterrupted, until_stopped
from coursekit.games import GameLike
from coursekit.views import charts

MAX_JOBS, MAX_WHOLE = 1024, 2**64
CHECKPOINT_SECONDS, LOG_SECONDS = 5, 1
BARS, SPARKLINE_WIDTH = "▁▂▃▄▅▆▇█", 24


@brief
def train(
    game: GameLike,
    learner: str | Learner | None = None,
    *,
    out: str | Path | None = None,
    afresh: bool = False,
    jobs: int | None = None,
    watch: Callable[[Any], object] | None = None,
    **settings: Any,
) -> Any:
    """Train a learner under a live curve, and give it back. The stop button keeps every finished round.

    Args:
        game: As for `make`.
        learner: One of the game's, by name, or a learner to train further. The default is the one in `out`,
            or else the game's first that takes these settings.
        out: A file, which is saved as training goes on. If it exists, training carries on from it.
        afresh: Without `out`, a notebook carries on from any run with the same code and settings. With this,
            it starts again.
        jobs: How many cores to use. The default is all of them. The result does not depend on it.
        watch: A function that is given the learner after each round, in place of the curve and the messages.
        settings: The learner's own, such as `seed`. `coursekit train GAME --help` lists them.
    """
    if cell_was_stopped():
        raise KeyboardInterrupt  # or a loop of runs would go on to its next one
    if afresh and out is not None:
        raise InputError(
            f"`afresh` never writes over a file. To start again, delete {out} or choose another."
        )
    spec, path = games.spec(game), None if out is None else as_path("out", out)
    jobs = -1 if jobs is None else whole_number("jobs", jobs, 1, MAX_JOBS)
    given = {name: value for name, value in settings.items() if value is not None}
    if isinstance(game, Game) and any("map" in declared(one) for one in _candidates(spec, learner)):
        given.setdefault("map", game)
    learner, chosen = _learner_and_settings(spec, learner, path, given)
    run = _Run(learner, chosen, jobs, path, watch)

    def work() -> None:
        run.resume(afresh)
        if in_notebook():
            get_ready(spec)
        run.go()

    if until_stopped(work, run.end):
        stop_after_this_cell()
    return learner


class _Run:
    """One call of `train`."""

    def __init__(
        self,
        learner: Learner,
        settings: Any,
        jobs: int,
        out: Path | None,
        watch: Callable[[Any], object] | None,
    ) -> None:
        self.learner, self.settings, self.jobs, self.out, self.watch = learner, settings, jobs, out, watch
        self.checkpoint: Checkpoint | None = None
        self.has_begun, self.first_round = False, len(learner.curve)

    def resume(self, afresh: bool) -> None:
        learner, before = self.learner, self.learner.done
        note_pieces(learner)
        if self.out or not (in_notebook() and learner.kind):
            return
        with uninterrupted():
            self.checkpoint = Checkpoint(learner, self.settings)
            if not afresh:
                self.checkpoint.resume()
            self.first_round = len(learner.curve)
        if learner.done > before:
            self._say(f"An earlier run of this left {self._so_far}. To start again, add `afresh=True`.")

    def go(self) -> None:
        learner = self.learner
        total = learner.prepare(self.settings)
        if self.out:
            learner.save(self.out)  # find out at once if the file cannot be written
        self.has_begun, rounds = True, self._rounds(total)
        if self.watch:
            for _ in rounds:
                self.watch(learner)
        else:
            (_draw_curve if in_notebook() else _print_sparkline)(learner, rounds, total)
        learner.finish(self.settings, self.jobs)

    def _rounds(self, total: int) -> Iterator[Figures]:
        learner, saved_at = self.learner, time.monotonic()
        pause = max(learner.save_seconds, 0 if self.out else CHECKPOINT_SECONDS)
        while learner.done < total:
            figures = learner.round(self.settings, total - learner.done, self.jobs)
            learner.curve.append({learner.unit: learner.done} | figures)
            if time.monotonic() - saved_at >= pause:
                with uninterrupted():
                    self._save()
                saved_at = time.monotonic()
            yield learner.curve[-1]

    def _save(self) -> bool:
        if self.out:
            self.learner.save(self.out)
        return bool(self.out or (self.checkpoint and self.checkpoint.save()))

    def end(self, stopped: bool) -> None:
        is_saved = self.has_begun and self._save()
        self.learner.last_run = LastRun(self.learner.curve[self.first_round :], stopped)
        news = f"Stopped after {self._so_far}, which {'is' if self.learner.done == 1 else 'are'} kept"
        if stopped and self.has_begun and not is_saved:
            self._say(f"{news} only in memory.")
        elif stopped:
            self._say(f"{news}." + " Run this cell again to carry on." * in_notebook())

    @property
    def _so_far(self) -> str:
        done, unit = self.learner.done, self.learner.unit
        return f"{done:,} {unit.removesuffix('s') if done == 1 else unit}"

    def _say(self, news: str) -> None:
        if not self.watch:
            _tell(news)


def note_pieces(learner: Learner) -> None:
    """Say so if a learner is about to carry on with other code than it has had so far."""
    before, learner.trained_by = learner.trained_by, pieces_digest(learner)
    if learner.done and before not in (None, learner.trained_by):
        _tell(f"{learner!r} was trained with other code or choices. It carries on with what they taught it.")


def _tell(news: str) -> None:
    print(news, file=sys.stdout if in_notebook() else sys.stderr)


# Who is trained


def _candidates(spec: GameSpec, wanted: str | Learner | None) -> Sequence[type[Learner]]:
    """The usual learners, and the one that is asked for."""
    name = wanted.name if isinstance(wanted, Learner) else str(wanted).lower()
    return [*usual_learners(spec), *(one for one in learners_of(spec) if name in one.names)]


def _learner_and_settings(
    spec: GameSpec, wanted: str | Learner | None, path: Path | None, given: Mapping[str, Any]
) -> tuple[Learner, Any]:
    classes = {name: one for one in learners_of(spec) for name in one.names}
    if isinstance(wanted, Learner):
        require_own_learner(spec, wanted)
    elif wanted is not None and (wanted := str(wanted).lower()) not in classes:
        advice = " To carry on from a file, give it as `out`." * bool(Path(wanted).suffix)
        raise InputError(f"{unknown(f'{spec.name} learner', wanted, classes)}{advice}")
    if stored := path if path and path.exists() else None:
        wanted = _resumed(spec, wanted, stored)
    if isinstance(wanted, Learner):
        settings = _settings(spec, type(wanted), given)
        if wanted.adopt(settings) and stored:
            _require_same_code(wanted, wanted, stored)
        return wanted, settings
    suitable = (one.names[0] for one in usual_learners(spec) if given.keys() <= declared(one).keys())
    name = wanted or next(suitable, next(iter(classes)))
    settings = _settings(spec, classes[name], given)
    return classes[name].new(name, settings), settings


def _resumed(spec: GameSpec, wanted: str | Learner | None, path: Path) -> Learner:
    """The learner to carry on with. No file is written over with another kind, or with less training."""
    found: Learner = read(path, *([type(wanted)] if isinstance(wanted, Learner) else []), *learners_of(spec))
    if wanted is None or wanted == found.name:
        return found
    if not isinstance(wanted, Learner) or wanted.description != found.description:
        raise InputError(f"{path}: this holds {found.description}. Choose another file for a different one.")
    if wanted.done == 0:
        _require_same_code(found, wanted, path)
        wanted.load(path)
    elif wanted.done < found.done:
        raise InputError(
            f"{path}: this holds {found.done:,} {found.unit} of training, and your learner has had only "
            f"{wanted.done:,}. Leave the learner out to carry on from the file, or choose another file."
        )
    return wanted


def _require_same_code(found: Learner, wanted: Learner, path: Path) -> None:
    if found.done and found.trained_by not in (None, pieces_digest(wanted)):
        raise InputError(
            f"{path}: this was trained with other code or choices. Choose another file, or delete it. "
            "To carry on from it all the same, first call the learner's `load` on it."
        )


# Settings


class Declared(NamedTuple):
    """One of a learner's settings. Without `help`, it is not for the command line."""

    type: Any
    default: Any
    help: str = ""
    choices: Iterable[str] = ()
    low: int | None = None


def declared(learner: type[Learner]) -> dict[str, Declared]:
    types = get_type_hints(learner.Settings)
    return {
        field.name: Declared(_bare(types[field.name]), field.default, **field.metadata)
        for field in dataclasses.fields(learner.Settings)
    }


def _bare(annotation: Any) -> Any:
    """`list[Path] | None` gives `list`."""
    if isinstance(annotation, UnionType) or NoneType in get_args(annotation):
        annotation = get_args(annotation)[0]
    return get_origin(annotation) or annotation


def _settings(spec: GameSpec, learner: type[Learner], given: Mapping[str, Any]) -> Any:
    own = declared(learner)
    for name in given:
        if name not in own:
            if others := [other for one in learners_of(spec) if name in declared(one) for other in one.names]:
                raise InputError(f"`{name}` is a setting only for the {' or '.join(others)} learner.")
            raise unknown("setting", name, [*own, "learner", "out", "afresh", "jobs"])
    return learner.Settings(**{name: _value(spec, name, own[name], value) for name, value in given.items()})


def _value(spec: GameSpec, name: str, setting: Declared, value: Any) -> Any:
    if not setting.help:
        return value
    if setting.type is int:
        return whole_number(name, value, -MAX_WHOLE if setting.low is None else setting.low, MAX_WHOLE)
    if setting.type is float:
        return finite_number(name, value, -math.inf if setting.low is None else setting.low)
    if setting.type is Path:
        return as_path(name, value)
    if setting.type is list:
        paths = [as_path(name, one) for one in (value if isinstance(value, list | tuple) else [value])]
        return [file for path in paths for file in (map_files(path) if path.is_dir() else [path])]
    if issubclass(setting.type, Game):
        return value if isinstance(value, spec.game) else make(spec, value)
    if setting.choices and (value := str(value).lower()) not in setting.choices:
        raise unknown(name, value, setting.choices)
    return value


# Watching


def _draw_curve(learner: Learner, rounds: Iterable[Figures], total: int) -> None:
    chart = partial(learner.chart, xlim=(0, max(total, learner.done)))
    charts.live(chart for _ in chain(learner.curve[-1:], rounds))  # a resumed curve appears at once


def _print_sparkline(learner: Learner, rounds: Iterable[Figures], total: int) -> None:
    unit, measure, logged_at = learner.unit, learner.measures[0], -math.inf
    with progress(total=max(total, learner.done), initial=learner.done, unit=f" {unit}", leave=True) as bar:
        for row in rounds:
            if not bar.disable:
                curve = sparkline([earlier[measure] for earlier in learner.curve])
                bar.set_postfix_str(f"{measure} {curve} {row[measure]:.4g}", refresh=False)
                bar.update(row[unit] - bar.n)
            elif row[unit] >= total or time.monotonic() - logged_at >= LOG_SECONDS:
                print(f"{row[unit]:>9,} {unit}: {measure} {row[measure]:.4g}", file=sys.stderr)
                logged_at = time.monotonic()


def sparkline(values: Sequence[float]) -> str:
    step = math.ceil(len(values) / SPARKLINE_WIDTH)
    means = [fmean(values[i : i + step]) for i in range(0, len(values), step)]
    low, span = min(means), (max(means) - min(means)) or 1
    return "".join(BARS[round((len(BARS) - 1) * (mean - low) / span)] for mean in means)
