"""Finding an answer in notebooks as people write them."""

from pathlib import Path

import pytest

from coursekit.core.errors import InputError
from coursekit.grading import isolation
from coursekit.grading.cells import numbered, read_cells
from coursekit.grading.feedback import as_text
from coursekit.grading.program import Notebook
from coursekit.grading.shipped import shipped_with
from tests.support import COURSE, lesson_code, mark_cells

TOYS = Path(__file__).with_name("toy_exercises.py")
PLAIN = "def double(n): return 2 * n"
LOOKUP = "def double(n): return TABLE[n]"

NOTEBOOKS = {
    "the last definition": ["def double(n): return 0", PLAIN],
    "a helper defined later": ["def double(n): return add(n, n)", "add = None", "from operator import add"],
    "cells run out of order": [
        "TABLE = {n: twice(n) for n in range(-9, 9)}",
        "@cache\n" + LOOKUP,
        "def twice(n): return int(np.add(n, n))",
        "import numpy as np\nfrom functools import cache",
    ],
    "an earlier answer, by way of check.mine": [
        "import coursekit\ncheck = coursekit.lesson('50')\ndef two(): return 2",
        "(my_two,) = map(check.mine, ['two'])",
        "def double(n): return my_two() * n",
    ],
    "a compiled answer": ["import coursekit\n@coursekit.compile\n" + PLAIN],
    "a class": [
        "from dataclasses import dataclass\n@dataclass\nclass Two:\n    n: int = 2",
        "double = lambda n: Two().n * n",
    ],
    "a table from a loop": ["TABLE = {}\nfor i in range(-9, 9):\n    TABLE[i] = 2 * i\ni = 'reused'", LOOKUP],
    "a table from a call": ["TABLE = {}\ndef fill(t): t.update({1: 2, -4: -8})\nfill(TABLE)", LOOKUP],
    "a table from a global": [
        "def a():\n    global TABLE\n    TABLE = {1: 2, -4: -8}\ndef b(): a()",
        "b()",
        LOOKUP,
    ],
    "a table from a method": [
        "TABLE = {}\nclass A:\n    def fill(self): TABLE.update({1: 2, -4: -8})",
        "a = A()\na.fill()",
        LOOKUP,
    ],
    "a table through an alias": [
        "R = [{}]\nrow = R[0]\nrow[1] = 2\nfor r in R: r[-4] = -8\ndouble = R[0].get"
    ],
    "a registering decorator": [
        "F = []\ndef note(f): F.append(f)\n@note\ndef g(n): return 2 * n\ndef double(n): return F[0](n)"
    ],
    "a value that is later reused": ["k = 2\ndef double(n, k=k): return k * n\nk = 5"],
    "a wrapped answer": [PLAIN, "import functools; double = functools.cache(double)"],
    "a star import": ["from operator import *", "def double(n): return mul(n, 2)"],
    "postponed annotations": ["from __future__ import annotations", "def double(n: Unknown): return 2 * n"],
    "magics": [
        "%matplotlib inline\n!echo hello\nlen?",
        "%%time\nk = 1",
        "%time j = 2",
        "\n%who\ndef double(n):\n    %pwd\n    return k * j * n",
    ],
    "broken cells": [
        "def oops(:",
        "1 / 0\nimport nowhere",
        "return 3",
        "%%bash\nls (",
        PLAIN,
        "def double(n) oops",
    ],
    "exits and input": ["name = input()", PLAIN + "\nexit()", "import os; os._exit(1)"],
    "a written module": [
        "%%writefile helper.py\nTWO = 2",
        "from helper import TWO\ndef double(n): return TWO * n",
    ],
    "an exported %%time cell": [f"get_ipython().run_cell_magic('time', '', {PLAIN!r})"],
    "a name reused after the check": [
        "k = 2\ndef double(n): return k * n",
        "check('double', double)",
        "for k in 'ab': print(k)",
    ],
    "a helper mended below the check": [
        "k = 3\ndef double(n): return k * n",
        "check('double', double)",
        "k = 2",
    ],
    "another name": ["def mine(n): return 2 * n", "check('double', mine)"],
    "the stub left below": [PLAIN, "def double(n):\n    raise NotImplementedError"],
    "an indented cell": ["    def double(n):\n        return 2 * n"],
    "a table through a lambda": [
        "TABLE = {}\nteach = lambda n: TABLE.update({n: 2 * n})",
        "teach(1), teach(-4)",
        LOOKUP,
    ],
    "a table through a callback": [
        "import timeit\nTABLE = {}\ndef build(): TABLE.update({1: 2, -4: -8})",
        "print(timeit.timeit(build, number=1))",
        LOOKUP,
    ],
    "a missing package beside a needed one": [
        "import no_such_package, operator",
        "def double(n): return operator.mul(n, 2)",
    ],
    "an error that saved the table": ["TABLE = {1: 2, -4: -8}", "1 / 0\nTABLE.clear()", LOOKUP],
    "a wrong experiment after the check": [PLAIN, "check('double', double)", "def double(n): return 0"],
    "a search with the check in it": [
        "for k in range(4):\n    if check('double', lambda n: k * n).score == 2:\n        break",
        "double = lambda n, k=k: k * n",
    ],
    "the last output": ["1 + 1", "k = _", "def double(n): return k * n"],
    "an earlier output": ["1 + 1", "len('abc')\nk = Out[1] * _1 * _ // 4", "def double(n): return k * n"],
    "a display that is updated": [
        "def train():\n    display(0, display_id=True).update(1)\n    return 2",
        "k = train()",
        "def double(n): return k * n",
    ],
    "captured output": ["%%capture out\nprint(2)", "def double(n): return int(out.stdout) * n"],
    "a script that fails at its end": [f"%%writefile more.py\n{PLAIN}\n1 / 0", "%run more.py"],
    "a cached numba function": [
        "import numba\n@numba.njit(cache=True)\ndef two(): return 2\nk = two()",
        "double = lambda n: k * n",
    ],
    "top-level await": ["import asyncio\nk = await asyncio.sleep(0, 2)", "def double(n): return k * n"],
    "a thread that serves the answer": [
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(int)",
        "def double(n): return pool.submit(lambda: 2 * n).result()",
    ],
    "a script that is run": ["%%writefile more.py\nk = 2", "run more.py", "def double(n): return k * n"],
    "an install": ["!pip install nothing\n%pip install nothing", PLAIN],
    "a crash between the table and the answer": ["TABLE = {1: 2, -4: -8}", "import os; os.abort()", LOOKUP],
    "deep recursion": [
        "import sys\nsys.setrecursionlimit(9000)",
        "def double(n, d=5000): return double(n, d - 1) if d else 2 * n",
    ],
}


