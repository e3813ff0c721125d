"""In a class, honest answers to a challenge keep the notebook's mark, and memorised ones do not."""

from textwrap import dedent

import pytest

from benchmarks.margins import NEAR, class_marks, score_of
from tests.exercises.answers_15 import BOUNCER
from tests.support import answer_source, exercise_named, mark_source, run_source

REMEMBERING = """
known, is_learning = {{}}, True
def remembering(honest):
    def answer({arguments}):
        if is_learning:
            known.setdefault({key}, honest({arguments}))
        return known.get({key}, {guess})
    return answer
"""

# Each challenge's arguments, how to know a question again, and what to say to a new one. The answers to
# `twelve_questions` are shown no case, so they have none to memorise.
MEMORIES = {
    "tour_estimate": ("city, remaining, km", "(city, remaining)", "0"),
    "make_estimate": ("grid, flood", "grid.rows", "octile"),
    "ticks_left": ("state", "state", "0"),
    "winning_turn": ("state, n", "state", "state.shot()"),
    "speedrun": ("start", "start", "[]"),
    "football_agent": ("state", "state", "state.moves[0]"),
    "make_agent": ("text", "text", "'STOP'"),
    "study": ("games", "repr(games[0])", "{}"),
    "features": ("state, move", "(state.starter, state.history, move)", "{}"),
    "forage": ("state", "state.data", "min(state.maze.exits(state.position.pacman))"),
    "breathing_space": ("maze, position", "position.data", "0"),
    "evolve_plan": ("coins_for, rng", "vars(rng).setdefault('first', rng.getstate())", "[False] * 100"),
    "my_driver": ("seen", "(seen.pose, seen.road.tobytes())", "(0, 20)"),
}
LATER = "before_the_thaw", "in_the_dark", "crash_course", "quick_study", "four_levers", "retrace"
MARKS = {"tour_estimate": ()} | dict.fromkeys(("speedrun", "forage", "my_driver"), pytest.mark.full)


def memoriser(name):
    """The globals of an answer that repeats what the solution said to the public cases."""
    arguments, key, guess = MEMORIES[name]
    wrapped = "lambda: remembering(solution())" if name == "make_agent" else "remembering(solution)"
    memory = REMEMBERING.format(arguments=arguments, key=key, guess=guess)
    honest = dedent(BOUNCER) if name == "football_agent" else answer_source(name)  # a generator is used up
    namespace = run_source(f"{honest}{memory}solution = {name}\n{name} = {wrapped}")
    class_marks(name, namespace, [])
    namespace["is_learning"] = False
    return namespace


@pytest.mark.slow
@pytest.mark.parametrize(("name", "index"), [(name, i) for name in NEAR for i in range(len(NEAR[name]))])
def test_an_honest_answer_keeps_its_mark_on_99_of_100_seeds(name, index):
    public, marks = class_marks(name, run_source(NEAR[name][index]), range(1, 101))
    assert public.score > 0
    assert sum(mark.score == public.score for mark in marks) >= 99


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "points", "seeds"), [("twelve_questions", 3, [0, 1003]), ("my_driver", 1, range(4))]
)
def test_an_answer_near_a_rung_gets_the_notebooks_mark(name, points, seeds):
    public, marks = class_marks(name, run_source(NEAR[name][0]), seeds)
    assert {mark.score for mark in (public, *marks)} == {points}


@pytest.mark.full
def test_a_driver_that_just_misses_the_first_rung_off_the_road_still_confirms_it():
    mark = mark_source("my_driver", NEAR["my_driver"][2], seed=1)
    assert (mark.score, mark.mistakes, mark.results[0].credit.confirms) == (0, ["leaves the road"], 1)


@pytest.mark.full
def test_a_forager_whose_middle_game_is_short_confirms_by_its_best():
    mark = mark_source("forage", NEAR["forage"][4], seed=4)
    assert score_of(mark) < 25
    assert mark.results[0].credit.confirms == 3


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=MARKS.get(name, pytest.mark.slow)) for name in MEMORIES]
)
def test_an_answer_that_memorised_the_public_cases_is_lowered(name):
    public, (private,) = class_marks(name, memoriser(name), [1])
    assert public.status == "passed"
    assert private.score < public.score


@pytest.mark.parametrize("name", [*MEMORIES, "frugal_agent", "twelve_questions", *LATER])
def test_the_lesson_states_its_margin(name):
    lesson, exercise = exercise_named(name)
    margin = exercise.home["MARGIN"]
    text = " ".join(lesson.file("solutions").read_text(encoding="utf-8").replace("#", "").split())
    assert f"within **{margin:g}**" in text
