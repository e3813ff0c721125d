"""A copy of a learner's files for their code to run in, so that marking changes none of them."""

import contextlib
import errno
import os
import re
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.core.files import MEGABYTE, kernel_cache
from coursekit.core.manifest import enclosing_course
from coursekit.core.parallel import PACKAGE
from coursekit.grading.cells import Cell

MAX_ENTRIES, MAX_BYTES, MAX_NOTEBOOK_BYTES = 2000, 200 * MEGABYTE, 5 * MEGABYTE
BULK = re.compile(r"\.git|\.?venv|site-packages|node_modules")
LOOKS_UP = re.compile(r"""["' /\\]\.\.["'/\\\n]|\.parents?\b|\bpardir\b|\bdirname\b""")
RUNNABLE = 0o755  # any file may be an outside program, and an upload does not say which
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events that change a file, and how many of their first arguments are paths.
CHANGES = {"os.rename": 2, "os.link": 2} | dict.fromkeys(
    ("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "os.utime", "shutil.rmtree"), 1
)


@dataclass(frozen=True)
class Files:
    """What a notebook's code may read."""

    root: Path
    home: Path = Path()  # the notebook's own folder, within `root`
    journal: Path | None = None  # where unconfined code notes each file that it opens
    keep: Path | None = None  # another folder that unconfined code may not change
    blind: Path | None = None  # where the originals of `root` are, if they may not even be read

    @classmethod
    def around(cls, folder: Path, cells: Sequence[Cell]) -> "Files":
        """The notebook's folder, and the one above if its code seems to look there."""
        folder = folder.resolve()
        root = folder.parent if any(LOOKS_UP.search(cell.source + "\n") for cell in cells) else folder
        course = enclosing_course(folder.parent) or root
        return cls(root, folder.relative_to(root), keep=course)


def read_folder(folder: Path) -> dict[Path, bytes]:
    """Without large notebooks, which are mostly pictures, and without links, which could lead anywhere."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    small = (path for path in files if path.suffix != ".ipynb" or path.stat().st_size < MAX_NOTEBOOK_BYTES)
    return {path.relative_to(folder): path.read_bytes() for path in small}


def write_folder(folder: Path, files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        (folder / path).chmod(RUNNABLE)


def mirror(files: Files, target: Path) -> None:
    """Copy the nearest files first. The folder may be someone's whole home, so the rest are only linked."""
    (target / files.home).mkdir(parents=True)
    waiting, entries, size = deque(dict.fromkeys([files.home, Path()])), 0, 0
    while waiting:
        for source in _listed(files.root / waiting.popleft()):
            relative, entries = source.relative_to(files.root), entries + 1
            if (copy := target / relative).exists() or source in target.parents:
                continue
            if source.is_dir() and entries < MAX_ENTRIES and not BULK.fullmatch(source.name):
                copy.mkdir()
                waiting.append(relative)
            elif _is_readable(source) and entries < MAX_ENTRIES and size + source.stat().st_size < MAX_BYTES:
                size += source.stat().st_size
                shutil.copyfile(source, copy)
                copy.chmod(RUNNABLE)
            else:
                with contextlib.suppress(OSError):  # Windows lets few users make links
                    copy.symlink_to(source)


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(
            (path for path in folder.iterdir() if path.name != "__pycache__"), reverse=True
        )  # hidden ones last
    except PermissionError:
        return []


def _is_readable(path: Path) -> bool:
    return os.access(path, os.R_OK) and path.is_file()


def protect(files: Files, target: Path, scratch: Path, course: Sequence[Path]) -> None:
    """From now on, Python here writes only to temporary files and caches, and never to the originals.

    `course` holds what the grader will have too, and so may be read wherever it lies.
    """
    import platformdirs

    temporary = Path(tempfile.gettempdir()).resolve()
    original = files.blind or files.root
    near = {original, original.parent, files.keep or original} - {*temporary.parents, temporary}
    ours = scratch, kernel_cache().resolve().parent, Path("/dev"), Path(os.devnull).resolve()
    caches = platformdirs.user_cache_path().resolve()
    installed = PACKAGE, *course, Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()
    journal = os.open(files.journal or os.devnull, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def refuse(name: Any) -> None:
        path = Path(os.fsdecode(name)).resolve()
        if not _is_in(path, *ours) and (_is_in(path, original, *near) or not _is_in(path, temporary, caches)):
            raise PermissionError(errno.EACCES, "Marking leaves your own files as they are", name)

    def note(name: Any) -> None:
        path = Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100 (a link keeps its own name)
        if _is_in(path, target):
            os.write(journal, os.fsencode(path.relative_to(target)) + b"\0")
        elif files.blind and _is_in(path, files.blind) and not _is_in(path, *ours, *installed):
            raise FileNotFoundError(errno.ENOENT, "The grader will not have this whole path", name)

    def chdir(name: Any, move: Any = os.chdir) -> None:
        path = Path(os.fsdecode(name)).resolve()
        copy = target / files.home if files.blind else target
        move(
            copy / path.relative_to(original)
            if _is_in(path, original) and not _is_in(path, scratch)
            else name
        )

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            (refuse if arguments[2] & WRITING else note)(arguments[0])
        elif event in CHANGES:
            for name in arguments[: CHANGES[event]]:
                if not isinstance(name, int):
                    refuse(name)

    sys.addaudithook(audit)
    vars(os)["chdir"] = chdir  # so that a shell command, which Python cannot stop, stays in the copy


def _is_in(path: Path, *folders: Path) -> bool:
    return any(map(path.is_relative_to, folders))
