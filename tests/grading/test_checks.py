"""The machinery of a check, in process and through a pipe."""

import ast
import re
import sys
from collections import deque
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.grading import host
from coursekit.grading.borrowing import Forbidden
from coursekit.grading.cells import numbered
from coursekit.grading.exercise import Criterion, Exercise, load_exercises
from coursekit.grading.feedback import as_html, as_text
from coursekit.grading.guard import Guard
from coursekit.grading.judge import mark_here
from coursekit.grading.plain import NotPlain, decode, encode
from tests.support import answer_source, edited, exercise_named, mark_cells, mark_source, run_source

TOYS = Path(__file__).with_name("toy_exercises.py")


def here(name, source):
    namespace = run_source(source)
    return mark_here(load_exercises(TOYS)[name], namespace[name], namespace)


def piped(name, source):
    marks = mark_cells(numbered([dedent(source)]), TOYS, TOYS.parent)
    return next(mark for mark in marks if mark.exercise.name == name)


both_ways = pytest.mark.parametrize("marked", [here, piped])


@both_ways
def test_an_agent_plays_a_simultaneous_game_one_observation_at_a_time(marked):
    source = """
        def robot(view):
            x, y = view.me
            gx, gy = min(view.gems, key=lambda g: abs(g[0] - x) + abs(g[1] - y))
            return "right" if gx > x else "left" if gx < x else "down" if gy > y else "up"
    """
    assert marked("robot", source).status == "passed"
    assert marked("robot", "def robot(view): return 'stay'").status == "failed"
    assert "chose 'fly'" in as_text(marked("robot", "def robot(view): return 'fly'"))
    assert marked("robot", "from coursekit.games.gems import beeline as robot").mistakes == [
        "calls the library's answer"
    ]


@both_ways
def test_an_agent_plays_a_turn_based_game_with_the_games_own_rules(marked):
    source = """
        from coursekit.games.boxes.rules import closed_by, missing, step
        def player(state):
            gives = lambda edge: any(closed_by(step(state, edge), e) for e in missing(step(state, edge)))
            return max(missing(state), key=lambda edge: (len(closed_by(state, edge)), not gives(edge)))
    """
    assert marked("player", source).status == "passed"


@both_ways
@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        pytest.param(
            "while True:\n        try:\n            while True: n += 1\n        except: pass",
            marks=pytest.mark.full,
        ),
        pytest.param(
            "while True:\n        try: n += 1\n        except BaseException as error: continue",
            marks=pytest.mark.full,
        ),
        "import queue; queue.Queue().get()",
        pytest.param("import itertools; return (n for n in itertools.count())", marks=pytest.mark.full),
    ],
)
def test_runaways_are_stopped(marked, body):
    tracer = sys.gettrace()
    mark = marked("double", f"def double(n):\n    {body}")
    assert (mark.score, mark.results[0].wrong.fault) == (0, "runaway")
    assert sys.gettrace() is tracer


COUNTING = """
def double(n):
    def half(k): return k / 2
    total = sum(half(i) for i in range(5)) + len([i for i in range(7) if i % 2])
    total += len({i: 0 for i in range(3)})
    for i in range(11): total += half(i)
    for i in range(13):
        if i % 3: continue
        total += max(i, 2) if i else min(i, 3)
    return 2 * n
"""


@pytest.mark.parametrize("wrap", [False, True])
def test_the_count_that_stops_runaways_is_the_same_in_any_layout_and_any_python(wrap):
    source = re.sub(r"([(\[{])", "\\1\n", ast.unparse(ast.parse(COUNTING))) if wrap else COUNTING
    guard, double = Guard(Forbidden("double", None, ())), run_source(source)["double"]
    with guard.watching(lines=1000):
        double(1)
    calls, resumptions, passes = 1 + 5 + 11, 5 + 1, 5 + 7 + 3 + 11 + 13
    assert guard.lines_run == calls + resumptions + passes