def mark(cells, folder):
    return mark_cells(cells, TOYS, folder)[0]


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_full_marks(cells, tmp_path):
    result = mark(numbered(cells), tmp_path)
    assert result.status == "passed", as_text(result)


@pytest.mark.parametrize(
    "name", ["a name reused after the check", "a crash between the table and the answer"]
)
def test_a_system_without_fork_marks_the_same(name, tmp_path, monkeypatch):
    monkeypatch.delattr("os.fork", raising=False)
    monkeypatch.setattr(isolation, "PROGRAM", f"import os; vars(os).pop('fork', 0); {isolation.PROGRAM}")
    monkeypatch.setattr("coursekit.grading.saved.QUICK_SECONDS", 0.5)
    assert mark(numbered(["while True: pass", *NOTEBOOKS[name]]), tmp_path).status == "passed"
    dying = mark(numbered(["import os\ndef double(n): return 2 * n if n < 0 else os._exit(1)"]), tmp_path)
    assert [result.score for result in dying.results] == [0, 1]


def test_jupytext_comments_out_magics_that_the_kernel_ran(tmp_path):
    (tmp_path / "more.py").write_text("j = 1")
    (tmp_path / "work.py").write_text(
        "# %%\n# %run more.py\n# k = %time 2\n\n# %%\ndouble = lambda n: j * k * n\n"
    )
    assert mark(read_cells(tmp_path / "work.py"), tmp_path).status == "passed"


