"""Which of a student's files is the one to mark."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.grading.cells import Cell, lesson_named, mentions_definition, read_cells, statements
from coursekit.grading.classroom.students import CODE, without_copy_mark
from coursekit.grading.classroom.uploads import Upload
from coursekit.grading.needs import Needs

SAME_MOMENT = 5  # seconds; unzipping a download gives its files times about this close
MAX_RIVALS = 4


@dataclass(frozen=True)
class Version:
    path: Path
    upload: Upload
    cells: list[Cell]
    error: str = ""  # why it cannot be read

    @property
    def copy(self) -> tuple[tuple[str, ...], int]:
        """Its path without marks such as " (2)", and the highest of those numbers."""
        stems, numbers = zip(
            *(without_copy_mark(CODE.sub("", part)) for part in self.upload.parts), strict=True
        )
        return stems, max(numbers)


def choose(
    files: Mapping[Path, Upload], lesson: str, names: Collection[str]
) -> tuple[list[Version], list[str]]:
    """The latest file that answers this lesson, and the names of the others that do.

    Where nothing says which is latest there are several, and the best mark among them stands.
    """
    code = [_read(path, upload) for path, upload in files.items() if CODE.search(path.name)]
    relevant = [version for version in code if lesson_named(version.cells) in (None, lesson)]
    answers = [
        v for v in relevant if v.error or (_defines_any(v, names) and not _is_imported(v, relevant, names))
    ]
    # A stray script that cannot be read casts no doubt on a notebook that can.
    answers = [v for v in answers if not (v.error and v.path.suffix.lower() == ".py")] or answers
    if not answers:
        if others := sorted({lesson_named(version.cells) or "" for version in code} - {"", lesson}):
            raise InputError(f"This is lesson {', '.join(others)}, not lesson {lesson}.")
        listed = ", ".join(upload.name for upload in list(files.values())[:5]) or "nothing"
        raise InputError(f"No notebook or .py file defines any of the lesson's answers. Found: {listed}.")
    latest = _latest(answers, names) if len(answers) > 1 else answers
    if broken := next((version for version in latest if version.error), None):
        raise InputError(broken.error)
    if len(latest) > MAX_RIVALS:
        raise InputError(f"There are {len(latest)} versions, and nothing says which is the latest.")
    return latest, [version.upload.name for version in answers if version not in latest]


def _read(path: Path, upload: Upload) -> Version:
    try:
        return Version(path, upload, read_cells(path))
    except InputError as error:
        return Version(path, upload, [], str(error).replace(str(path), upload.name))


def _defines_any(version: Version, names: Collection[str]) -> bool:
    if any(mentions_definition(cell, name) for cell in version.cells for name in names):
        return True
    return any(map(Needs(statements(version.cells)).defines, names))


def _is_imported(version: Version, others: list[Version], names: Collection[str]) -> bool:
    """Whether it is a module that helps another file, which has answers of its own."""
    line = re.compile(rf"^[ \t]*(?:import|from) +{re.escape(version.path.stem)}\b", re.MULTILINE)
    users = (o for o in others if o is not version and any(line.search(cell.source) for cell in o.cells))
    return version.path.suffix == ".py" and any(_defines_any(user, names) for user in users)


def _latest(versions: list[Version], names: Collection[str]) -> list[Version]:
    # An untouched copy of the lesson beside the real work is not a resubmission.
    versions = [
        v for v in versions if v.error or any(map(Needs(statements(v.cells)).has_started, names))
    ] or versions
    last_upload = max(version.upload.sequence for version in versions)
    versions = [version for version in versions if version.upload.sequence == last_upload]
    newest = max(version.upload.modified for version in versions)
    versions = [version for version in versions if version.upload.modified >= newest - SAME_MOMENT]
    return [
        v for v in versions if not any(o.copy[0] == v.copy[0] and o.copy[1] > v.copy[1] for o in versions)
    ]
