"""The lab plans and syllabi keep in step with the lessons."""

import re
from importlib import import_module

import jupytext
import pytest

from tests.support import COURSE, ROOT

LABS = ROOT / "docs" / "labs"
INDEX = (LABS / "README.md").read_text(encoding="utf-8")

each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.number)


def section(page, heading):
    return page.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows(text):
    lines = [line for line in text.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def plan(lesson, heading):
    return section((LABS / f"{lesson.name}.md").read_text(encoding="utf-8"), heading)


def tables(syllabus):
    return re.findall(r"(?:^\|.*\n)+", section(INDEX, syllabus), re.MULTILINE)


NEEDS = {numbers(row[0])[0]: set(numbers(row[3])) for row in rows(INDEX.split("\n## ")[0])}


@each_lesson
def test_the_timing_fills_90_minutes_and_covers_the_exercises(lesson):
    timing = plan(lesson, "Timing")
    assert sum(int(minutes) for minutes, _ in rows(timing)) == 90
    assert set(re.findall(r"`(\w+)`", timing)) == set(lesson.exercises)


@each_lesson
def test_each_mistake_is_one_that_its_exercise_really_names(lesson):
    known = import_module(f"tests.exercises.answers_{lesson.number}").WRONG
    listed = {(exercise.strip("`"), mistake) for exercise, mistake, _ in rows(plan(lesson, "Mistakes"))}
    tested = {(name, mistake) for name, pairs in known.items() for mistake, _ in pairs}
    tested |= {(name, m.name) for name, exercise in lesson.exercises.items() for m in exercise.mistakes}
    assert listed and listed <= tested


@each_lesson
def test_the_index_has_the_prerequisites_that_the_lesson_states(lesson):
    assert f"[{lesson.number} {lesson.title}]({lesson.name}.md)" in INDEX
    prose = lesson.file("solutions").read_text(encoding="utf-8").replace("\n# ", " ")
    stated = re.search(r"minutes\. You need ([^.]*)", prose)[1].replace("welcome lesson", "0")
    assert set(numbers(stated)) == NEEDS[int(lesson.number)]


@pytest.mark.parametrize(
    "syllabus", ["A weekend", "Six weeks", "A semester", "In place of the CS188 projects"]
)
def test_no_lesson_comes_before_its_prerequisites(syllabus):
    order = [number for row in rows(tables(syllabus)[0]) for number in numbers(row[1])]
    assert order
    for place, number in enumerate(order):
        assert NEEDS[number] <= set(order[:place]), number


def test_each_cs188_topic_names_exercises_of_its_lessons():
    for _, topic, lessons, names in rows(tables("In place of the CS188 projects")[1]):
        known = {name for number in numbers(lessons) for name in COURSE.lesson(number).exercises}
        assert set() < set(re.findall(r"`(\w+)`", names)) <= known, topic


@pytest.mark.full
@each_lesson
def test_the_demo_runs_after_the_first_cell(lesson, my_course, monkeypatch):
    monkeypatch.chdir(my_course)
    setup = next(cell for cell in jupytext.read(lesson.file("solutions")).cells if cell.cell_type == "code")
    (demo,) = re.findall(r"```python\n(.*?)```", plan(lesson, "Demo"), re.DOTALL)
    exec(f"{setup.source}\n{demo}", {})
