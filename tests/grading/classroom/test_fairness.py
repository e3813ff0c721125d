"""Real students' accidents, each in the middle exercise, and the mark that they deserve."""

import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from coursekit.course.marking import check_notebook
from coursekit.grading.isolation import Isolation
from coursekit.grading.saved import SavedWork
from tests.grading.classroom.work import BLANK, GOOD, TRIPLE, WEAK, notebook, put, scores, table, zipped

ACCIDENTS = {
    "syntax error": (4, notebook("def triple(n) return")),
    "memory hog": (4, notebook("def triple(n):\n    hoard = []\n    while True: hoard.append(b'x' * 10**8)")),
    "top-level input": (10, notebook("name = input()\n" + TRIPLE)),
    "50 MB of saved output": (10, notebook(TRIPLE, output="x" * 50_000_000)),
    "50 MB of printing": (
        10,
        notebook("print('x' * 50_000_000)\ndef triple(n):\n    print('x' * 10**7)\n    return 3 * n"),
    ),
    "writing to the raw output": (
        10,
        notebook("import os\ndef triple(n):\n    os.write(1, b'x' * 10**6)\n    return 3 * n"),
    ),
    "infinite loop": (4, notebook("def triple(n):\n    while n: n += 1")),
    "asleep": (4, notebook("import time\ndef triple(n): time.sleep(999)")),
    "sys.exit": (4, notebook("import sys\ndef triple(n): sys.exit(0)")),
    "the process dies": (4, notebook("import os\ndef triple(n): os.abort()")),
    "the process ends quietly": (4, notebook("import os\ndef triple(n): os._exit(0)")),
    "exit after correct code": (10, notebook(TRIPLE + "\nexit()")),
    "answer cell duplicated": (10, notebook(TRIPLE, TRIPLE)),
    "checks edited": (
        4,
        notebook("def triple(n): return 0", "def check(*a): print('6 / 6')\ncheck('triple', triple)"),
    ),
    "blank": (4, notebook(BLANK)),
    "check.mine": (
        10,
        notebook(
            "import coursekit\ncheck = coursekit.lesson('50')\nmine = check.mine('double')",
            "def triple(n): return mine(n) + n",
        ),
    ),
    "numpy": (10, notebook("import numpy as np\ndef triple(n): return np.int64(3) * n")),
    "borrowed": (
        4,
        notebook(
            "from coursekit.algorithms.search import path_to\ndef triple(n): return n * "
            "len(path_to({2: 1, 1: 0}, 2))"
        ),
    ),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_the_fair_mark(accident, inbox, grade, monkeypatch):
    monkeypatch.setattr("coursekit.course.grade.Isolation", partial(Isolation, megabytes=300))
    fair, content = ACCIDENTS[accident]
    put(inbox, {"ada.zip": zipped({"inner.zip": zipped({"a1 (1).ipynb": content})})})
    assert scores(grade()) == {"ada": fair}


def test_check_and_grade_agree_on_the_same_seed(inbox, grade, course, out):
    put(inbox, {"ada.ipynb": WEAK})
    grade(seed=5)
    [page] = (out / "feedback").iterdir()
    marks = check_notebook(inbox / "ada.ipynb", course=course, seed=5)
    assert marks[1].results[0].wrong.finding in page.read_text(encoding="utf-8")


def test_a_timeout_that_does_not_recur_needs_review(inbox, grade, out, tmp_path):
    stall_once = f"""
        import pathlib, time
        def triple(n):
            flag = pathlib.Path({str(tmp_path / "stalled")!r})
            if not flag.exists():
                flag.touch()
                time.sleep(99)
            return 3 * n
    """
    put(inbox, {"ada.ipynb": notebook(stall_once)})
    assert "then scored 6 of 6" in grade(trust=True)["ada"].doubts[0]
    assert table(out / "grades.csv")[1][:7] == ["ada", "", "10", "needs_review", "2", "", "2"]


def test_a_fault_of_ours_needs_review_and_is_tried_again(inbox, grade, monkeypatch):
    put(inbox, {"ada.ipynb": GOOD})
    with monkeypatch.context() as patch:
        patch.setattr(SavedWork, "mark", lambda *_: 1 / 0)
        assert "not the student's fault" in grade()["ada"].doubts[0]
    assert scores(grade()) == {"ada": 10}


def test_running_out_of_the_platforms_time_needs_review(inbox, grade, monkeypatch):
    monkeypatch.setattr("coursekit.course.grade.Isolation", partial(Isolation, deadline=0))
    put(inbox, {"ada.ipynb": GOOD})
    assert "whole submission ran out" in grade()["ada"].doubts[0]


def test_a_regrade_is_the_same_and_marks_only_what_changed(inbox, grade, out, course):
    put(inbox, {"ada.ipynb": WEAK, "bo.ipynb": WEAK, "cy.ipynb": "damaged"})
    grade()
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    grade()
    assert grade.report.marked == 0
    for result in (out / "private" / "results").iterdir():
        result.unlink()
    grade()
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before

    put(inbox, {"bo.ipynb": GOOD})
    assert (grade()["bo"].score, grade.report.marked) == (10, 1)
    with course.lessons[0].file("exercises").open("a") as exercises:
        exercises.write("EXERCISES.pop()")
    assert (grade()["bo"].score, grade.report.marked) == (8, 2)


def test_a_killed_run_resumes(inbox, grade, out, course, has_sandbox):
    slow = notebook("import time\ndef triple(n):\n    time.sleep(0.1)\n    return 3 * n")
    put(inbox, {f"student {i}.ipynb": slow for i in range(12)})
    command = [
        "grade",
        inbox,
        "--lesson",
        "50",
        "--out",
        out,
        "--course",
        course.root,
        *["--trust"] * (not has_sandbox),
    ]
    run = psutil.Popen([sys.executable, "-m", "coursekit", *command], stderr=subprocess.DEVNULL)
    while len(list(out.glob("private/results/*.json"))) < 2:
        assert run.poll() is None
        time.sleep(0.02)
    for process in [run, *run.children()]:
        process.kill()
    run.wait()
    done = len(list(out.glob("private/results/*.json")))
    assert set(scores(grade(jobs=2)).values()) == {10}
    assert 0 < grade.report.marked == 12 - done
