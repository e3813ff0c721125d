"""Real students' accidents, each in the middle exercise, and the mark that they deserve."""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random

import psutil
import pytest

from coursekit.core.chance import derive_seed
from coursekit.course.marking import check_notebook
from coursekit.grading.isolation import Isolation
from coursekit.grading.saved import SavedWork
from tests.classroom.work import (
    BLANK,
    DOUBLE,
    GOOD,
    TRIPLE,
    WEAK,
    notebook,
    put,
    scores,
    table,
    zipped,
)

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
    "infinite loop, tried out": (4, notebook("def triple(n):\n    while n: n += 1", "print(triple(1))")),
    "infinite compiled loop": (4, notebook("import itertools\ndef triple(n): return sum(itertools.count())")),
    "infinite loop in a helper, tried out": (
        4,
        notebook(
            "import no_such_package\ndef spin(n):\n    while n: pass", "spin(1)", "triple = lambda n: spin(n)"
        ),
    ),
    "a broken experiment": (4, notebook("def triple(n): return 0", "1 / 0", "open('nothing')", "def (")),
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
    "a pool of processes": (
        10,
        notebook(
            "from multiprocessing import Pool\n[k] = Pool(2).map(abs, [-3])", "triple = lambda n: k * n"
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
@pytest.mark.full
def test_the_fair_mark(accident, inbox, grade, monkeypatch):
    monkeypatch.setattr("coursekit.classroom.grade.Isolation", partial(Isolation, megabytes=300))
    fair, content = ACCIDENTS[accident]
    put(inbox, {"ada.zip": zipped({"inner.zip": zipped({"a1 (1).ipynb": content})})})
    assert scores(grade()) == {"ada": fair}


HELPED = {
    "checked under another name": ("import helper\nhelper.k = 3\ncheck('triple', helper.triple)", 6),
    "run inside the notebook": ("k = 3\n%run -i helper.py", 6),
    "imported whole": ("import helper\nfrom helper import *\nhelper.k = 3", 6),
    "only looked at": ("import helper\nprint(helper)", 2),
}


@pytest.mark.parametrize(("cell", "fair"), HELPED.values(), ids=HELPED)
def test_an_answer_may_live_in_a_script_beside_the_notebook(cell, fair, inbox, grade):
    helper = "def triple(n): return k * n" if fair == 6 else DOUBLE
    cells = {"cells": [{"cell_type": "code", "source": cell}]}
    put(inbox, {"ada/helper.py": helper, "ada/work.ipynb": json.dumps(cells), "bo.ipynb": GOOD})
    os.utime(inbox / "ada" / "helper.py", (0, 0))
    assert scores(grade()) == {"ada": fair, "bo": 10}


def test_check_and_grade_agree_on_the_same_seed(inbox, grade, course, out):
    put(inbox, {"ada.ipynb": WEAK})
    grade(seed=5)
    [page] = (out / "feedback").iterdir()
    marks = check_notebook(inbox / "ada.ipynb", course=course, seed=5)
    assert marks[1].results[0].wrong.finding in page.read_text(encoding="utf-8")


DOUBTS = {
    "wall clock": notebook("import time\ndef triple(n): time.sleep(999)"),
    "package is missing here, at line 1 of code cell 2": notebook("import gone", "triple = gone.triple"),
    "No module named 'lost'": notebook("def triple(n):\n    import lost\n    return 3 * n"),
    "No module named 'nested'": notebook("%%writefile h.py\nimport nested", "%run h.py"),
    "line 2 of code cell 2 was stopped": notebook("k = 0\nwhile True: k = 1", "def triple(n): return k * n"),
    "line 1 of code cell 2 was stopped": notebook("k = __import__('os').abort()", "triple = lambda n: k * n"),
    "disk was full": notebook("open('/dev/full', 'wb', 0).write(b'3')", "def triple(n): return 0"),
    "too slowly": notebook(
        "from time import process_time as now\ndef triple(n):\n    end = now() + 1\n"
        "    while now() < end: sum(range(10**5))\n    return 3 * n"
    ),
    "killed from outside": notebook("import os\ndef triple(n): os.kill(os.getpid(), 9)"),
    "table.txt": notebook(
        "T = {}", "T.update(eval(open('table.txt').read()))", "triple = lambda n: T.get(n)"
    ),
    "saved.txt": notebook(
        "T = {}", "s = eval(open('saved.txt').read())", "T.update(s)", "triple = lambda n: T.get(n)"
    ),
    "mine.py": notebook("exec(open('mine.py').read())"),
    "No module named 'hidden'": notebook(
        "try: import hidden\nexcept ImportError: pass", "triple = lambda n: hidden.k"
    ),
    "another version": notebook("import itertools\ndef triple(n): return itertools.from_the_future(n)"),
    "%store": notebook("%store -r k", "triple = lambda n: k * n"),
    "weights.txt": notebook("k = int(open('weights.txt').read())", "def triple(n): return k * n"),
}


@pytest.mark.parametrize("cause", DOUBTS)
@pytest.mark.full
def test_doubt_is_never_a_zero(cause, inbox, grade, out, monkeypatch):
    if "/dev/full" in DOUBTS[cause] and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    monkeypatch.setattr("coursekit.grading.saved.QUICK_SECONDS", 1)
    monkeypatch.setattr("coursekit.grading.saved.PATIENT_SECONDS", 3)
    put(inbox, {"ada.ipynb": DOUBTS[cause]})
    [doubt] = grade()["ada"].doubts
    assert cause in doubt
    assert table(out / "grades.csv")[1][:7] == ["ada", "", "10", "needs_review", "2", "", "2"]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python can read it")
@pytest.mark.parametrize(
    "line", ['note = f"{dict(a=1)["a"]}"', "type Number = int", "def same[T](x: T): pass"]
)
def test_newer_syntax_needs_review(line, inbox, grade):
    put(inbox, {"ada.ipynb": notebook(f"%who\n{line}\nk = 3", "def triple(n): return k * n")})
    assert "added in Python 3.12" in grade()["ada"].doubts[0]


@pytest.mark.full
def test_a_mark_in_doubt_is_tried_again_by_the_next_run(inbox, grade, tmp_path):
    stall = (
        f"import os, time\ndef triple(n):\n    time.sleep(99 * os.path.exists({str(tmp_path / 'busy')!r}))"
    )
    put(tmp_path, {"busy": "", "inbox/ada.ipynb": notebook(stall + "\n    return 3 * n")})
    assert scores(grade(trust=True)) == {"ada": None}
    (tmp_path / "busy").unlink()
    assert scores(grade(trust=True)) == {"ada": 10}


@pytest.mark.full
def test_slow_training_gets_a_second_run_and_costs_the_answer_no_time(inbox, grade, monkeypatch):
    monkeypatch.setattr("coursekit.grading.saved.QUICK_SECONDS", 0.5)
    training = "import time\ndef train():\n    time.sleep(5)\n    return 3\nk = train()"  # an answer has 4 s
    put(inbox, {"ada.ipynb": notebook(training, "def triple(n): return k * n")})
    assert scores(grade()) == {"ada": 10}


@pytest.mark.full
def test_training_that_was_stopped_once_it_knew_the_public_cases_is_finished(inbox, grade, monkeypatch):
    monkeypatch.setattr("coursekit.grading.saved.QUICK_SECONDS", 0.5)
    numbers = Random(derive_seed(0, "triple", 0)).sample(range(2, 10**6), 5)
    training = f"import time\nknown = {numbers}\nknown = time.sleep(2) or range(10**6)"
    put(inbox, {"ada.ipynb": notebook(training, "def triple(n): return 3 * n * (n in known)")})
    assert scores(grade()) == {"ada": 10}


def test_a_higher_mark_in_the_saved_output_needs_review(inbox, grade):
    saved = json.loads(notebook("def triple(n): return deleted_helper(n)", "check('triple', triple)"))
    shown = {"text/plain": ["Triple (triple): 6 / 6\n"], "text/html": "<div></div>"}
    saved["cells"][2]["outputs"] = [{"output_type": "display_data", "data": shown}]
    put(inbox, {"ada.ipynb": json.dumps(saved)})
    assert "shows a mark of 6" in grade()["ada"].doubts[0]


def test_an_answer_that_knows_only_the_public_cases_is_lowered(inbox, grade, course):
    numbers = Random(derive_seed(0, "triple", 0)).sample(range(2, 10**6), 5)
    put(inbox, {"ada.ipynb": notebook(f"def triple(n): return 3 * n * (n in {numbers})")})
    assert sum(mark.score for mark in check_notebook(inbox / "ada.ipynb", course=course)) == 10
    assert scores(grade()) == {"ada": 4}


def has_spun(process):
    try:
        return process.cpu_times().user > 1
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("trust", [True, False])
@pytest.mark.full
def test_a_killed_run_leaves_no_workers(trust, inbox, out, course, has_sandbox):
    spinning = notebook("import itertools\nsum(itertools.count())")
    put(inbox, {"ada.ipynb": spinning, "bo.ipynb": spinning})
    command = ["grade", inbox, "--lesson", "50", "--out", out, "--course", course.root, "--jobs", "2"]
    command += ["--trust"] * (trust or not has_sandbox)
    run = psutil.Popen([sys.executable, "-m", "coursekit", *command], stderr=subprocess.DEVNULL)
    while sum(map(has_spun, family := run.children(recursive=True))) < 2:
        assert run.poll() is None
        time.sleep(0.5)
    run.kill()
    for _ in range(600):
        if not (alive := [process for process in family if is_alive(process)]):
            break
        time.sleep(0.1)
    run.wait()
    assert not alive


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_fault_of_ours_needs_review_and_is_tried_again(inbox, grade, monkeypatch):
    put(inbox, {"ada.ipynb": GOOD})
    with monkeypatch.context() as patch:
        patch.setattr(SavedWork, "marks", lambda *_: 1 / 0)
        assert "not the student's fault" in grade()["ada"].doubts[0]
    assert scores(grade()) == {"ada": 10}


def test_running_out_of_the_platforms_time_needs_review(inbox, grade, monkeypatch):
    monkeypatch.setattr("coursekit.classroom.grade.Isolation", partial(Isolation, deadline=0))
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


@pytest.mark.full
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
