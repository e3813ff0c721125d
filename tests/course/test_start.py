import json
import shutil

import nbformat
import pytest

from coursekit.course.folder import Course
from coursekit.course.start import Changes, copy_course
from tests.support import ROOT, write_notebook

WELCOME, ROMANIA = "notebooks/00_welcome.ipynb", "notebooks/01_romania.ipynb"


@pytest.fixture
def next_release(tmp_path):
    """The course, with two lessons changed and one added."""
    root = tmp_path / "release"
    for name in (WELCOME, ROMANIA, "notebooks/99_new.ipynb"):
        write_notebook(root / name, "print('new')")
    shutil.copy(ROOT / "course.toml", root)
    with (root / "course.toml").open("a") as manifest:
        manifest.write('[[lesson]]\nname = "99_new"\ntitle = "New"\n')
    return Course(root)


def rewrite(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps(notebook, indent=2).replace("\n", "\r\n").encode())
    return path.read_bytes()


def run_it(notebook):
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="ran")]
    notebook.cells.append(nbformat.v4.new_code_cell(""))


def test_starting_again_changes_nothing(my_course):
    saved = rewrite(my_course / WELCOME, run_it)
    assert copy_course(my_course) == Changes()
    assert (my_course / WELCOME).read_bytes() == saved


def test_an_upgrade_adds_refreshes_and_keeps(my_course, next_release):
    rewrite(my_course / WELCOME, run_it)
    edited = rewrite(my_course / ROMANIA, lambda notebook: notebook.cells[0].update(source="my notes"))
    assert copy_course(my_course, next_release) == Changes(
        ["notebooks/99_new.ipynb"], ["course.toml", WELCOME], [ROMANIA]
    )
    assert "print('new')" in (my_course / WELCOME).read_text()
    assert copy_course(my_course, next_release) == Changes(kept=[ROMANIA])
    assert (my_course / ROMANIA).read_bytes() == edited


def test_damaged_and_unrecorded_files_are_left_alone(my_course, next_release):
    (my_course / WELCOME).write_text('{"cells": [half')
    (my_course / ".coursekit" / "copied.json").unlink()
    assert copy_course(my_course, next_release).refreshed == []
    assert (my_course / WELCOME).read_text() == '{"cells": [half'


def test_a_deleted_lesson_comes_back(my_course):
    (my_course / ROMANIA).unlink()
    assert copy_course(my_course) == Changes(added=[ROMANIA])
