"""The mistakes of Python itself are named in any exercise, and only when they are the cause."""

import tracemalloc
from textwrap import dedent

import pytest

from coursekit.grading.cells import numbered
from coursekit.grading.exercise import load_exercises
from coursekit.grading.feedback import as_html, as_text
from coursekit.grading.judge import mark_here
from coursekit.grading.repairs import CAUSES
from tests.support import mark_cells, run_source

EXERCISES = """
from coursekit.grading import Criterion, Exercise, leaves_alone, matches

LISTS = [[3], [1, 2], [-4, -2, -7], [5, 1, 5, 2], [0, -1, 9, 4, 2]]
TABLES = [({"a": 2, "b": 1},), ({"a": -3, "b": -1, "c": -2},)]
GRIDS = [[[1]], [[1, 5], [4, 3]], [[9, 7], [0, 8], [8, 8]]]
POINTS = [(1 + 2j,), (3 - 1j,)]
REFERENCES = {
    "total": (sum, LISTS),
    "highest": (max, LISTS),
    "halves": (lambda items: [item / 2 for item in items], LISTS),
    "backwards": (lambda items: items[::-1], LISTS),
    "positives": (lambda items: [item for item in items if item > 0], LISTS),
    "best_key": (lambda table: max(table, key=table.get), TABLES),
    "maximin": (lambda rows: max(map(min, rows)), GRIDS),
    "blend": (lambda a, b: a + (b - a) / 4, [(1, 9), (4, 0)]),
    "both": (lambda a, b: a | b, [(1, 2), (4, 8)]),
    "alone": (lambda cell: {cell}, [((1, 2),)]),
    "slope": (lambda point: point.imag / point.real, POINTS),
}
EXERCISES = [Exercise(n, n, [Criterion("Works", 1, matches(*rest))]) for n, rest in REFERENCES.items()]
EXERCISES += [Exercise("last", "", [Criterion("", 1, matches(lambda x: x[-1], LISTS))], driver=leaves_alone)]
"""

WRONG = [
    ("returns inside the loop", "def total(xs):\n s = 0\n for x in xs:\n  s += x\n  return s"),
    ("returns nothing", "def total(xs): print(sum(xs))"),
    ("returns nothing", "def total(xs):\n s = 0\n for x in xs: s += x"),
    ("returns nothing", "def total(xs, s=0):\n if not xs: return s\n total(xs[1:], s + xs[0])"),
    ("returns a pair", "def highest(xs): return max((x, i) for i, x in enumerate(xs))"),
    ("takes the maximum of the wrong thing", "def best_key(table): return max(table)"),
    ("takes the maximum of the wrong thing", "def best_key(table): return max(table.values())"),
    ("takes the maximum of the wrong thing", "import numpy as np\ndef best_key(t): return np.argmax(t)"),
    ("takes the maximum of the wrong thing", "import numpy as np\ndef highest(xs): return np.argmax(xs)"),
    (
        "stores fractions in an array of whole numbers",
        "import numpy as np\ndef halves(xs):\n a = np.zeros_like(xs)\n a[:] = np.divide(xs, 2)\n return a",
    ),
    (
        "keeps a list as a default argument",
        "def positives(xs, r=[]):\n r += [x for x in xs if x > 0]\n return r",
    ),
    ("changes an argument", "def last(xs): return xs.pop()"),
    (
        "changes something that is shared",
        "def positives(xs):\n r = xs\n for x in xs:\n  if x <= 0: r.remove(x)\n return r",
    ),
    (
        "starts the best value at a number that can win",
        "def highest(xs):\n best = 0\n for x in xs: best = max(best, x)\n return best",
    ),
    ("uses the result of a method that gives None", "def backwards(xs):\n return xs.reverse()"),
    ("has a line in the wrong block", "def total(xs):\n s = 0\n for x in xs:\n  y = x\n s += y\n return s"),
    (
        "does not start afresh in each pass",
        "def maximin(g):\n best, worst = -99, 99\n for row in g:\n  for x in row: worst = min(worst, x)\n"
        "  best = max(best, worst)\n return best",
    ),
    ("has a wrong comparison or condition", "def positives(xs): return [x for x in xs if x >= 0]"),
    ("uses `and` or `or` on bits", "def both(a, b): return a or b"),
    (
        "calls the wrong function",
        "def worst(row): return max(row)\ndef maximin(g): return max(map(worst, g))",
    ),
    ("has two things the wrong way round", "def blend(a, b): return a + (a - b) / 4"),
    ("has a wrong sign or operator", "def halves(xs): return [x // 2 for x in xs]"),
    ("has brackets in the wrong place", "def blend(a, b):\n gap = b - a\n return (a + gap) / 4"),
    ("is off by one", "def total(xs): return sum(xs[i] for i in range(1, len(xs)))"),
    ("uses the wrong variable", "def blend(a, b): return b + (b - a) / 4"),
    ("does once what must be repeated", "def total(xs):\n s = 0\n if xs: s += xs.pop()\n return s"),
    ("does something that it should not", "def backwards(xs):\n xs.sort()\n return xs[::-1]"),
    (
        "leaves the loop in the wrong way",
        "def positives(xs):\n r = []\n for x in xs:\n  if x <= 0: break\n  r.append(x)\n return r",
    ),
    (
        "compares only the first choice",
        "def positives(xs): return [x for x in xs if x == 1 or 2 or 3 or 4 or 5 or 9]",
    ),
    ("loops over a dict's keys alone", "def best_key(table): return max((v, k) for k, v in table)[1]"),
    (
        "does not raise to a power",
        "def total(xs): return sum((x * 2) ** 0.5 * (1 if x > 0 else -1) for x in xs)",
    ),
    (
        "joins two tests with `elif`",
        "def total(xs):\n s = 0\n for x in xs:\n  if x > 4: s += 1\n  elif x: s += x - (x > 4)\n return s",
    ),
    ("takes one item apart", "def alone(cell): return set(cell)"),
    ("reads the wrong field", "def slope(p): return p.imag / p.imag if p.real else 0"),
    ("reads a field as if it were in a dict", "def slope(p): return p['imag'] / p['real']"),
    ("puts round brackets where they do not belong", "def slope(p): return p.imag() / p.real"),
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("exercises") / "50_slips.py").write_text(EXERCISES)
    return path


