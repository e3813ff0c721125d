"""Which submission each overridden score was meant for, so that it does not outlive that submission."""

import contextlib
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from coursekit.classroom.lines import Line
from coursekit.classroom.marker import Outcome
from coursekit.classroom.overrides import Override, merged
from coursekit.classroom.uploads import Upload, digest
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned

VERSION = 1
ADDED = (dict, type(None))  # a table that an older ledger lacks


class Ledger:
    """A score that is new, or has a new note, is meant for the work that the last run showed."""

    def __init__(self, path: Path, overrides: Mapping[str, Override], results: Mapping[str, Path]) -> None:
        """Open it before marking: where there is no ledger yet, the last run's `results` stand in for one."""
        self.path, self.overrides = path, overrides
        types: dict[str, Any] = {"shown": dict, "meant_for": dict, "out_of": ADDED, "dated": ADDED}
        stored = load_versioned(path, "ledger", VERSION, **types) if path.exists() else {}
        self.shown: dict[str, str] = stored.get("shown", {})  # by student, a digest of their files
        self.meant_for: dict[str, str] = stored.get("meant_for", {})  # the same, by decision
        self.out_of: dict[str, float] = stored.get("out_of") or {}  # by decision, the points at that time
        self.dated: dict[str, str] = stored.get("dated") or {}  # by a worksheet's time, its work
        self.showing: dict[str, str] = {}
        self.traces = {} if stored else _traces(results)

    def review(self, line: Line, outcome: Outcome, points: Mapping[str, float]) -> tuple[Override, list[str]]:
        """The overrides that hold for this work, and a doubt for each score that does not."""
        shared = {
            name: _about_the_work(self.overrides[name]) for name in line.shares if name in self.overrides
        }
        overrides = shared | {name: self.overrides[name] for name in line.names if name in self.overrides}
        uploads, names = line.submission.uploads, list(overrides)
        now, scores, doubts = line.submission.digest or digest([]), {}, []
        self.showing |= dict.fromkeys(line.names, now)
        # A member's own score outranks the team's, even when it is outdated.
        strongest = {exercise: name for name in names for exercise in self.overrides[name].scores}
        for exercise, name in strongest.items():
            changed = name in self.traces and self.traces[name].differs(uploads, outcome)
            shown, score = self.shown.get(name, "" if changed else now), self.overrides[name].scores[exercise]
            decision = self._decision(name, exercise)
            if self.meant_for.setdefault(decision, shown) != now:
                doubts.append(_doubt("submission has", name, exercise, score))
            elif self.out_of.setdefault(decision, points[exercise]) != points[exercise]:
                doubts.append(_doubt("points have", name, exercise, score))
            else:
                scores[exercise] = score
        return replace(merged(overrides.values()), scores=scores), doubts

    def believes_time(self, line: Line) -> bool:
        """Not if the worksheet gave that very time for other work, since then it is older than this."""
        person, work = line.author or line.person, line.submission
        if not (person and person.submitted and work.uploads):
            return True
        return self.dated.setdefault(f"{person.id} {person.submitted}", work.digest) == work.digest

    def save(self) -> None:
        made = {self._decision(name, e) for name, override in self.overrides.items() for e in override.scores}
        fields: dict[str, Any] = {"shown": self.shown | self.showing, "dated": self.dated}
        for name, table in ("meant_for", self.meant_for), ("out_of", self.out_of):
            fields[name] = {decision: value for decision, value in table.items() if decision in made}
        save_versioned(self.path, "ledger", VERSION, fields)

    def _decision(self, name: str, exercise: str) -> str:
        override = self.overrides[name]
        facts = [name, exercise, override.scores[exercise], override.reasons[exercise]]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _about_the_work(override: Override) -> Override:
    """What holds for a partner too. A note, an excusal or a bonus on the total is one person's."""
    added = {exercise: more for exercise, more in override.added.items() if exercise}
    return replace(override, notes=[], excused=set(), added=added)


def _doubt(what: str, name: str, exercise: str, score: float) -> str:
    return (
        f"The {what} changed since {exercise or 'the total'} was set to {score:g} for {name} in "
        "overrides.csv. To keep that score, write a new note on its line. Or change it, or delete the line."
    )


@dataclass(frozen=True)
class _Trace:
    """What a stored result tells of the work that it was for."""

    outcome: Outcome | None = None  # None if nothing was handed in
    saved: float = 0

    def differs(self, uploads: Sequence[Upload], outcome: Outcome) -> bool:
        if self.outcome is None or not uploads:
            return self.outcome is not None or bool(uploads)
        # Neither shows it alone: copying makes a file newer, and a new release can change a mark.
        newer = any(upload.source.lstat().st_mtime > self.saved for upload in uploads)
        return self.outcome.file != outcome.file or (newer and _scores(self.outcome) != _scores(outcome))


def _traces(results: Mapping[str, Path]) -> dict[str, _Trace]:
    traces = {}
    for name, path in results.items():
        with contextlib.suppress(InputError, TypeError):  # an unreadable result tells nothing
            traces[name] = _Trace(Outcome.load(path), path.stat().st_mtime) if path.exists() else _Trace()
    return traces


def _scores(outcome: Outcome) -> dict[str, float | None]:
    return {name: graded.score for name, graded in outcome.exercises.items()}
