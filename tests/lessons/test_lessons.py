"""Every lesson runs under nbval, blank and solved, and marks the same there as through `grade`."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from coursekit.course.build import write_solved
from coursekit.course.folder import Course
from coursekit.course.marking import check_notebook
from coursekit.course.progress import Progress
from tests.support import COURSE, coursekit

# CI runs every lesson solved. It has no time to grade the long ones too, or to run most of them blank.
LONG = ("04", "05", "07", "09", "12", "14", "17", "18", "19", "20")
BLANK_IN_CI = ("00", "01", "03", "06", "10", "16")


def each_lesson(slow=()):
    def marks(number):
        return pytest.mark.slow if number in slow else pytest.mark.full if number > "00" else ()

    lessons = [pytest.param(one, id=one.name, marks=marks(one.number)) for one in COURSE.lessons]
    return pytest.mark.parametrize("lesson", lessons)


# These train on their own play, so another CPU's rounding gives other games. Their claims have tests.
CHAOTIC = ("18", "19", "20")

# Pictures and packed replays differ between versions of matplotlib and zlib, and the player's
# script is tested in a browser. A chart's alt text gives its figures, and some of those are times.
# The rest of each shipped output must be what the cell gives.
SANITISE = r"""
regex: [A-Za-z0-9+/=]{200,}
replace: DATA

regex: alt="(Bar|Line|Scatter) chart[^"]*"
replace: CHART

regex: <script>[\s\S]*</script>
replace: SCRIPT
"""


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    write_solved(COURSE, folder := tmp_path_factory.mktemp("solved"))
    return folder


def nbval(notebook, *options):
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-current-env", *options, notebook.name]
    quiet = os.environ | {"TQDM_DISABLE": "1"}  # whether a bar appears depends on how busy the machine is
    result = subprocess.run(
        command, cwd=notebook.parent, env=quiet, capture_output=True, text=True, errors="replace"
    )
    assert result.returncode == 0, result.stdout[-5000:]


def graded(notebook, lesson, folder):
    """Each exercise's mark, on cases that the notebook has not seen, and in a sandbox if there is one."""
    (folder / "inbox" / "ada").mkdir(parents=True)
    shutil.copy(notebook, folder / "inbox" / "ada")
    options = ["--lesson", lesson.number, "--seed", 1, *([] if shutil.which("bwrap") else ["--trust"])]
    result = coursekit("grade", folder / "inbox", "--out", folder / "out", *options)
    assert result.returncode == 0, result.stderr
    (row,) = csv.DictReader((folder / "out" / "grades.csv").read_text(encoding="utf-8").splitlines())
    assert row["status"] == "graded", row
    return {name: float(row[name]) for name in lesson.exercises}


@each_lesson(slow=[lesson.number for lesson in COURSE.lessons if lesson.number not in BLANK_IN_CI])
def test_blank(lesson, my_course):
    (my_course / "sanitise.cfg").write_text(SANITISE)
    notebook = my_course / "notebooks" / f"{lesson.name}.ipynb"
    nbval(
        notebook,
        "--nbval-lax" if lesson.number in CHAOTIC else "--nbval",
        f"--nbval-sanitize-with={my_course / 'sanitise.cfg'}",
    )
    assert {(mark.score, mark.status) for mark in check_notebook(notebook)} == {(0, "not_started")}


@each_lesson()
def test_solved(lesson, solved, my_course):
    notebook = Path(shutil.copy(solved / f"{lesson.name}.ipynb", my_course / "notebooks"))
    nbval(notebook, "--nbval-lax")
    in_notebook = {exercise.name: score for exercise, score in Progress(Course(my_course)).scores(lesson)}
    assert in_notebook == {name: exercise.points for name, exercise in lesson.exercises.items()}
    coded = [name for name, exercise in lesson.exercises.items() if not exercise.is_prediction]
    assert [name for name in coded if not Progress(Course(my_course)).entry(lesson, name).source] == []


@each_lesson(slow=LONG)
def test_graded(lesson, solved, tmp_path):
    full_marks = {name: exercise.points for name, exercise in lesson.exercises.items()}
    assert graded(solved / f"{lesson.name}.ipynb", lesson, tmp_path) == full_marks
