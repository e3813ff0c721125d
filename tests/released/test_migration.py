"""The rewriting of old code, by moves that are made up for the purpose."""

import pytest

from coursekit.course import kept
from coursekit.grading import migration
from coursekit.grading.migration import Migration
from coursekit.grading.moves import Moves
from tests.support import COURSE

MOVES = Moves(
    {
        "names": {
            "old.finding": "algorithms.search",
            "old.finding.star": "algorithms.search.astar",
            "old.finding.Oops": "core.errors.InputError",
            "old.tool": "core.errors",
            "core": "core",
            "algorithms.search.cost": "algorithms.search.path_cost",
            "labs.show": "views.trailer",
        },
        "calls": {
            "labs.toy.watch(blue, orange='random', *, on='8x10')": (
                "coursekit.play({blue}, {orange}, map={on})"
            ),
            "labs.toy.race(*cars, seconds=2, **more)": (
                "coursekit.play(*{cars}, ticks={seconds} * 50, **{more})"
            ),
        },
    }
)
TOY = "import coursekit\nfrom coursekit.labs import toy"
FINDING = "from coursekit.old import finding"
WATCH = "lambda blue, orange='random', *, on='8x10': coursekit.play(blue, orange, map=on)"
REWRITES = [
    (
        "",
        "from coursekit.old.finding import greedy  # why",
        "from coursekit.algorithms.search import greedy  # why",
    ),
    ("", "from coursekit.old.finding import star", "from coursekit.algorithms.search import astar as star"),
    ("", "from coursekit.old.finding import star as s", "from coursekit.algorithms.search import astar as s"),
    ("", FINDING, "from coursekit.algorithms import search as finding"),
    ("", "import os, coursekit.old.tool as t", "import os; from coursekit.core import errors as t"),
    ("", "import coursekit.old.tool", "import coursekit.core.errors"),
    (
        "",
        "def f():\n    from coursekit.old.finding import ("
        "\n        greedy,  # mine\n        Oops,\n    )\n    x",
        "def f():\n    from coursekit.algorithms.search import greedy; "
        "from coursekit.core.errors import InputError as Oops\n# mine\n\n\n    x",
    ),
    (
        "star(1)",
        "from coursekit.old.finding import *",
        "from coursekit.algorithms.search import *; from coursekit.algorithms.search import astar as star",
    ),
    (
        "",
        "from coursekit.labs import toy, show",
        "from coursekit.labs import toy; from coursekit.views import trailer as show",
    ),
    (FINDING, "'é', finding.star(finding.greedy).x", "'é', finding.astar(finding.greedy).x"),
    (FINDING, "print(f'{finding.star}')", "print(f'{finding.astar}')"),
    (
        FINDING,
        "x = 1\n@d\ndef f(): finding.Oops",
        "x = 1\nimport coursekit.core.errors\n@d\ndef f(): coursekit.core.errors.InputError",
    ),
    (FINDING, "class C:\n  finding = 1\nfinding.star", "class C:\n  finding = 1\nfinding.astar"),
    (FINDING, "def f(finding): return finding.star", None),
    (FINDING, "[finding.star for finding in xs]", None),
    (FINDING, "finding = mine\nfinding.star", None),
    (FINDING, "'finding.star'  # finding.star", None),
    (FINDING, "from mine import finding\nfinding.star", None),
    (
        "",
        f"def f():\n  {FINDING}\n  finding.star",
        "def f():\n  from coursekit.algorithms import search as finding\n  finding.astar",
    ),
    (
        "import coursekit as ck",
        "ck.algorithms.search.cost",
        "import coursekit.algorithms.search\ncoursekit.algorithms.search.path_cost",
    ),
    (TOY, "toy.watch(a)", "coursekit.play(a, 'random', map='8x10')"),
    (
        TOY,
        "toy.watch(on=p or q, orange=b, blue=toy.race(a))",
        "coursekit.play(coursekit.play(a, ticks=2 * 50), b, map=p or q)",
    ),
    (TOY, "toy.watch(\n  a,\n  b,\n).x\ny", "coursekit.play(a, b, map='8x10'\n\n\n).x\ny"),
    (TOY, "toy.race(a, b, seconds=1 + 2, seed=3)", "coursekit.play(a, b, ticks=(1 + 2) * 50, seed=3)"),
    (TOY, "toy.race()", "coursekit.play(ticks=2 * 50)"),
    (TOY, "toy.watch(*pair)", f"({WATCH})(*pair)"),
    (TOY, "toy.watch(a,  # mine\n  b)", f"({WATCH})(a,  # mine\n  b)"),
    (TOY, "toy.watch(a, colour=1)", f"({WATCH})(a, colour=1)"),
    (TOY, "from coursekit.labs.toy import watch", f"watch = {WATCH}"),
    (
        "from coursekit.labs import toy",
        "toy.watch(a)",
        "import coursekit\ncoursekit.play(a, 'random', map='8x10')",
    ),
    (
        FINDING,
        "%%time\n!ls é\nx = !ls\nfinding?\nif x:\n  %timeit -n 3 finding.star()",
        "%%time\n!ls é\nx = !ls\nfinding?\nif x:\n  %timeit -n 3 finding.astar()",
    ),
    (FINDING, "def f(:\n    return finding.star", "def f(:\n    return finding.astar"),
    (FINDING, "finding.star\0" + "(" * 500, None),
]


