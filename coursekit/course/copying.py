"""Writing a course's files into someone's folder, without ever replacing one that they have edited."""

import contextlib
import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, read_text, save_versioned, write_text
from coursekit.course.folder import STATE_FOLDER, Lesson
from coursekit.grading.cells import MAX_MEGABYTES

VERSION = 1
LEDGER = Path(STATE_FOLDER, "copied.json")


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited files of which there is a newer version
    updated: dict[str, str] = field(default_factory=dict)  # edited files, and where each old version is
    problems: list[str] = field(default_factory=list)  # why a file could not be updated


def notebook_name(lesson: Lesson) -> str:
    return f"notebooks/{lesson.name}.ipynb"


def read(path: Path) -> str:
    return read_text(path, MAX_MEGABYTES)


def update(folder: Path, texts: Mapping[str, str]) -> Changes:
    """Write each file that is missing, or that is just as we last wrote it."""
    copied, changes = _copied(folder), Changes()
    for name, text in texts.items():
        target, latest = folder / name, _fingerprint(Path(name), text)
        present = _fingerprint(target) if target.exists() else None
        if present is None or (present != latest and present == copied.get(name)):
            write_text(target, text)
            trust(target, text)
            (changes.added if present is None else changes.refreshed).append(name)
        elif present != latest:
            if copied.get(name) != latest:
                changes.kept.append(name)
            continue
        copied[name] = latest
    save_versioned(folder / LEDGER, "copy", VERSION, {"files": copied})
    return changes


def remove_others(folder: Path, wanted: Collection[str]) -> None:
    """Delete each other file that we once wrote here, if it is just as we wrote it."""
    copied = _copied(folder)
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    for name in (copied.keys() & files.keys()).difference(wanted):
        if _fingerprint(files[name]) == copied.pop(name):
            files[name].unlink()
    save_versioned(folder / LEDGER, "copy", VERSION, {"files": copied})


def _copied(folder: Path) -> dict[str, str]:
    ledger = folder / LEDGER
    return load_versioned(ledger, "copy", VERSION, files=dict)["files"] if ledger.exists() else {}


def _fingerprint(path: Path, text: str | None = None) -> str:
    """A hash of what a person would call the content: running a notebook does not change it."""
    try:
        content = read(path) if text is None else text
        if path.suffix == ".ipynb":
            cells = ((cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"])
            content = json.dumps([(kind, source) for kind, source in cells if source])
    except (InputError, ValueError, KeyError, TypeError, RecursionError):
        return "unreadable"  # so it counts as edited, and is left alone
    return hashlib.sha256(content.encode()).hexdigest()


def trust(path: Path, text: str) -> None:
    """Tell Jupyter that this notebook is ours, so that its replays play before any cell is run."""
    if path.suffix == ".ipynb":
        import nbformat
        from nbformat.sign import NotebookNotary

        with contextlib.suppress(OSError), NotebookNotary() as notary:  # untrusted, it shows stills instead
            notary.sign(nbformat.reads(text, as_version=4))


def is_trusted(path: Path) -> bool:
    import nbformat
    from nbformat.sign import NotebookNotary

    with contextlib.suppress(Exception), NotebookNotary() as notary:  # such as a script, or a flawed notebook
        return bool(notary.check_signature(nbformat.reads(read(path), as_version=4)))
    return False
