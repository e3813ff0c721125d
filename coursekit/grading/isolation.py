"""How the process that runs a student's code is kept away from everything else."""

import contextlib
import json
import math
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from coursekit.core.files import MEGABYTE, kernel_cache
from coursekit.core.parallel import PACKAGE
from coursekit.grading.bundles import own_files
from coursekit.grading.earlier import files_before
from coursekit.grading.mirror import Files

SCRATCH = "/tmp/scratch"
WRITABLE = {SCRATCH: 300 * MEGABYTE, "/dev/shm": MEGABYTE}  # multiprocessing keeps its locks in the second
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
SPARE_UIDS = range(61184, 65520)  # set aside on Linux for short-lived users
CPU_SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")  # the cache holds code for the CPU that these name
PROGRAM = "from coursekit.grading.warm import main; main()"
FORK, IDLE = b"f", b"i"  # all that the judge and a fork server say to each other
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "GOMAXPROCS"), "1"),
    "JAVA_TOOL_OPTIONS": "-XX:ActiveProcessorCount=1",  # or it starts more threads than a sandbox allows
}

Launch = tuple[list[str], dict[str, str]]  # a command and its environment


@dataclass(frozen=True)
class Isolation:
    """`sandbox` is bubblewrap. `user` only changes user, for root in a container of its own."""

    kind: Literal["sandbox", "user", "none"] = "none"
    secrets: tuple[Path, ...] = ()  # hidden even if they lie inside a folder that Python needs
    megabytes: int = 1000
    deadline: float = math.inf  # on the monotonic clock, for the whole submission
    lane: int = 0  # an opponent's is 1. It runs as another user, with its own allowance of processes

    def launch(self, exercises: Path, files: Files, scratch: Path) -> Launch:
        """For a new Python, which runs one submission."""
        settings: dict[str, Any] = {"scratch": str(scratch), "judge": os.getpid()}
        if self.kind != "none":
            return self._confined(exercises, settings)
        paths = vars(files) | {"root": files.root.resolve()}
        settings["files"] = {name: str(path) for name, path in paths.items() if path}
        settings |= {"exercises": str(exercises.resolve()), "confined": False}
        return [sys.executable, "-P", "-c", PROGRAM, json.dumps(settings)], os.environ | ENVIRONMENT

    def server(self, exercises: Path) -> Launch:
        """For a sandbox that runs no submission itself, but forks for each."""
        return self._confined(exercises, {"forks": True})

    def _confined(self, exercises: Path, settings: dict[str, Any]) -> Launch:
        settings |= {"exercises": str(exercises.resolve()), "confined": True}
        cache = kernel_cache().parent
        if os.geteuid() == 0:  # no limit on processes holds for root
            settings["uid"] = SPARE_UIDS[(os.getpid() + self.lane * len(SPARE_UIDS) // 2) % len(SPARE_UIDS)]
        jail = []
        if self.kind == "sandbox":
            jail = self._bubblewrap(exercises.resolve(), as_root="uid" in settings, forks="forks" in settings)
            settings |= {
                "exercises": f"/course/exercises/{exercises.name}",
                "scratch": SCRATCH,
                "judge": None,
            }
            cache = Path("/cache")
        search_path = os.pathsep.join(map(str, [PACKAGE.parent, *_site_packages()]))
        environment = ENVIRONMENT | {"PYTHONPATH": search_path, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        environment["COURSEKIT_CACHE"] = str(cache)
        environment |= {name: os.environ[name] for name in CPU_SETTINGS if name in os.environ}
        python = [str(Path(sys.executable).resolve()), "-P", "-S", "-B", "-c", PROGRAM, json.dumps(settings)]
        return jail + python, environment

    def _bubblewrap(self, exercises: Path, as_root: bool, forks: bool = False) -> list[str]:
        """If it `forks`, each fork mounts its own writable folders and seals /proc: see `namespaces.py`."""
        command = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session", "--as-pid-1"]
        command += [f"--unshare-{kind}" for kind in ("ipc", "pid", "net", "uts", "cgroup-try")]
        command += ["--cap-drop", "ALL"]
        # Root keeps just enough to turn each worker into a user with no rights, and to enclose a fork.
        for name in ("SETUID", "SETGID", *(("SYS_ADMIN", "NET_ADMIN", "SETPCAP") * forks)) if as_root else ():
            command += ["--cap-add", f"CAP_{name}"]
        command += [] if as_root else ["--unshare-user"]
        command += ["--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--dir", SCRATCH]
        for folder, size in () if forks else WRITABLE.items():
            command += [
                "--perms",
                "1777",
                *(["--size", str(size)] * _can_limit(command[0])),
                "--tmpfs",
                folder,
            ]
        command += [*self._python_mounts(), *_course_mounts(exercises)]
        command += ["--dir", "/cache", "--ro-bind-try", str(kernel_cache()), "/cache/kernels", "--chdir", "/"]
        command += [] if forks else ["--remount-ro", "/proc"]
        return [*command, "--remount-ro", "/dev", "--remount-ro", "/"]

    def _python_mounts(self) -> list[str]:
        """The system, Python, its packages and ours, read-only and with every secret covered."""
        python, packages = Path(sys.executable).resolve(), _site_packages()
        shown = {*map(Path, SYSTEM), Path(sys.base_prefix).resolve(), python, PACKAGE, *packages}
        copies = [*(folder / "coursekit" for folder in packages), PACKAGE]
        copies += Path(sys.base_prefix).glob("lib/python*/*-packages/coursekit")
        secrets = {path.resolve() for path in (*self.secrets, *(c / "course" / "bundled" for c in copies))}
        hidden = {path for path in secrets - shown if path.exists() and shown.intersection(path.parents)}
        mounts, seals = [], []
        for path in sorted(shown | hidden, key=lambda path: (len(path.parts), path)):
            if path in shown:
                parents = (("--dir", str(parent)) for parent in reversed(path.parents[:-1]))
                mounts += [word for pair in parents for word in pair]  # made so that any user can pass
                mounts += ["--ro-bind-try", str(path), str(path)]
            elif path.is_dir():
                mounts += ["--tmpfs", str(path)]
                seals += ["--remount-ro", str(path)]
            else:
                mounts += ["--ro-bind", os.devnull, str(path)]
        return mounts + seals


@cache
def _can_limit(bubblewrap: str) -> bool:
    """Before 0.7 it cannot give a folder a size. Then the judge watches them: see `is_overfull`."""
    with contextlib.suppress(OSError):
        return b"--size" in subprocess.run([bubblewrap, "--help"], capture_output=True).stdout
    return False


def is_overfull(pid: int) -> bool:
    """Whether a process in a sandbox has written more than it may."""
    with contextlib.suppress(OSError):
        root = Path("/proc", str(pid), "root")
        is_inside = (root / SCRATCH[1:]).stat().st_dev != (root / "tmp").stat().st_dev
        if is_inside:
            return any(shutil.disk_usage(root / folder[1:]).used > size for folder, size in WRITABLE.items())
    return False


def versions(command: list[str], exercises: Path) -> list[tuple[int, int]]:
    """These change if a sandbox that is still running may hold old code, or have lost a secret's cover."""
    marks = ("--ro-bind", "--ro-bind-try", "--tmpfs", os.devnull)
    mounted = (Path(word) for before, word in pairwise(command) if before in marks)
    found = (path.stat() for path in (exercises, *mounted) if path.exists())
    return [(facts.st_ino, facts.st_ctime_ns) for facts in found]


def _course_mounts(exercises: Path) -> list[str]:
    """Only what the exercises need, and so no solutions."""
    mounts = ["--dir", "/course", "--ro-bind", str(exercises.parent), "/course/exercises"]
    if lent := [file for file in files_before(exercises) if file.parent != exercises.parent]:
        mounts = ["--dir", "/course", "--dir", "/course/exercises"]
        for file in (*lent, *exercises.parent.iterdir()):
            mounts += ["--ro-bind", str(file), f"/course/exercises/{file.name}"]
    for file in own_files(exercises):
        target = Path("/course", file.relative_to(exercises.parent.parent))
        mounts += ["--dir", str(target.parent), "--ro-bind", str(file), str(target)]
    return mounts


def _site_packages() -> list[Path]:
    return [
        Path(entry).resolve() for entry in sys.path if entry.endswith("-packages") and Path(entry).is_dir()
    ]