def marked(file, source):
    home = run_source(source)
    [name] = load_exercises(file).keys() & home.keys()
    return mark_here(load_exercises(file)[name], home[name], home), home


@pytest.mark.parametrize(("cause", "source"), WRONG, ids=[cause for cause, _ in WRONG])
def test_the_cause_is_named(file, cause, source):
    mark, _ = marked(file, source)
    assert (mark.score, mark.mistakes) == (0, [cause]), as_text(mark)


def test_every_cause_is_tested():
    assert {cause.name for cause in CAUSES} <= {cause for cause, _ in WRONG}


@pytest.mark.parametrize(
    "source",
    [
        "def total(xs): return 7",
        "def highest(xs):\n best = 0\n for x in xs:\n  best = max(best, x)\n  return best",  # two slips
        "def total(xs):\n for x in xs:\n  return 2 * x",  # it does return in the loop, but that is not all
        "total = lambda xs: len(xs)",
    ],
)
def test_no_cause_is_named_unless_undoing_it_is_enough(file, source):
    assert marked(file, source)[0].mistakes == []


def test_the_line_is_quoted_as_text_and_the_repair_is_not_given_away(file):
    mark, _ = marked(file, "def positives(xs):\n return [x for x in xs if x >= 0]  # <b>")
    assert "In `positives`, look at `return [x for x in xs if x >= 0]" in as_text(mark)
    assert "x > 0" not in as_text(mark) and "# &lt;b&gt;" in as_html(mark)


def test_the_copies_leave_the_learners_tables_alone(file):
    source = """
        from functools import cache
        seen = {}
        @cache
        def half(x):
            seen[x] = x - 100
            return seen[x]
        def halves(xs): return [half(x) for x in xs]
    """
    _, home = marked(file, source)
    assert home["seen"] == {3: -97} and home["half"](3) == -97


def test_a_copy_that_doubles_a_list_for_ever_is_stopped(file):
    source = """
        def backwards(xs):
            found, rest = [0] * 1000, list(xs)
            while len(rest) < 9:
                found += found
                rest.append(1)
            return "no"
    """
    tracemalloc.start()
    try:
        assert marked(file, source)[0].mistakes == []
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_a_saved_notebook_is_told_the_same(file, tmp_path):
    sources = [dedent(source) for _, source in (WRONG[0], WRONG[4], WRONG[19])]
    piped = [mark for mark in mark_cells(numbered(sources), file, tmp_path) if mark.results]
    assert [as_text(mark) for mark in piped] == [as_text(marked(file, source)[0]) for source in sources]
