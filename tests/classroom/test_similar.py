"""Copies are found however they are disguised, and honest likeness raises no alarm."""

import ast
import builtins
from itertools import combinations
from random import Random

import pytest

from coursekit.classroom import similar
from coursekit.classroom.grade import grade_class
from coursekit.classroom.similar import grams_of, similar_pairs
from coursekit.course import authored
from tests.classroom.work import put, table
from tests.exercises.answers_01 import STANDALONE_ASTAR, TRAIL_ASTAR
from tests.support import COURSE, answer_source, write_notebook

RECURSIVE_ASTAR = """
def astar(problem, h):
    import heapq, itertools
    ticket, seen = itertools.count(), {}
    heap = [(h(problem.start), next(ticket), 0, (problem.start,))]
    while len(heap) > 0:
        _, _, so_far, route = heapq.heappop(heap)
        if problem.is_goal(route[-1]):
            return list(route)
        if seen.get(route[-1], float("inf")) > so_far:
            seen[route[-1]] = so_far
            for move in problem.successors(route[-1]):
                km = so_far + move[2]
                heapq.heappush(heap, (km + h(move[1]), next(ticket), km, route + (move[1],)))
"""


def disguised(source):
    """With every name changed, a docstring, annotations, a comment and a line that prints."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
            node.id = f"my_{node.id[::-1]}"
        elif isinstance(node, ast.arg):
            node.arg = f"my_{node.arg[::-1]}"
        elif isinstance(node, ast.FunctionDef | ast.While):
            node.body[:0] = ast.parse("'All my own work.'\nprint(end='')").body
    tree.body[0].returns = ast.Name("list")
    return ast.unparse(tree).replace("\n", "  # mine\n\n").replace("    ", "\t")


def pairs_among(**answers):
    work = {student: {"astar": sorted(grams_of(code))} for student, code in answers.items()}
    return [(pair.student, pair.other) for pair in similar_pairs(work)]


def test_a_disguise_changes_nothing():
    assert grams_of(disguised(STANDALONE_ASTAR)).keys() == grams_of(STANDALONE_ASTAR).keys()
    answers = {"ana": STANDALONE_ASTAR, "bo": RECURSIVE_ASTAR, "cy": disguised(RECURSIVE_ASTAR)}
    assert pairs_among(**answers, di=answer_source("best_first")) == [("bo", "cy")]


def test_a_copy_with_a_few_edits_is_found():
    edited = RECURSIVE_ASTAR.replace("len(heap) > 0", "heap").replace("list(route)", "[*route]")
    assert pairs_among(bo=RECURSIVE_ASTAR, cy=disguised(edited), di=TRAIL_ASTAR) == [("bo", "cy")]


def test_short_answers_and_what_everyone_writes_raise_no_alarm():
    assert not pairs_among(ana=answer_source("path_to"), bo=answer_source("path_to"), cy=TRAIL_ASTAR)
    assert not pairs_among(**dict.fromkeys("abc", STANDALONE_ASTAR))
    assert not pairs_among(**dict.fromkeys("abcdefgh", STANDALONE_ASTAR), i=TRAIL_ASTAR)


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_comparing_every_two_sets(seed):
    rng = Random(seed)
    families = [rng.sample(range(3000), rng.randrange(20, 90)) for _ in range(12)]
    answers = [{g for g in rng.choice(families) if rng.random() < 0.85} for _ in range(30)]
    rare = [{g for g in own if sum(g in other for other in answers) <= 6} for own in answers]
    plain = {
        (str(a), str(b))
        for a, b in combinations(range(30), 2)
        if len(rare[a] & rare[b])
        >= max(similar.ANSWER_WEIGHT, similar.ANSWER_SHARE * min(len(rare[a]), len(rare[b])))
    }
    found = similar_pairs({str(i): {"f": sorted(own)} for i, own in enumerate(answers)})
    assert plain and {(pair.student, pair.other) for pair in found} == plain


def test_three_thousand_students():
    rng = Random(0)
    work = {f"s{i}": {"f": [*range(60), *rng.sample(range(100, 10**5), 80)]} for i in range(3000)}
    work["s2999"] = work["s7"]
    assert [(pair.student, pair.other) for pair in similar_pairs(work)] == [("s7", "s2999")]


@pytest.mark.full
def test_grade_lists_the_pair_and_changes_no_mark(inbox, out, has_sandbox):
    blank = [c.source for c in authored.notebook(COURSE.lesson("01"), False).cells if c.cell_type == "code"]
    hostile = disguised(STANDALONE_ASTAR) + "  # </pre><script>alert(1)</script>"
    answers = {"=ana": STANDALONE_ASTAR, "bo": hostile, "cy": RECURSIVE_ASTAR, "di": "", "ed": ""}
    for student, code in answers.items():
        write_notebook(inbox / f"{student}.ipynb", *blank, code)
    report = grade_class(inbox, "01", out, trust=not has_sandbox, jobs=1)
    assert [row[:2] for row in table(out / "similar.csv")] == [["student", "other"], ["'=ana", "bo"]]
    assert report.grades[0].score == report.grades[1].score > 0
    page = (out / "class.html").read_text(encoding="utf-8")
    assert "<mark>" in page and "my_tseb" in page and "<script" not in page
    assert "my_tseb" not in next((out / "feedback").glob("ana*")).read_text(encoding="utf-8")

    put(out, {"overrides.csv": "student,exercise,score,partner\nbo,,,=ana\n"})
    grade_class(inbox, "01", out, trust=not has_sandbox, jobs=1)
    assert len(table(out / "similar.csv")) == 1


def test_a_ring_of_copiers_does_not_make_its_answer_common():
    ring = {f"ring{i}": disguised(RECURSIVE_ASTAR) if i % 2 else RECURSIVE_ASTAR for i in range(7)}
    others = {f"other{i}": answer_source("path_to") for i in range(13)}
    assert set(pairs_among(**ring, **others)) == set(combinations(ring, 2))