def test_mine_lends_the_librarys_piece_in_place_of_one_that_would_fail(tmp_path):
    astar = "def astar(problem, h): return search(problem, lambda state, g: g + h(state))"
    cells = numbered(["def best_first(problem, f): return []", "search = check.mine('best_first')", astar])
    marks = mark_cells(cells, COURSE.lesson("01").file("exercises"), tmp_path)
    assert [mark.exercise.name for mark in marks if mark.status == "passed"] == ["astar"]


def test_a_failed_import_is_named(tmp_path):
    assert "No module named 'gone'" in as_text(
        mark(numbered(["from gone import k", "double = lambda n: k * n"]), tmp_path)
    )


def chosen(lesson, *more, thorough=True):
    cells = numbered([*lesson_code(lesson, solved=True), *more])
    program = Notebook(cells, lesson.exercises, shipped_with(lesson.file("exercises"))).as_written(
        1, thorough
    )
    return "\n".join(statement.source for (statement,) in program.blocks)


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_no_demonstration_of_a_solved_lesson_is_run(lesson):
    assert "coursekit.labs" not in chosen(lesson) and "coursekit.views" not in chosen(lesson)


def test_a_demonstration_is_run_if_it_was_edited_or_the_learner_uses_what_it_makes():
    lesson, race = COURSE.lesson("00"), 'coursekit.play("gems", robot, "random", map="meadow")'
    assert "robot = gems" not in chosen(lesson, "def mine(robot): return robot")
    assert "robot = gems" in (quick := chosen(lesson, "print(robot)", thorough=False)) and race not in quick
    assert race in chosen(lesson, "print(robot)") and race in chosen(lesson, "eval('robot')")
    assert "games=7" not in chosen(COURSE.lesson("15"), "rehearse('football', football_agent, games=7)")
    assert "seed=4" in chosen(lesson, 'coursekit.play("gems", "champion", "champion", seed=4)')


def test_a_syntax_error_in_the_answer_is_pointed_at(tmp_path):
    result = mark(numbered(["x = 1", "def double(n):\n    return 2 *"]), tmp_path)
    assert result.status == "failed"
    assert "code cell 2" in as_text(result) and "→   2" in as_text(result)


def test_an_answer_that_fails_to_define_is_not_called_unstarted(tmp_path):
    assert "NameError" in as_text(mark(numbered(["@missing\n" + PLAIN]), tmp_path))


def test_a_script_with_a_broken_function_and_a_module_beside_it(tmp_path):
    (tmp_path / "helpers.py").write_text("TWO = 2")
    text = "\ufeffimport helpers\ndef broken(:\n    pass\ndef double(n):\n    return helpers.TWO * n\n"
    (tmp_path / "work.PY").write_bytes(text.replace("\n", "\r\n").encode())
    assert mark(read_cells(tmp_path / "work.PY"), tmp_path).status == "passed"


@pytest.mark.parametrize(
    "text", ["", "[]", '{"cells": 3}', '{"cells": [{"cell_type": "code", "source": [1]}]}']
)
def test_other_files_are_refused(tmp_path, text):
    (tmp_path / "work.ipynb").write_text(text)
    with pytest.raises(InputError, match=r"work\.ipynb"):
        read_cells(tmp_path / "work.ipynb")


def test_an_answer_may_fetch_a_piece_of_an_earlier_lesson(tmp_path):
    source = (
        "import coursekit\ncheck = coursekit.lesson('13')\n"
        "def pursue(x, y): return check.mine('rescale')(1, 0, 1) * 2 * y / (x * x + y * y)\n"
        "def offset(*points): return check.mine('nonesuch')(*points)"
    )
    marks = mark_cells(numbered([source]), COURSE.lesson("13").file("exercises"), tmp_path)
    by_name = {mark.exercise.name: mark for mark in marks}
    assert by_name["pursue"].status == "passed"
    assert "Copy it into this notebook" in by_name["offset"].results[0].wrong.finding
