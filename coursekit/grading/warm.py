"""The process that runs one submission: it imports the library, takes up its limits, and then serves.

It runs inside the sandbox and knows nothing secret. Where there is fork, a parent stays behind to clear up.
"""

import contextlib
import json
import os
import pickle
import shutil
import signal
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, NoReturn

from coursekit.core.files import MEGABYTE
from coursekit.core.manifest import MANIFEST
from coursekit.core.parallel import when_gone
from coursekit.grading.bundles import own_files
from coursekit.grading.editions import both_editions
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.migration import migrate_scripts
from coursekit.grading.mirror import Files, mirror, protect, write_folder
from coursekit.grading.worker import Worker

MAX_PROCESSES, MAX_OPEN_FILES, MAX_FILE_BYTES = 32, 64, 100 * MEGABYTE

Settings = dict[str, Any]  # `exercises`, `scratch`, `judge`, `confined`, and perhaps `files`, `uid`, `forks`


def main() -> None:
    settings: Settings = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if "forks" in settings:
        from coursekit.grading.forkserver import serve_forks

        _warmed_up(Path(settings["exercises"]))
        serve_forks()
    child = os.fork() if hasattr(os, "fork") else None
    if child != 0 and settings["judge"]:  # a sandbox ends with its judge anyway
        when_gone(settings["judge"], partial(_clear_up, settings))
    if child:
        while os.wait()[0] != child:
            pass
        _clear_up(settings)
    _serve(settings)


@cache
def _warmed_up(lesson: Path) -> dict[str, Exercise]:
    exercises = both_editions(load_exercises(lesson))
    for exercise in exercises.values():
        exercise.warm_up()
    return exercises


def _serve(settings: Settings) -> NoReturn:
    exercises = _warmed_up(lesson := Path(settings["exercises"]))
    # Move the pipe away from the standard streams, where the learner's code could disturb it.
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _move_in(settings, questions, Path(settings["scratch"]).resolve())
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    Worker(lesson, exercises, questions, replies, partial(_kill_others, settings)).serve()
    os._exit(0)


def _move_in(settings: Settings, judge: IO[bytes], scratch: Path) -> None:
    """Work in a copy of the student's files."""
    if settings["confined"]:
        home, attachments = pickle.load(judge)
        _confine(settings)
        os.environ["HOME"] = str(scratch)
        copy = scratch / "files" / "files"
        (copy / home).mkdir(parents=True)
        write_folder(copy, attachments)
        migrate_scripts(copy)
    else:
        files = Files(**{name: Path(path) for name, path in settings["files"].items()})
        copy, home = scratch / "files" / files.root.name, files.home
        mirror(files, copy)
        migrate_scripts(copy)
        lesson = Path(settings["exercises"])
        protect(files, copy, scratch, [lesson.parent, lesson.parent.parent / MANIFEST, *own_files(lesson)])
    os.environ.update(TMPDIR=str(scratch), IPYTHONDIR=str(scratch / "ipython"))
    tempfile.tempdir = None
    os.chdir(copy / home)
    packages = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(packages, len(sys.path)), "")  # for modules beside the notebook, as in a kernel


def _confine(settings: Settings) -> None:
    """Give up privileges, and accept limits."""
    import resource

    _become(settings.get("uid"))
    for needed in (os.__file__, __file__):  # or every import would fail, and look like the student's fault
        if not os.access(needed, os.R_OK):
            sys.exit(f"{needed} must be readable by every user")
    limits = {
        resource.RLIMIT_NPROC: MAX_PROCESSES,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        resource.setrlimit(kind, (limit, limit))


def _become(uid: int | None) -> None:
    if uid is not None and os.getuid() != uid:
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)


def _kill_others(settings: Settings) -> None:
    """End what the student's code started. A signal to -1 reaches only the sandbox, or only that user."""
    if "uid" in settings or settings["judge"] is None:
        _become(settings.get("uid"))
        with contextlib.suppress(OSError):
            os.kill(-1, signal.SIGKILL)


def _clear_up(settings: Settings) -> NoReturn:
    try:
        if settings["judge"]:
            import psutil

            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    process.kill()
            shutil.rmtree(settings["scratch"], ignore_errors=True)
        _kill_others(settings)
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)  # the judge gave this process a group of its own
    finally:
        os._exit(0)
