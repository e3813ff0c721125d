"""Every exercise of every lesson, against right, blank, mistaken and senseless answers."""

from importlib import import_module
from textwrap import dedent

import pytest

from coursekit.grading import Mistake, diagnosis
from coursekit.grading.cells import numbered, started
from coursekit.grading.feedback import as_html, as_text
from coursekit.grading.judge import mark_ours
from tests.support import COURSE, answer_source, each_lesson, exercise_named, mark_cells, mark_source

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


def is_slow(name):
    return exercise_named(name)[1].is_slow


def case(name, *rest, label="", is_extra=False):
    """The default run leaves out the slow exercises, and whatever is extra."""
    marks = [pytest.mark.full] * (is_extra or is_slow(name))
    return pytest.param(name, *rest, id=f"{name}{label}", marks=marks)


def require_passed(name, source, seeds):
    for seed in seeds:
        mark = mark_source(name, source, seed)
        assert mark.status == "passed", f"seed {seed}\n{as_text(mark)}"


def require_named(mark, mistake):
    assert mark.score < mark.max_score
    assert mark.mistakes[:1] == [mistake], as_text(mark)
    assert "Likely cause" in as_text(mark)


def marked(name, wrong, seed=0):
    """A wrong answer is either source code, or one of the exercise's own implementations."""
    if isinstance(wrong, str):
        return mark_source(name, wrong, seed)
    return mark_ours(exercise_named(name)[1], wrong, seed)


MISTAKES = [
    *((name, *pair) for name in CODED for pair in WRONG.get(name, ())),
    *(
        (name, mistake.name, implementation)
        for name in CODED
        for mistake in exercise_named(name)[1].mistakes
        for implementation in mistake.implementations
    ),
]


@pytest.mark.parametrize("name", list(map(case, NAMES)))
def test_the_solution_gets_full_marks(name):
    require_passed(name, answer_source(name), [0])


@pytest.mark.full
@pytest.mark.parametrize("name", CODED)
def test_the_solution_gets_full_marks_on_private_cases(name):
    require_passed(name, answer_source(name), [8] if is_slow(name) else range(1, 5))


@pytest.mark.slow
@pytest.mark.parametrize("name", CODED)
def test_the_solution_gets_full_marks_on_many_seeds(name):
    require_passed(name, answer_source(name), range(4, 200, 4 if is_slow(name) else 1))


@pytest.mark.parametrize("name", list(map(case, NAMES)))
def test_a_differently_written_answer_gets_full_marks(name):
    for source in RIGHT[name]:
        require_passed(name, source, [0])


@pytest.mark.parametrize("name", list(map(case, NAMES)))
def test_the_blank_is_not_started(name):
    mark = mark_source(name, answer_source(name, solved=False))
    assert (mark.score, mark.status) == (0, "not_started")
    assert name not in started(numbered([answer_source(name, solved=False)]))


def mistake_cases():
    """The default run tries one way of making each mistake."""
    seen = set()
    for name, mistake, wrong in MISTAKES:
        yield case(name, mistake, wrong, label=f": {mistake}", is_extra=(name, mistake) in seen)
        seen.add((name, mistake))


@pytest.mark.parametrize(("name", "mistake", "wrong"), list(mistake_cases()))
def test_a_typical_mistake_loses_marks_and_is_named(name, mistake, wrong):
    require_named(mark := marked(name, wrong), mistake)
    if is_slow(name):  # the others are drawn by the next test
        assert "Likely cause" in as_html(mark)


@pytest.mark.full
@pytest.mark.parametrize("name", [name for name in CODED if not is_slow(name)])
@pytest.mark.parametrize("stride", [8, pytest.param(1, marks=pytest.mark.slow)], ids=["a sample", "all"])
def test_private_cases_tell_right_from_wrong_and_every_failure_can_be_drawn(name, stride):
    for source in RIGHT[name]:
        require_passed(name, source, [1, 2])
    for _, mistake, wrong in [row for row in MISTAKES if row[0] == name][::stride]:
        require_named(mark := marked(name, wrong, seed=1), mistake)
        assert "Likely cause" in as_html(mark)


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_every_exercise_has_a_tested_mistake_and_no_implementation_is_forgotten(lesson):
    exercises = lesson.exercises.values()
    assert {name for name in lesson.exercises if name in CODED} <= {name for name, _, _ in MISTAKES}
    listed = {wrong for e in exercises for mistake in e.mistakes for wrong in mistake.implementations}
    defined = [value for e in exercises for value in e.home.values() if isinstance(value, Mistake)]
    assert {mistake.name for mistake in defined if not listed.issuperset(mistake.implementations)} == set()


@pytest.mark.full
@pytest.mark.parametrize("name", CODED)
@pytest.mark.parametrize(
    "seconds", [0, pytest.param(60, marks=pytest.mark.slow)], ids=["marks", "repairs too"]
)
def test_nonsense_earns_nothing_and_breaks_nothing(name, seconds, monkeypatch):
    monkeypatch.setattr(diagnosis, "SECONDS", seconds)
    for value in NONSENSE:
        mark = mark_source(name, f"def {name}(*arguments): return {value}")
        assert mark.status == "failed", f"{value}\n{as_text(mark)}"


@pytest.mark.full
@pytest.mark.parametrize("lesson", each_lesson(in_ci=("00", "01", "03", "08", "10", "14", "16", "21")))
@pytest.mark.parametrize("pick", [0, pytest.param(-1, marks=pytest.mark.slow)])
def test_feedback_is_the_same_in_process_and_through_a_pipe(lesson, pick, tmp_path):
    source = "\n".join(
        dedent(WRONG[name][pick][1] if WRONG.get(name) else RIGHT[name][0]) for name in lesson.exercises
    )
    for piped in mark_cells(numbered([source]), lesson.file("exercises"), tmp_path):
        assert as_text(piped) == as_text(mark_source(piped.exercise.name, source))


@pytest.mark.full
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
