"""An answer is spared a second marking only when that could not end differently."""

from dataclasses import replace

import pytest

import coursekit
from coursekit.grading.exercise import Credit, Criterion, Exercise, load_exercises
from coursekit.grading.guard import untraced
from coursekit.grading.judge import mark_here
from coursekit.grading.snapshots import snapshot
from tests.support import answer_source, run_source


def snapshot_of(source):
    home = run_source(source)
    return snapshot(home["f"], home, ())


PLAIN = """
import math
from collections import deque
A = [1]; B = [1]
def g(n, k=2): return math.sqrt(n - k) if n else f(deque(A + B))
def f(n): return [g(i) for i in n]
"""


def test_where_an_answer_was_typed_makes_no_difference():
    assert snapshot_of(PLAIN) == snapshot_of("unused = object()\n\n" + PLAIN) is not None


@pytest.mark.parametrize(
    ("old", "new"),
    [("n - k", "k - n"), ("k=2", "k=2.0"), ("B = [1]", "B = A"), ("import math", "import cmath as math")],
)
def test_any_other_change_does(old, new):
    assert snapshot_of(PLAIN) != snapshot_of(PLAIN.replace(old, new)) is not None


@pytest.mark.parametrize(
    "source",
    [
        "def f(name): return globals()[name]",
        "def f():\n    import __main__",
        "import random\ndraw = random.Random().choice\ndef f(): return draw([1])",
        "import functools\n@functools.cache\ndef f(): pass",
        "class Memory: pass\ndef f(): return Memory",
        "big = list(range(10**5))\ndef f(): return big",
    ],
)
def test_an_answer_that_may_hide_something_has_no_snapshot(source):
    assert snapshot_of(source) is None


@pytest.mark.parametrize(
    ("source", "scores"),
    [
        ("def piece(n): return 2\ndef f(): return 1", [1]),
        ("piece = abs\ndef f(): return piece(-1)", [1]),
        ("def piece(n): return 2\ndef g(): return piece(-1)\ndef f(): return g()", [1, 2]),
        ("calls = []\ndef f():\n    calls.append(0)\n    return len(calls)", [1, 2]),
        ("def f():\n    f.calls = getattr(f, 'calls', 0) + 1\n    return f.calls", [1, 2]),
    ],
)
def test_an_answer_that_falls_short_is_marked_again_if_that_could_help(source, scores):
    given = []

    def judge(answer, rng):
        given.append(answer())
        return Credit(given[-1], "")

    home = run_source(source)
    exercise = Exercise("f", "", [Criterion("", 3, judge)], uses={"piece": untraced(abs)})
    assert mark_here(exercise, home["f"], home).score == max(scores)
    assert given == scores


@pytest.mark.parametrize(("extra", "markings"), [("", 1), ("\n    calls.append(0)", 2)])
def test_a_kept_copy_is_marked_unless_it_is_exactly_what_passed(extra, markings, my_course, monkeypatch):
    monkeypatch.chdir(my_course)
    check, seen = coursekit.lesson(0), []
    exercise = check.lesson.exercises["towards"]
    counting = Criterion("", 1, lambda answer, rng: seen.append(answer((0, 0), (0, 1))))
    loaded = load_exercises(check.lesson.file("exercises"))
    monkeypatch.setitem(loaded, "towards", replace(exercise, criteria=[counting]))
    source = answer_source("towards").replace("def towards", "def step")
    home = run_source(f"{source}calls = []\ndef towards(me, gem):{extra}\n    return step(me, gem)")
    check("towards", home["towards"])
    assert seen == ["down"] * markings
    assert check.progress().entry(check.lesson, "towards").source
