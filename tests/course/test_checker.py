"""`check` and its companions. Each `notebook` call is a fresh kernel in the learner's folder."""

import json

import nbformat
import pytest
from nbclient import NotebookClient

import coursekit
from coursekit.core.errors import InputError
from tests.support import answer_source, edited, run_source

SETUP = 'import coursekit\ncheck = coursekit.lesson("{}")'


@pytest.fixture
def notebook(my_course):
    def run(number, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in (SETUP.format(number), *sources)]
        NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute(cwd=my_course / "notebooks")
        return "\n".join(out.get("text") or out.data["text/plain"] for cell in cells for out in cell.outputs)

    return run


def test_a_later_lesson_runs_the_last_passing_version_with_its_helpers(notebook):
    chatty = "def say(): print('it is mine')\n" + edited(
        "best_first", "    ticket =", "    say()\n    ticket ="
    )
    first = notebook(
        "01",
        answer_source("path_to", solved=False),
        chatty,
        "check('best_first', best_first)",
        answer_source("astar"),
        "check('astar', astar)",
        "def astar(problem, h): return []",
        "check('astar', astar)",
    )
    assert first.count("(astar): 4 / 4") == first.count("(astar): 0 / 4") == 1
    later = notebook(
        "02",
        "from coursekit.games.routes import romania",
        "len(check.mine('astar')(romania.trip('Arad', 'Bucharest'), lambda city: 0))",
        "check.mine('breadth_first');",
        "check.progress()",
    )
    assert "Running your `astar`.\nit is mine\n\n5" in later
    assert "library's `breadth_first`" in later
    assert "A tour of Romania: 11 / 22" in later


def test_hints_solutions_and_misnamed_answers(notebook, my_course):
    renamed = edited("towards", "def towards", "def other")
    shown = notebook(
        "00", "check.hint('towards')", "check.solution('towards')", renamed, "check('towards', other)"
    )
    assert "a good step?" in shown and "gem_x > x" in shown and "closes the gap" in shown
    assert "call this answer `towards`" in shown
    manifest = my_course / "course.toml"
    manifest.write_text("solutions = false\n" + manifest.read_text())
    assert "gem_x" not in notebook("00", "check.solution('towards')")


def test_version_1_progress_opens_and_newer_progress_is_left_alone(my_course, monkeypatch, capsys):
    monkeypatch.chdir(my_course)
    file = my_course / ".coursekit" / "progress" / "00" / "towards.json"
    file.parent.mkdir(parents=True)
    stored = {
        "format": "coursekit progress",
        "version": 1,
        "score": 2,
        "source": "def towards(a, b): return 'kept'",
    }
    file.write_text(json.dumps(stored))
    check = coursekit.lesson(0)
    assert check.mine("towards")(0, 0) == "kept" and "Welcome: 2 / 3" in repr(check.progress())

    file.write_text(json.dumps(stored | {"version": 99}))
    assert check("towards", run_source(answer_source("towards"))["towards"]).score == 2
    assert "newer coursekit" in capsys.readouterr().out
    assert json.loads(file.read_text())["version"] == 99


def test_unknown_names_get_suggestions():
    with pytest.raises(InputError, match="Did you mean astar"):
        coursekit.lesson("01")("a_star", None)
    with pytest.raises(InputError, match="no lesson called '77'"):
        coursekit.lesson("77")
