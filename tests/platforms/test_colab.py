"""A notebook that arrives alone, in a stand-in for Colab. tests/browser/test_editors.py has its live play."""

import json
import subprocess
import sys

import nbformat
import pytest

from coursekit.classroom.grade import grade_class
from coursekit.core.errors import InputError
from coursekit.course.folder import Course
from coursekit.course.handout import write_handout
from coursekit.course.start import widget_advice
from tests.classroom.work import put
from tests.support import COURSE, answer_source, coursekit

SOURCE = "https://example.org/you/coursekit"
RUNTIME = """
import pathlib, sys, types
from coursekit.course import colab
sys.modules["google.colab"] = types.ModuleType("google.colab")
colab.RUNTIME, colab.DRIVE = pathlib.Path({runtime!r}), pathlib.Path({drive!r})
"""
SETUP = "import coursekit\ncheck = coursekit.lesson('00')\n"


@pytest.fixture
def notebook(tmp_path):
    put(
        tmp_path,
        {"mine/course.toml": '[[lesson]]\nname = "00_welcome"\ntitle = "Hello"\npoints = { towards = 9 }'},
    )
    write_handout(tmp_path / "lab", course=Course(tmp_path / "mine"), colab_source=SOURCE)
    return nbformat.read(tmp_path / "lab" / "notebooks" / "00_welcome.ipynb", 4)


@pytest.fixture
def run(notebook, tmp_path):
    def run(runtime, code, drive="drive"):
        places = RUNTIME.format(runtime=str(tmp_path / runtime), drive=str(tmp_path / drive))
        put(tmp_path, {"cells.py": "\n".join([places, notebook.cells[0].source, SETUP, code])})
        command = [sys.executable, "-X", "utf8", "cells.py"]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    return run


@pytest.mark.parametrize("is_drives_better", [True, False])
def test_mounting_drive_late_loses_neither_side(is_drives_better, run, tmp_path):
    answers = ["def towards(me, gem): return 'UP'", answer_source("towards")]
    work = "{}\ncheck('towards', towards)\npathlib.Path('agent.json').write_text('{}')".format
    (tmp_path / "drive").mkdir()
    run("monday", work(answers[is_drives_better], "old"))
    run("tuesday", work(answers[not is_drives_better], "new"), drive="not mounted")
    assert "Hello: 9 / 10" in run("tuesday", "print(check.progress())")
    assert not list((tmp_path / "tuesday").rglob("towards.json"))
    kept = (tmp_path / "drive" / "coursekit" / "notebooks").glob("agent*.json")
    assert {file.name == "agent.json": file.read_text() for file in kept} == {True: "old", False: "new"}


@pytest.mark.full
def test_progress_outlasts_a_runtime_once_drive_is_mounted(notebook, run, tmp_path):
    nbformat.validate(notebook)
    first = run("monday", answer_source("towards") + "check('towards', towards)\ncheck.solution('towards')")
    assert all(words in first for words in ("Mount Drive", "9 / 9", "without solutions"))
    (tmp_path / "drive").mkdir()
    assert "kept in your Drive" in run("monday", "")
    assert "Hello: 9 / 10" in run("tuesday", "print(check.progress())")


def test_the_first_cell_installs_from_the_source_and_the_grader_is_not_disturbed(notebook, tmp_path):
    assert f"'git+{SOURCE}'" in notebook.cells[0].source and len(notebook.cells[0].source) < 1500
    notebook.cells.append(nbformat.v4.new_code_cell(answer_source("towards")))
    put(tmp_path, {"inbox/ana.ipynb": json.dumps(notebook)})
    assert grade_class(tmp_path / "inbox", "00", tmp_path / "out", trust=True).grades[0].score == 2


@pytest.mark.parametrize("source", ["coursekit", "--index-url=x", "https://a b", ""])
def test_a_source_must_be_an_address(source, tmp_path):
    with pytest.raises(InputError, match="--source"):
        write_handout(tmp_path, ["00"], COURSE, source)


def test_colab_needs_a_source(tmp_path):
    assert "together" in coursekit("handout", tmp_path, "--colab").stderr


@pytest.mark.parametrize(
    ("ipywidgets", "extension", "works"),
    [("7.7.1", "3.0.16", False), ("7.8.5", "1.1.11", True), ("8.1.8", "3.0.16", True)],
)
def test_start_warns_only_of_widgets_that_jupyterlab_cannot_show(ipywidgets, extension, works):
    assert ("pip install" not in widget_advice(ipywidgets, extension)) == works
