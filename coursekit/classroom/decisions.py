"""What a marker decided in `coursekit review`. Each decision is a file, so two markers lose nothing."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from coursekit.core.files import load_versioned, save_versioned

VERSION, FOLDER = 1, Path("private", "decisions")
WHOLE = ""  # in place of an exercise's name, for a decision about the whole submission


@dataclass(frozen=True)
class Decision:
    student: str  # their submission's key
    exercise: str
    basis: str  # a digest of what was marked. It holds only while that stays the same
    score: float | None = None  # with none, the marks of a whole submission stand as they are
    ticks: list[str] = field(default_factory=list)  # the lines of the rubric that it earned
    comments: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    days_late: float | None = None
    doubts: list[str] = field(default_factory=list)  # those that the marker saw. It settles no later one

    def save(self, out: Path) -> None:
        save_versioned(_file(out, self.student, self.exercise), "decision", VERSION, asdict(self))


Decisions = dict[tuple[str, str], Decision]  # by student and exercise


def load_decisions(out: Path) -> Decisions:
    number = (int, float, type(None))
    types: dict[str, Any] = {"score": number, "days_late": number} | dict.fromkeys(
        ("student", "exercise", "basis"), str
    )
    types |= dict.fromkeys(("ticks", "comments", "ids", "doubts"), list)
    found = (
        Decision(**load_versioned(file, "decision", VERSION, **types))
        for file in sorted((out / FOLDER).glob("*.json"))
    )
    return {(decision.student, decision.exercise): decision for decision in found}


def withdraw(out: Path, student: str, exercise: str) -> None:
    _file(out, student, exercise).unlink(missing_ok=True)


def _file(out: Path, student: str, exercise: str) -> Path:
    return out / FOLDER / f"{hashlib.sha256(ascii((student, exercise)).encode()).hexdigest()[:24]}.json"
