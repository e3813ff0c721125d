"""`check` and its companions. Each `notebook` call is a fresh kernel in the learner's folder."""

import json

import nbformat
import pytest
from nbclient import NotebookClient

import coursekit
from coursekit.core.errors import InputError
from tests.classroom.work import put
from tests.support import answer_source, edited, run_source

SETUP = 'import coursekit\ncheck = coursekit.lesson("{}")'


@pytest.fixture
def notebook(my_course):
    def run(number, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in (SETUP.format(number), *sources)]
        client = NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True)
        client.execute(cwd=my_course / "notebooks")
        outputs = (out for cell in cells for out in cell.outputs)
        return "\n".join(out.get("text") or out.get("ename") or out.data["text/plain"] for out in outputs)

    return run


@pytest.mark.full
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
    assert "Graph search and A*: 11 / 22" in later


TABLE = "{(1, 0): 'right', (-1, 0): 'left', (0, 1): 'down', (0, -1): 'up'}"
LOOKUP = """
def towards(me, gem):
    dx, dy = gem[0] - me[0], gem[1] - me[1]
    return words[((dx > 0) - (dx < 0), 0) if dx else (0, (dy > 0) - (dy < 0))]
"""
KEPT = {
    "a table from map": f"words = {{}}\nlist(map(lambda pair: words.update([pair]), {TABLE}.items()))",
    "a trained object": f"""
import numpy as np
from collections import defaultdict
from dataclasses import dataclass, field
@dataclass
class Words:
    known: dict = field(default_factory=lambda: defaultdict(list))
    def __getitem__(self, key): return self.known[key][int(self.weights[1])]
words = Words()
words.weights = np.array([np.inf, 0])
for key, word in {TABLE}.items(): words.known[key].append(word)
open("trained", "a").write("once")
""",
    "a closure that was trained": f"""
def train():
    open("trained", "a").write("once")
    table = {TABLE}
    return lambda key: table[key]
class Words(dict):
    def __missing__(self, key): return Words.shared[0](key)
Words.shared, words = [train()], Words()
""",
    "lambdas, caches and named tuples, in a timed cell": f"""%%time
import functools, xml.dom.minidom, xml.sax
from collections import defaultdict, namedtuple
Pair = namedtuple("Pair", "key word")
@functools.cache
def deep(n): return deep(n - 1) + deep(n - 2) if n > 1 else len([xml.dom.minidom, xml.sax])
deep.pairs = [Pair(*pair) for pair in {TABLE}.items()]
def find(key, pairs=deep.pairs): return next(p.word for p in pairs if p.key == key and deep(60))
spare = defaultdict(lambda: "up")
class Looking:
    def __getitem__(self, key): return find(key) or spare[key]
if spare is not None:
    words = Looking()
""",
    "a module that is changed afterwards": f"""
open("helper.py", "w").write("class Words:\\n    def __getitem__(self, key): return T[key]")
import helper
helper.T, words = {TABLE}, helper.Words()
""",
    "a default": f"from collections import defaultdict\nwords = defaultdict(lambda: 'up', {TABLE})",
}


@pytest.mark.parametrize("making", KEPT.values(), ids=KEPT)
@pytest.mark.full
def test_mine_is_the_answer_that_passed_whatever_came_before_or_after(making, notebook, my_course):
    use = "check.mine('towards')((0, 0), (0, 3))"
    failed = "1 / 0\ndef towards(me, gem): return 'up'\nwords = None"
    checked = "check('towards', towards)"
    now = notebook("00", making, LOOKUP, failed, checked, "words = None", use)
    assert now.endswith("Running your `towards`.\n'down'")
    put(my_course, {"notebooks/helper.py": "broken("})
    assert notebook("01", use).endswith("Running your `towards`.\n'down'")
    assert [path.read_text() for path in my_course.glob("*/trained")] in ([], ["once"])


@pytest.mark.full
def test_an_answer_that_cannot_be_kept_runs_here_and_replaces_nothing(notebook):
    use = "check.mine('towards')((0, 0), (0, 3))"
    notebook("00", f"words = {TABLE}", LOOKUP, "check('towards', towards)")
    locked = f"import threading\nwords = {{}}\nwords.update({TABLE}, lock=threading.Lock())"
    chatty = LOOKUP.replace("    return", "    print('new')\n    return")
    now = notebook("00", locked, chatty, "check('towards', towards)", "words = None", use)
    assert "only this kernel" in now and now.endswith("new\n\n'down'")
    assert notebook("01", use).endswith("Running your `towards`.\n'down'")


def test_a_released_answer_that_was_kept_without_its_table_is_not_run(my_course, monkeypatch, capsys):
    monkeypatch.chdir(my_course)
    stored = {"format": "coursekit progress", "version": 1, "score": 2, "source": "words = {}" + LOOKUP}
    put(my_course, {".coursekit/progress/00/towards.json": json.dumps(stored)})
    assert coursekit.lesson(0).mine("towards")((0, 0), (0, 3)) == "down"
    assert "Check it again" in capsys.readouterr().out


@pytest.mark.full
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
