import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

import coursekit
from coursekit.cli import course as commands
from coursekit.course.copying import Changes
from coursekit.course.folder import Course
from coursekit.course.handout import write_handout
from coursekit.course.start import copy_course
from tests.classroom.work import put
from tests.support import COURSE, ROOT, write_notebook

WELCOME, ROMANIA = "notebooks/00_welcome.ipynb", "notebooks/01_romania.ipynb"
OLD_ROMANIA = "notebooks/01_romania.old.ipynb"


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


def test_an_upgrade_adds_refreshes_and_merges(my_course, next_release):
    rewrite(my_course / WELCOME, run_it)
    edited = rewrite(my_course / ROMANIA, lambda notebook: notebook.cells[0].update(source="my notes"))
    assert copy_course(my_course, next_release) == Changes(
        ["notebooks/99_new.ipynb"], ["course.toml", WELCOME], updated={ROMANIA: OLD_ROMANIA}
    )
    assert "print('new')" in (my_course / WELCOME).read_text()
    assert [cell.source for cell in nbformat.read(my_course / ROMANIA, 4).cells] == [
        "my notes",
        "print('new')",
    ]
    assert copy_course(my_course, next_release) == Changes()
    assert (my_course / OLD_ROMANIA).read_bytes() == edited


def test_an_earlier_old_copy_is_never_written_over(my_course, next_release):
    (my_course / OLD_ROMANIA).write_text("from last year")
    edited = rewrite(my_course / ROMANIA, lambda notebook: notebook.cells[0].update(source="my notes"))
    assert copy_course(my_course, next_release).updated == {ROMANIA: "notebooks/01_romania.old2.ipynb"}
    assert (my_course / "notebooks/01_romania.old2.ipynb").read_bytes() == edited
    assert (my_course / OLD_ROMANIA).read_text() == "from last year"


def test_an_edited_manifest_is_kept(my_course, next_release):
    (my_course / "course.toml").write_text("# Mine\n" + (ROOT / "course.toml").read_text())
    assert copy_course(my_course, next_release).kept == ["course.toml"]


@pytest.mark.parametrize("was_trusted", [False, True])
def test_an_update_is_trusted_only_if_the_notebook_was(was_trusted, my_course, next_release):
    rewrite(my_course / ROMANIA, lambda notebook: notebook.cells[0].update(source=f"notes {was_trusted}"))
    (my_course / ROMANIA).write_text((my_course / ROMANIA).read_text(encoding="utf-8-sig"))
    with NotebookNotary() as notary:
        if was_trusted:
            notary.sign(nbformat.read(my_course / ROMANIA, 4))
    copy_course(my_course, next_release)
    with NotebookNotary() as notary:
        assert notary.check_signature(nbformat.read(my_course / ROMANIA, 4)) == was_trusted


@pytest.mark.parametrize("damaged", ['{"cells": [half', "[]", '{"cells": [{"source": 3}]}', '{"cells": {}}'])
def test_a_damaged_notebook_is_left_alone_with_a_message(damaged, my_course, next_release):
    (my_course / WELCOME).write_text(damaged)
    (my_course / ".coursekit" / "copied.json").unlink()
    changes = copy_course(my_course, next_release)
    assert changes.refreshed == [] and len(changes.problems) == 1 and "00_welcome" in changes.problems[0]
    assert (my_course / WELCOME).read_text() == damaged


def test_a_deleted_lesson_comes_back(my_course):
    (my_course / ROMANIA).unlink()
    assert copy_course(my_course) == Changes(added=[ROMANIA])


@pytest.fixture
def start(monkeypatch):
    """Runs `coursekit start` from a folder, and gives the folder that it opens."""
    opened = []
    monkeypatch.setattr("coursekit.course.start.compile_in_background", lambda: None)
    monkeypatch.setattr("coursekit.course.start.open_lab", opened.append)

    def start(cwd, folder=None):
        monkeypatch.chdir(cwd)
        commands.start(folder and Path(folder))
        return opened.pop().resolve()

    return start


@pytest.fixture
def handout(tmp_path):
    write_handout(tmp_path / "lab", ["00"], COURSE)
    return tmp_path / "lab"


@pytest.mark.parametrize("folder", [None, ".", "my-course"])
@pytest.mark.parametrize("below", ["", "notebooks"])
def test_starting_inside_a_handout_opens_it_as_it_is(below, folder, handout, start):
    before = set(handout.rglob("*"))
    assert start(handout / below, folder) == handout.resolve()
    assert set(handout.rglob("*")) == before


def test_starting_inside_a_copy_refreshes_that_copy(my_course, start):
    (my_course / ROMANIA).unlink()
    assert start(my_course / "notebooks") == my_course.resolve()
    assert (my_course / ROMANIA).exists() and len(list(my_course.rglob("course.toml"))) == 1


def test_starting_inside_an_authors_course_adds_nothing(next_release, start):
    (next_release.root / "solutions").mkdir()
    before = set(next_release.root.rglob("*"))
    assert start(next_release.root) == next_release.root
    assert set(next_release.root.rglob("*")) == before


def test_starting_in_a_clone_makes_my_course(tmp_path, start):
    put(tmp_path, {"coursekit/__init__.py": "", "course.toml": (ROOT / "course.toml").read_bytes()})
    for cwd in (tmp_path, tmp_path / "coursekit", tmp_path / "my-course" / "notebooks"):
        assert start(cwd) == tmp_path.resolve() / "my-course"


@pytest.fixture
def shows_solution(monkeypatch, capsys):
    def shows_solution(cwd, number="00", name="towards"):
        monkeypatch.chdir(cwd)
        coursekit.lesson(number).solution(name)
        return f"def {name}" in capsys.readouterr().out

    return shows_solution


def test_a_moved_handout_gives_no_solutions(handout, my_course, tmp_path, shows_solution):
    assert shows_solution(my_course / "notebooks")
    shutil.rmtree(handout / ".coursekit")
    assert not shows_solution(shutil.copytree(handout, my_course / "lab") / "notebooks")
    assert not shows_solution(shutil.copytree(handout / "notebooks", tmp_path / "desktop"))
    shutil.copy(handout / WELCOME, my_course / "notebooks" / "renamed.ipynb")
    assert not shows_solution(my_course / "notebooks")
    assert shows_solution(my_course / "notebooks", "01", "astar")
    nbformat.validate(nbformat.read(handout / WELCOME, 4))


def test_a_notebook_outside_any_course_gives_no_solutions(tmp_path, shows_solution, monkeypatch, capsys):
    assert shows_solution(tmp_path)  # to a script, which no handout holds
    check = coursekit.lesson("00")
    monkeypatch.setattr("coursekit.course.checker.get_ipython", object)
    check.solution("towards")
    shown = capsys.readouterr().out
    assert "only inside a course folder" in shown and "def towards" not in shown


def test_a_handout_keeps_a_lessons_earlier_title(tmp_path):
    write_handout(tmp_path / "lab", ["01"], COURSE)
    assert Course(tmp_path / "lab").lesson("01").formerly == COURSE.lesson("01").formerly != ""
