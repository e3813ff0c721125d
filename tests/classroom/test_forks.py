"""A fork of a warm sandbox is as confined as a new sandbox, and has nothing of the student before it."""

import ast
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from coursekit.grading import isolation, launching
from coursekit.grading.isolation import Isolation
from coursekit.grading.mirror import Files
from coursekit.grading.process import WarmProcess
from tests.classroom.work import put

SANDBOX = Isolation("sandbox")
REPORT = "\ncheck._worker._send(repr(seen))"
LOOK_AROUND = """
import os, socket, sys
def read(path): return open(path).read().splitlines()
def status(pid):
    fields = ("Uid", "Gid", "Groups", "CapInh", "CapPrm", "CapEff", "CapAmb",
              "NoNewPrivs", "NSp", "NSsid", "SigIgn", "SigBlk")
    return [line for line in read(f"/proc/{pid}/status") if line.startswith(fields)]
def mounts():  # the last on each path covers the others
    rows = [line.split() for line in read("/proc/self/mounts")]
    return {row[1]: row[2:4] for row in rows}
def loopback():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return socket.socket().connect_ex(server.getsockname())
seen = {
    "status": [status(1), status("self")], "limits": read("/proc/self/limits"), "mounts": mounts(),
    "processes": sorted(filter(str.isdigit, os.listdir("/proc"))), "open": os.listdir("/proc/self/fd"),
    "network": [socket.if_nameindex(), loopback()], "environment": dict(os.environ), "folder": os.getcwd(),
}
"""
LEAVE_TRACES = """
import builtins, ctypes, os, subprocess
builtins.trace = os.environ["TRACE"] = "trace"
for folder in ("/tmp/scratch", "/dev/shm"): open(folder + "/trace", "w").close()
assert ctypes.CDLL(None).shmget(7, 4096, 0o1666) >= 0
subprocess.Popen(["sleep", "60"], start_new_session=True)
seen = None
"""
FIND_TRACES = """
import builtins, os
seen = {
    "name": hasattr(builtins, "trace"), "environment": "TRACE" in os.environ,
    "files": [f for f in ("/tmp/scratch/trace", "/dev/shm/trace", "ada.txt") if os.path.exists(f)],
    "memory": open("/proc/sysvipc/shm").readlines()[1:],
    "processes": sorted(filter(str.isdigit, os.listdir("/proc")))[2:],
}
"""


@pytest.fixture
def run(sandbox, course, tmp_path, monkeypatch):
    """Gives the code's value of `seen`, and notes how its process was started."""

    def run(code, folder=tmp_path / "empty", isolation=SANDBOX):
        folder.mkdir(exist_ok=True)
        source = f"exec({code + REPORT!r})"
        with closing(WarmProcess(run.exercises, Files(folder), isolation)) as warm:
            run.server = getattr(warm.process, "server", None)
            reply = warm.exchange({"run": ["<test>", 1, source], "needs": None})
        assert isinstance(reply, str), reply
        return ast.literal_eval(reply)

    monkeypatch.setenv("COURSEKIT_CACHE", str(tmp_path / "cache"))  # a change to it would replace the server
    run.exercises = course.root / "exercises" / "50_sums.py"
    yield run
    launching.stop_servers()


@pytest.fixture
def forks(run):
    """Root can always make namespaces inside a sandbox, but some systems forbid it to other users."""
    run("seen = None")
    if not run.server and os.geteuid():
        pytest.skip("this system allows no namespaces inside a sandbox")
    assert run.server
    return run.server


def test_a_fork_sees_just_what_a_new_sandbox_sees(run, forks, monkeypatch):
    forked = run(LOOK_AROUND)
    monkeypatch.setattr(launching, "_server", lambda *_: None)
    fresh = run(LOOK_AROUND)
    assert not run.server
    mounts, expected = forked.pop("mounts"), fresh.pop("mounts")
    assert forked == fresh
    if not isolation._can_limit("bwrap"):  # then only a fork's writable folders have a size
        expected |= {folder: mounts[folder] for folder in isolation.WRITABLE}
    assert expected.items() <= mounts.items()
    assert all(mounts[path][1].startswith("ro,") for path in mounts.keys() - expected.keys())


def test_a_student_leaves_nothing_for_the_next(run, forks, tmp_path):
    put(tmp_path, {"ada/ada.txt": "hers"})
    assert all(run(LEAVE_TRACES + FIND_TRACES, tmp_path / "ada").values())
    first = run.server
    assert not any(run(FIND_TRACES).values())
    assert run.server is first


def test_a_link_among_the_files_is_not_followed(run, tmp_path):
    put(tmp_path, {"ada/own": "hers", "private/seed": "secret"})
    (tmp_path / "ada" / "file").symlink_to(tmp_path / "private" / "seed")
    (tmp_path / "ada" / "folder").symlink_to(tmp_path / "private")
    assert run("import os; seen = os.listdir()", tmp_path / "ada") == ["own"]


@pytest.mark.parametrize(
    "shared",
    [
        "import mmap; KEPT = mmap.mmap(-1, 4096)",
        "KEPT = open(__file__)",
        "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()",
    ],
)
def test_exercises_that_forks_would_share_or_break_get_a_new_python(run, shared):
    run.exercises.write_text(f"{run.exercises.read_text()}\n{shared}")
    assert run("seen = 7") == 7
    assert not run.server


def test_changed_exercises_get_a_new_server(run, forks):
    run.exercises.write_text(f"{run.exercises.read_text()}\nimport os; os.changed = True")
    assert run("import os; seen = os.changed")


def test_a_secret_stays_covered_when_its_folder_is_made_again(run, forks, monkeypatch, tmp_path):
    results = Path(tmp_path, "site-packages", "results")
    put(results, {"seed": "secret"})
    monkeypatch.syspath_prepend(results.parent)
    look, isolation = f"import os; seen = os.listdir({str(results)!r})", replace(SANDBOX, secrets=(results,))
    assert run(look, isolation=isolation) == []
    results.rename(tmp_path / "old")
    put(results, {"seed": "another secret"})
    assert run(look, isolation=isolation) == []


def test_a_server_that_has_died_is_replaced(run, forks):
    forks.process.kill()
    forks.process.wait()
    assert run("seen = 7") == 7
    assert run.server not in (None, forks)