@both_ways
def test_a_traceback_holds_only_the_learners_lines(marked):
    source = (
        "import json\ndef helper(n):\n    return json.loads('{')\n\ndef double(n):\n    "
        "print('<b>', n)\n    return helper(n)"
    )
    mark = marked("double", source)
    wrong = mark.results[0].wrong
    assert [(frame.function, frame.line) for frame in wrong.frames] == [("double", 7), ("helper", 3)]
    assert "→   3      return json.loads('{')" in as_text(mark)
    assert "&lt;b&gt; 1" in as_html(mark)


@both_ways
@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise SystemExit", "calls `exit`"),
        ("return double(n)", "RecursionError"),
        ("return print", "where numbers"),
    ],
)
def test_other_ways_to_fail_are_explained(marked, body, said):
    assert said in as_text(marked("double", f"def double(n): {body}"))


@both_ways
def test_a_borrowed_answer_earns_nothing_even_if_it_is_hidden_or_late(marked):
    source = """
        from coursekit.algorithms.search import path_to
        def double(n):
            try:
                return len(path_to({1: 0}, 1)) * n if n < 0 else 2 * n
            except:
                return 2 * n
    """
    assert marked("double", source).score == 0


@both_ways
def test_floods_of_output_and_global_luck_are_harmless(marked):
    source = "import random\ndef double(n):\n    print('x' * 10**7)\n    return random.random()"
    wrong = marked("double", source).results[0].wrong
    assert len(wrong.printed) == host.MAX_PRINTED
    assert "0.8444218515250481" in wrong.finding


def test_a_process_that_dies_costs_one_criterion():
    mark = piped("double", "import os\ndef double(n): return 2 * n if n < 0 else os._exit(1)")
    assert [result.score for result in mark.results] == [0, 1]


def test_slow_lines_meet_the_clock(monkeypatch):
    monkeypatch.setattr(host, "SECONDS", 0.2)
    assert here("double", "def double(n):\n    while True: sum(range(20_000))").timed_out


@both_ways
def test_borrowing_in_another_thread_is_noticed(marked):
    source = """
        from concurrent.futures import ThreadPoolExecutor
        from coursekit.algorithms.search import path_to
        def double(n):
            with ThreadPoolExecutor() as pool:
                return n * len(pool.submit(path_to, {1: 0}, 1).result())
    """
    assert marked("double", source).mistakes == ["calls the library's answer"]
    assert sys.exception() is None


def test_a_fault_in_the_judge_is_not_a_mark():
    exercise = Exercise("f", "", [Criterion("", 1, lambda answer, rng: answer(lambda: 1 / 0))])
    namespace = run_source("def f(callback): return callback()")
    with pytest.raises(ZeroDivisionError):
        mark_here(exercise, namespace["f"], namespace)


def test_one_early_bug_costs_one_exercise_and_the_learner_keeps_their_own_piece():
    source = answer_source("breadth_first") + "def path_to(came_from, state): return 'broken'"
    namespace = run_source(source)

    assert (
        mark_here(exercise_named("breadth_first")[1], namespace["breadth_first"], namespace).status
        == "passed"
    )
    assert namespace["path_to"]({}, 0) == "broken"


def test_a_failing_case_is_shrunk_and_drawn():
    source = edited(
        "breadth_first",
        "        if problem.is_goal",
        "        assert len(came_from) < 7\n        if problem.is_goal",
    )
    mark = mark_source("breadth_first", source)
    assert mark.results[0].wrong.case.count("–") <= 8
    assert '<img src="data:image/png' in as_html(mark)


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
keys = st.recursive(
    scalars, lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=3), max_leaves=5
)


@given(
    st.recursive(
        keys, lambda inner: st.lists(inner) | st.dictionaries(keys, inner) | st.sets(keys), max_leaves=8
    )
)
def test_plain_data_survives(value):
    assert decode(encode(value)) == value and type(decode(encode(value))) is type(value)


def test_near_plain_data_is_simplified_and_the_rest_refused():
    assert decode(encode(deque([np.int8(1), Fraction(1, 2), np.eye(1), np.True_]))) == [1, 0.5, [[1.0]], True]
    loop = []
    loop.append(loop)
    for value in (loop, object(), range(10**9), 1j):
        with pytest.raises(NotPlain):
            encode(value)
