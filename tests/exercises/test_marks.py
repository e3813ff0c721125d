"""Every exercise of every lesson, against right, blank, mistaken and senseless answers."""

from importlib import import_module
from textwrap import dedent

import pytest

from coursekit.grading.cells import numbered
from coursekit.grading.feedback import as_html, as_text
from coursekit.grading.saved import mark_cells
from tests.support import COURSE, answer_source, exercise_named, mark_source

ANSWERS = [import_module(f"tests.exercises.answers_{lesson.number}") for lesson in COURSE.lessons]
NAMES = [name for lesson in COURSE.lessons for name in lesson.exercises]
CODED = [name for name in NAMES if not exercise_named(name)[1].is_prediction]
RIGHT = {name: sources for answers in ANSWERS for name, sources in answers.RIGHT.items()}
WRONG = {name: pairs for answers in ANSWERS for name, pairs in answers.WRONG.items()}
NONSENSE = [
    "None",
    "[]",
    "'text'",
    "-1",
    "float('nan')",
    "[[1], {}]",
    "{1: 2}",
    "(None, None)",
    "object()",
    "True",
    "10**400",
]


def is_challenge(name):
    """These play whole games, so the default run gives them fewer seeds."""
    return exercise_named(name)[1].title.startswith("Challenge")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)], ids=["some", "many"]
)
def test_the_solution_gets_full_marks(name, seeds):
    for seed in seeds[:: 4 if is_challenge(name) else 1]:
        mark = mark_source(name, answer_source(name), seed)
        assert mark.status == "passed", f"seed {seed}\n{as_text(mark)}"


@pytest.mark.parametrize("name", NAMES)
def test_a_differently_written_answer_gets_full_marks(name):
    for source in RIGHT[name]:
        for seed in range(1 if is_challenge(name) else 3):
            mark = mark_source(name, source, seed)
            assert mark.status == "passed", f"seed {seed}\n{as_text(mark)}"


@pytest.mark.parametrize("name", NAMES)
def test_the_blank_is_not_started(name):
    mark = mark_source(name, answer_source(name, solved=False))
    assert (mark.score, mark.status) == (0, "not_started")


@pytest.mark.parametrize(
    ("name", "mistake", "source"),
    [pytest.param(name, *pair, id=f"{name}: {pair[0]}") for name in CODED for pair in WRONG[name]],
)
def test_a_typical_mistake_loses_marks_and_is_named(name, mistake, source):
    for seed in range(1 if is_challenge(name) else 2):
        mark = mark_source(name, source, seed)
        assert mark.score < mark.max_score
        assert mark.mistakes[:1] == [mistake], as_text(mark)
    assert "Likely cause" in as_html(mark)


@pytest.mark.parametrize("name", CODED)
def test_nonsense_earns_nothing_and_breaks_nothing(name):
    for value in NONSENSE:
        mark = mark_source(name, f"def {name}(*arguments): return {value}")
        assert mark.status == "failed", f"{value}\n{as_text(mark)}"


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
@pytest.mark.parametrize("pick", [0, pytest.param(-1, marks=pytest.mark.slow)])
def test_feedback_is_the_same_in_process_and_through_a_pipe(lesson, pick, tmp_path):
    source = "\n".join(
        dedent(WRONG[name][pick][1] if name in WRONG else RIGHT[name][0]) for name in lesson.exercises
    )
    for piped in mark_cells(numbered([source]), lesson.file("exercises"), tmp_path):
        assert as_text(piped) == as_text(mark_source(piped.exercise.name, source))


def test_an_answer_may_fetch_an_earlier_lessons_search(tmp_path):
    source = """
        import coursekit
        from types import SimpleNamespace
        check = coursekit.lesson("10")
        search = check.mine("best_first")
        def speedrun(start):
            search(SimpleNamespace(start=0, is_goal=lambda state: True), lambda state, g: g)
            return by_hand(start)
    """
    cells = numbered([answer_source("speedrun").replace("def speedrun", "def by_hand"), dedent(source)])
    lesson, exercise = exercise_named("speedrun")
    [mark] = [m for m in mark_cells(cells, lesson.file("exercises"), tmp_path) if m.exercise is exercise]
    assert mark.status == "passed", as_text(mark)


@pytest.mark.parametrize("lesson", COURSE.lessons[1:], ids=lambda lesson: lesson.name)
def test_a_lesson_has_four_exercises_each_with_hints(lesson):
    coded = [exercise for exercise in lesson.exercises.values() if not exercise.is_prediction]
    assert len(coded) >= 4
    assert all(exercise.hints for exercise in coded)
