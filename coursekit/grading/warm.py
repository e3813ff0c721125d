"""The warm process: it imports once, then forks a worker for each exercise of one submission.

It runs inside the sandbox and knows nothing secret. Where there is no fork, it is its own worker.
"""

import contextlib
import json
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from coursekit.core.files import MEGABYTE
from coursekit.grading.exercise import load_exercises
from coursekit.grading.worker import serve

MAX_PROCESSES, MAX_OPEN_FILES, MAX_FILE_BYTES = 16, 64, 100 * MEGABYTE
JUDGE_IS_GONE = 3


def main() -> None:
    """The one argument is JSON: `exercises`, `files`, and for confinement `scratch`, `uid` and `cache`."""
    settings = json.loads(sys.argv[1])
    exercises = load_exercises(lesson := Path(settings["exercises"]))
    attachments = read_folder(Path(settings["files"])) if "scratch" in settings else {}
    if "scratch" in settings:
        _link_cache(settings["cache"], Path(tempfile.mkdtemp(dir=settings["scratch"])))
    for exercise in exercises.values():
        exercise.warm_up()
    # Move the pipe away from the standard streams, where the learner's code could disturb it.
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that, as the sandbox's first process, it is deaf to it
    while hasattr(os, "fork") and (worker := os.fork()):
        _, status = os.waitpid(worker, 0)
        _kill_leftovers(settings)
        if status:
            return
    if "scratch" in settings:
        _confine(settings, attachments)
    else:
        os.chdir(settings["files"])
    sys.path.append(str(Path.cwd()))  # for modules beside the notebook, as in a kernel
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os._exit(0 if serve(lesson, exercises, questions, replies) else JUDGE_IS_GONE)


def read_folder(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".ipynb")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def _confine(settings: dict[str, Any], attachments: dict[Path, bytes]) -> None:
    """Give up privileges, accept limits, and move into a fresh copy of the student's files."""
    import resource

    _become(settings.get("uid"))
    for needed in (
        os.__file__,
        __file__,
    ):  # otherwise every import would fail, and look like the student's fault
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
    for leftover in Path(settings["scratch"]).iterdir():  # of the previous exercise
        shutil.rmtree(leftover, ignore_errors=True)
        with contextlib.suppress(OSError):
            leftover.unlink()
    home = Path(tempfile.mkdtemp(dir=settings["scratch"]))
    os.environ.update(HOME=str(home), TMPDIR=str(home))
    os.chdir(home)
    for path, content in attachments.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    attachments.clear()
    _link_cache(settings["cache"], home)


def _link_cache(cache: str, home: Path) -> None:
    """numba will not read a cache that it cannot write to, so it gets links to the read-only one."""
    os.environ["COURSEKIT_CACHE"] = str(home / ".cache")
    with contextlib.suppress(OSError):
        shutil.copytree(cache, home / ".cache" / "kernels", copy_function=os.symlink)


def _become(uid: int | None) -> None:
    if uid is not None:
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)


def _kill_leftovers(settings: dict[str, Any]) -> None:
    """End whatever the worker started. A signal to -1 reaches only the sandbox, or only that user."""
    if os.getpid() == 1 or "uid" in settings:
        if not os.fork():
            try:
                _become(settings.get("uid"))
                os.kill(-1, signal.SIGKILL)
            finally:
                os._exit(0)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
