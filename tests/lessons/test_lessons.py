"""Every lesson runs under nbval, blank and solved."""

import subprocess
import sys

import pytest

from coursekit.course.build import write_solved
from coursekit.course.folder import Course
from coursekit.course.progress import Progress
from tests.support import COURSE, coursekit_json

each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)

# Pictures and packed replays differ between versions of matplotlib and zlib, and the player's
# script is tested in a browser. The rest of each shipped output must be what the cell gives.
SANITISE = r"""
regex: [A-Za-z0-9+/=]{200,}
replace: DATA

regex: <script>[\s\S]*</script>
replace: SCRIPT
"""


def nbval(notebook, *options):
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-current-env", *options, notebook.name]
    result = subprocess.run(command, cwd=notebook.parent, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-5000:]


@each_lesson
def test_blank(lesson, my_course):
    (my_course / "sanitise.cfg").write_text(SANITISE)
    notebook = my_course / "notebooks" / f"{lesson.name}.ipynb"
    nbval(notebook, "--nbval", f"--nbval-sanitize-with={my_course / 'sanitise.cfg'}")
    marks = coursekit_json("check", notebook)
    assert marks["score"] == 0 and {exercise["status"] for exercise in marks["exercises"]} == {"not_started"}


@each_lesson
def test_solved(lesson, my_course):
    write_solved(COURSE, my_course / "notebooks")
    notebook = my_course / "notebooks" / f"{lesson.name}.ipynb"
    nbval(notebook, "--nbval-lax")
    assert all(score == exercise.points for exercise, score in Progress(Course(my_course)).scores(lesson))
    marks = coursekit_json("check", notebook)
    assert marks["score"] == marks["max_score"] > 0
