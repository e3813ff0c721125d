"""Knowing the statements that some release of a lesson shipped from those that a learner wrote."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from coursekit.core.files import load_versioned, save_versioned
from coursekit.grading.cells import Statement

VERSION, FILE_NAME = 1, "shipped.json"
OURS = Path(__file__).with_name(FILE_NAME)  # another course keeps its own among its exercises


def fingerprint(statement: Statement) -> str:
    return hashlib.sha256("".join(statement.source.split()).encode(errors="replace")).hexdigest()[:12]


def shipped_with(exercises: Path) -> frozenset[str]:
    return stored_in(OURS) | stored_in(exercises.with_name(FILE_NAME))


def stored_in(file: Path) -> frozenset[str]:
    return _load(file, file.stat().st_mtime_ns) if file.exists() else frozenset()


def lists(file: Path, statements: Iterable[Statement]) -> bool:
    return stored_in(file).issuperset(map(fingerprint, statements))


def record(file: Path, statements: Iterable[Statement]) -> None:
    """Nothing is ever taken out, since learners keep their old notebooks."""
    if (known := stored_in(file).union(map(fingerprint, statements))) != stored_in(file):
        save_versioned(file, "shipped", VERSION, {"statements": sorted(known)})


@lru_cache(maxsize=4)
def _load(file: Path, changed: int) -> frozenset[str]:
    return frozenset(map(str, load_versioned(file, "shipped", VERSION, statements=list)["statements"]))
