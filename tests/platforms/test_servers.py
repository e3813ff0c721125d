"""Grading where the sandbox is old, or cannot start."""

import os
import shutil
import sys

import pytest

from coursekit.classroom.grade import grade_class
from coursekit.core.errors import InputError
from coursekit.grading import isolation, launching
from coursekit.grading.advice import how_to_get_a_sandbox
from tests.classroom.work import put, scores
from tests.support import answer_source, lacking

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

FILLS_THE_DISK = """
import time
def towards(me, gem):
    with open("/dev/shm/big", "wb") as file:
        file.write(bytes(5_000_000))
    time.sleep(20)
"""


@pytest.fixture
def bubblewrap(tmp_path, monkeypatch):
    """Puts a script in its place."""

    def replace_with(script):
        put(tmp_path, {"bin/bwrap": f"#!/bin/sh\n{script}\n"})
        (tmp_path / "bin" / "bwrap").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    return replace_with


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}, "apparmor_parser -r"),
        (
            {"proc/sys/kernel/unprivileged_userns_clone": "0\n"},
            "sysctl -w kernel.unprivileged_userns_clone=1",
        ),
        ({"proc/sys/user/max_user_namespaces": "0\n"}, "sysctl -w user.max_user_namespaces"),
        ({".dockerenv": "", "proc/sys/user/max_user_namespaces": "0\n"}, "docker run"),
        ({}, "bwrap --unshare-all"),
    ],
)
def test_the_advice_fits_the_system(files, words, bubblewrap, tmp_path):
    bubblewrap("exit 1")
    put(tmp_path / "root", files)
    assert words in how_to_get_a_sandbox(tmp_path / "root")


def test_with_no_sandbox_nothing_is_run(bubblewrap, tmp_path):
    bubblewrap("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    put(tmp_path, {"inbox/ana.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n{answer_source('towards')}"})
    with pytest.raises(InputError, match=r"(?s)uid map: Permission denied.*only in a sandbox"):
        grade_class(tmp_path / "inbox", "00", tmp_path / "out")
    assert not (tmp_path / "ran").exists()


def test_a_bubblewrap_that_cannot_limit_a_folder(bubblewrap, tmp_path, monkeypatch):
    if not (real := shutil.which("bwrap")):
        lacking("bubblewrap is not on PATH")
    bubblewrap(f'case " $* " in *" --size "* | " --help ") exit 1;; esac\nexec {real} "$@"')
    monkeypatch.setattr(launching, "_server", lambda *_: None)  # a fork would limit its own folders
    put(tmp_path / "inbox", {"ana.py": answer_source("towards"), "bo.py": FILLS_THE_DISK})
    report = grade_class(tmp_path / "inbox", "00", tmp_path / "out", jobs=1)
    assert scores({grade.student: grade for grade in report.grades}) == {"ana": 2, "bo": None}
    assert "more than the sandbox holds" in report.grades[1].doubts[0]


def test_a_sandbox_looks_for_code_that_was_compiled_for_the_same_cpu(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    _, environment = isolation.Isolation("user").server(tmp_path / "exercises" / "00_x.py")
    assert environment["NUMBA_CPU_NAME"] == "generic"
