"""The pieces of earlier lessons, which a saved answer may fetch with `check.mine`."""

from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.manifest import bundled_root
from coursekit.grading.editions import both_editions
from coursekit.grading.exercise import load_exercises
from coursekit.grading.guard import untraced


def files_before(exercises: Path) -> list[Path]:
    """Ours stand in for any that a course lacks, if it has one of our lessons."""
    ours = bundled_root() / "exercises"
    folders = [ours, exercises.parent] if (ours / exercises.name).is_file() else [exercises.parent]
    files = {file.name: file for folder in folders for file in folder.glob("[0-9][0-9]_*.py")}
    return [files[name] for name in sorted(files) if name < exercises.name]


@untraced
def earlier_piece(exercises: Path, name: str) -> Any:
    """Our version, since the learner's own stayed on their machine."""
    for file in reversed(files_before(exercises)):
        if name in file.read_text(encoding="utf-8") and name in (
            known := both_editions(load_exercises(file))
        ):
            return known[name].library
    raise InputError(f"No lesson up to this one has a piece called {name!r:.40}. Copy it into this notebook.")