@pytest.mark.parametrize(("other_cell", "old", "new"), REWRITES)
def test_old_code_is_rewritten_once(other_cell, old, new):
    once = [*map(Migration([other_cell, old], MOVES), [other_cell, old])]
    assert once[1] == (new or old)
    assert [*map(Migration(once, MOVES), once)] == once


def test_code_that_names_nothing_old_is_not_even_parsed(monkeypatch):
    monkeypatch.setattr(migration, "_parse", None)
    assert Migration([source := "from coursekit.algorithms.search import astar"], MOVES)(source) == source


def test_a_module_that_became_a_package_is_moved_once():
    moves = Moves({"names": {"games": "games.gems"}})
    assert moves.today(moves.today("coursekit.games.x")) == "coursekit.games.gems.x"


def test_a_packages_export_stays_when_the_module_of_its_name_has_moved():
    cells = ["from coursekit.grading import ladder", "from coursekit.grading.ladder import Credit"]
    moves = Moves({"names": {"grading.ladder": "grading.exercise"}})
    assert [*map(Migration(cells, moves), cells)] == [
        cells[0],
        "from coursekit.grading.exercise import Credit",
    ]


@pytest.fixture
def made_up_moves(monkeypatch):
    for module in migration, kept:
        monkeypatch.setattr(module, "our_moves", lambda: MOVES)


def test_a_kept_answer_follows_the_moves(made_up_moves):
    from coursekit.algorithms.search import astar
    from coursekit.core.errors import InputError

    source = f"""{kept.HEADER}
import coursekit.course.kept as _kept
_kept_0 = _kept.function('def f():\\n    return finding.star, finding.Oops, star', (), globals())
globals()['f'] = _kept_0
globals()['finding'] = _kept.resolve_name('coursekit.old.finding:')
globals()['star'] = _kept.resolve_name('coursekit.old.finding:star')
"""
    assert kept.load("f", source, {})["f"]() == (astar, InputError, astar)


def test_scripts_are_rewritten_but_not_through_links(made_up_moves, tmp_path):
    (copy := tmp_path / "copy").mkdir()
    for file in tmp_path / "original.py", copy / "helper.py":
        file.write_text(FINDING)
    (copy / "linked.py").symlink_to(tmp_path / "original.py")
    (copy / "binary.py").write_bytes(b"\xff coursekit")
    migration.migrate_scripts(copy)
    assert "search as finding" in (copy / "helper.py").read_text()
    assert (tmp_path / "original.py").read_text() == FINDING


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_our_exercises_name_nothing_that_has_moved_since_they_are_run_as_they_are(lesson):
    source = lesson.file("exercises").read_text(encoding="utf-8")
    assert migration.migrated(source) == source
