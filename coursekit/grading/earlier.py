"""The pieces of earlier lessons, which a saved answer may fetch with `check.mine`."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.grading import shipped
from coursekit.grading.exercise import load_exercises
from coursekit.grading.guard import untraced

Bundle = tuple[tuple[str, bytes], ...]  # files of exercises, by name. The last is the one to be marked


def _files_before(exercises: Path) -> list[Path]:
    return sorted(file for file in exercises.parent.glob("[0-9][0-9]_*.py") if file.name < exercises.name)


@untraced
def earlier_piece(exercises: Path, name: str) -> Any:
    """Our version, since the learner's own stayed on their machine."""
    for file in reversed(_files_before(exercises)):
        if name in file.read_text(encoding="utf-8") and name in load_exercises(file):
            return load_exercises(file)[name].library
    raise InputError(f"No lesson up to this one has a piece called {name!r:.40}. Copy it into this notebook.")


def bundled(exercises: Path) -> Bundle:
    """A lesson's exercises and those before them, for a task that may run on another machine."""
    files = *exercises.parent.glob(shipped.FILE_NAME), *_files_before(exercises), exercises
    return tuple((file.name, file.read_bytes()) for file in files)


@cache
def laid_out(bundle: Bundle) -> Path:
    """The bundle's last file, in a folder that lasts as long as this process."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    folder.chmod(0o755)  # a sandbox runs as another user, and exercises hold no secret
    for name, content in bundle:
        (folder / name).write_bytes(content)
    return folder / bundle[-1][0]
