"""Which submission each overridden score was meant for, so that it does not outlive that submission."""

import contextlib
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coursekit.classroom.lines import Line
from coursekit.classroom.marker import Outcome
from coursekit.classroom.overrides import Override, merged
from coursekit.classroom.uploads import Upload, digest
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned

VERSION = 1


class Ledger:
    """A score that is new, or has a new note, is meant for the work that the last run showed."""

    def __init__(self, path: Path, overrides: Mapping[str, Override], results: Mapping[str, Path]) -> None:
        """Open it before marking: where there is no ledger yet, the last run's `results` stand in for one."""
        self.path, self.overrides = path, overrides
        stored = load_versioned(path, "ledger", VERSION, shown=dict, meant_for=dict) if path.exists() else {}
        self.shown: dict[str, str] = stored.get("shown", {})  # by student, a digest of their files
        self.meant_for: dict[str, str] = stored.get("meant_for", {})  # the same, by decision
        self.showing: dict[str, str] = {}
        self.traces = {} if stored else _traces(results)

    def review(self, line: Line, outcome: Outcome) -> tuple[Override, list[str]]:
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
            if self.meant_for.setdefault(self._decision(name, exercise), shown) == now:
                scores[exercise] = score
            else:
                doubts.append(_doubt(name, exercise, score))
        return replace(merged(overrides.values()), scores=scores), doubts

    def save(self) -> None:
        made = {self._decision(name, e) for name, override in self.overrides.items() for e in override.scores}
        meant_for = {decision: work for decision, work in self.meant_for.items() if decision in made}
        save_versioned(
            self.path, "ledger", VERSION, {"shown": self.shown | self.showing, "meant_for": meant_for}
        )

    def _decision(self, name: str, exercise: str) -> str:
        override = self.overrides[name]
        facts = [name, exercise, override.scores[exercise], override.reasons[exercise]]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _about_the_work(override: Override) -> Override:
    """What holds for a partner too. A note, an excusal or a bonus on the total is one person's."""
    added = {exercise: more for exercise, more in override.added.items() if exercise}
    return replace(override, notes=[], excused=set(), added=added)


def _doubt(name: str, exercise: str, score: float) -> str:
    return (
        f"The submission has changed since {exercise or 'the total'} was set to {score:g} for {name} in "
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
