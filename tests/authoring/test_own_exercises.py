"""Courses that instructors wrote from the manual alone."""

import shutil
import sys
from pathlib import Path

import pytest

from coursekit.core import own_games
from coursekit.core.errors import InputError
from coursekit.course import authored
from coursekit.course.build import build
from coursekit.course.folder import Course
from coursekit.grading.cells import numbered
from coursekit.grading.feedback import as_text
from coursekit.grading.judge import mark_here
from tests.support import mark_cells
from tests.support import run_source

SAME_TWICE = """
from coursekit.grading import Criterion, Exercise, Mistake, matches
mistakes = [Mistake("counts states", "", len), Mistake("says one", "", lambda path: 1)]
EXERCISES = [Exercise("steps", "", [Criterion("", 2, matches(lambda path: 0, [["A"]]))], mistakes=mistakes)]
"""
CENTRAL = "def c4_agent(state): return min(state.moves, key=lambda x: abs(x - 3))"
ONE_LINE = """
import connect4
from coursekit.grading import Criterion, Exercise, wins
EXERCISES = [Exercise("c4_agent", "", [Criterion("", 2, wins("connect4", "random", 10, (6, 8)))])]
"""


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    monkeypatch.setattr(own_games, "LOADED", {})
    yield lambda name: Course(shutil.copytree(Path(__file__).with_name(name), tmp_path / name))
    sys.modules.pop("connect4", None)


def marked(course, name, source):
    namespace = run_source(source)
    return mark_here(course.lessons[0].exercises[name], namespace[name], namespace)


def test_an_answer_passed_straight_to_play_is_marked(copy_of):
    [lesson] = (course := copy_of("agent-exercise")).lessons
    cells = [cell.source for cell in authored.notebook(lesson, solved=True).cells if cell.cell_type == "code"]
    marks = mark_cells(numbered(cells), lesson.file("exercises"), course.root)
    assert [mark.status for mark in marks] == ["passed", "passed"], as_text(marks[1])
    assert "chose None" in as_text(marked(course, "striker", "def striker(state): pass"))


def test_a_wrong_model_answer_stops_the_build(copy_of):
    with pytest.raises(InputError, match=r"(?s)50_steps.py: a model answer falls short.*0 / 2"):
        build(course := copy_of("wrong-solution"))
    assert not list(course.root.rglob("*.ipynb"))


@pytest.mark.full
def test_mistakes_that_cannot_be_told_apart_stop_the_build(copy_of):
    [lesson] = (course := copy_of("wrong-solution")).lessons
    solution = lesson.file("solutions")
    solution.write_text(solution.read_text().replace("len(path)", "len(path) - 1"))
    lesson.file("exercises").write_text(SAME_TWICE)
    with pytest.raises(InputError, match="'counts states' must lose marks and be named"):
        build(course)


@pytest.mark.full
@pytest.mark.parametrize("name", ["agent-exercise", "own-game"])
def test_the_course_builds(copy_of, name):
    [notebook] = build(copy_of(name))
    assert "raise NotImplementedError" in notebook.read_text(encoding="utf-8")


def test_one_line_marks_an_agent_for_an_own_game_whose_named_agents_are_forbidden(copy_of):
    (course := copy_of("own-game")).lessons[0].file("exercises").write_text(ONE_LINE)
    assert marked(course, "c4_agent", CENTRAL).status == "passed"
    for borrowed in ("greedy", "random_player"):
        mark = marked(course, "c4_agent", f"from connect4 import {borrowed} as c4_agent")
        assert mark.mistakes == ["calls the library's answer"]
