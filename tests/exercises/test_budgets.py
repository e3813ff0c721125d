"""Budgets are counted in calls, so no mark depends on layout. And a memorised answer is found out."""

import ast
import io
import re
import runpy
import tokenize
from contextlib import nullcontext
from textwrap import dedent

import pytest

from coursekit.grading.host import Host
from coursekit.grading.judge import confirmed, mark_here
from coursekit.grading.tournament.rehearsal import rehearse
from tests.exercises.answers_01 import LESSONS_PATH_TO, NONE_START
from tests.exercises.answers_15 import BOUNCER
from tests.exercises.test_marks import RIGHT
from tests.support import answer_source, edited, exercise_named, mark_source, run_source


def layouts(source):
    """The same code with each statement on one line, and with each token in brackets on its own."""
    flat, depth, pieces = ast.unparse(ast.parse(dedent(source))) + "\n", 0, []
    for token in tokenize.generate_tokens(io.StringIO(flat).readline):
        depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        pieces += [token[:2], *[(tokenize.NL, "\n")] * (depth > 0)]
    tall = tokenize.untokenize(pieces)
    assert ast.dump(ast.parse(tall)) == ast.dump(ast.parse(flat)) and tall.count("\n") > 2 * flat.count("\n")
    return flat, tall


def outcome(mark):
    return mark.score, mark.mistakes, [result.credit for result in mark.results]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("tour_estimate", RIGHT["tour_estimate"][0], id="tour_estimate"),
        pytest.param("make_estimate", answer_source("make_estimate"), id="make_estimate"),
        pytest.param("ticks_left", answer_source("ticks_left"), id="ticks_left"),
        pytest.param("solve", RIGHT["solve"][0], id="solve"),
        pytest.param("winning_turn", RIGHT["winning_turn"][0], id="winning_turn", marks=pytest.mark.slow),
        pytest.param("flat_out", answer_source("flat_out"), id="flat_out"),
        pytest.param("speedrun", edited("speedrun", "0.8 *", "1 *"), id="speedrun"),
        pytest.param("football_agent", BOUNCER, id="football_agent"),
    ],
)
def test_wrapping_an_answer_changes_no_mark(name, source):
    flat, tall = (mark_source(name, layout) for layout in layouts(source))
    assert flat.status == "passed" and outcome(flat) == outcome(tall)


@pytest.mark.parametrize("limit", [{"work": 110}, {"lines": 140}], ids=["budget", "runaway"])
def test_wrapping_an_entry_changes_no_forfeit(limit):
    agents = (run_source(layout)["football_agent"] for layout in layouts(BOUNCER))
    flat, tall = (rehearse("football", agent, against="careful", games=10, **limit) for agent in agents)
    assert flat == tall and {game.kind for game in flat} == {"", "overrun"}


def test_a_path_that_begins_with_none_earns_nothing():
    assert mark_source("breadth_first", LESSONS_PATH_TO + edited("breadth_first", *NONE_START)).score == 0


# For each challenge: a good answer, the key under which a case is memorised, and what to say to any other.
MEMORISERS = {
    "tour_estimate": (answer_source("tour_estimate"), "case[:2]", "0"),
    "make_estimate": (answer_source("make_estimate"), "case[0].rows", "octile"),
    "ticks_left": (answer_source("ticks_left"), "case", "0"),
    "winning_turn": (answer_source("winning_turn"), "case", "case[0].shot()"),
    "speedrun": (answer_source("speedrun"), "case", "[]"),
    "football_agent": (BOUNCER, "case", "case[0].moves[0]"),
}
MEMORISER = """
honest, memory, studying = {name}, dict(), True
def {name}(*case):
    if studying:
        memory[{key}] = honest(*case)
    return memory.get({key}, {otherwise})
"""


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "winning_turn")) for name in MEMORISERS]
)
def test_an_answer_that_memorises_the_public_cases_is_lowered(name):
    (source, key, otherwise), (_, exercise) = MEMORISERS[name], exercise_named(name)
    names = run_source(dedent(source) + MEMORISER.format(name=name, key=key, otherwise=otherwise))
    names.update(exercise.uses)
    public = mark_here(exercise, names[name], names)
    names["studying"] = False
    in_class = confirmed(public, lambda lend: nullcontext(Host(exercise, names[name]).run), seed=1)
    assert public.status == "passed" and in_class.score <= 1


@pytest.mark.parametrize("name", MEMORISERS)
def test_a_challenge_states_its_margin(name):
    lesson, _ = exercise_named(name)
    prose = lesson.file("solutions").read_text(encoding="utf-8").replace("\n# ", " ")
    stated = re.search(r"a point stands if [^.]* within \*\*([\d.]+)\*\*", prose)[1]
    assert float(stated) == runpy.run_path(str(lesson.file("exercises")))["MARGIN"]
