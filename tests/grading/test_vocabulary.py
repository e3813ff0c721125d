"""The words in which exercises are written, tried on the manual's own examples."""

import json
import re
from dataclasses import replace
from textwrap import dedent

import pytest

import coursekit
from coursekit.grading import Criterion, Exercise, Mistake, Wrong, any_order, as_plain, matches, wins
from coursekit.grading.cells import numbered
from coursekit.grading.exercise import load_exercises
from coursekit.grading.feedback import as_text
from coursekit.grading.judge import mark_here, mark_ours
from coursekit.grading.pipe import as_reply
from coursekit.grading.plain import pickled
from tests.support import ROOT, mark_cells, run_source

MANUAL = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8").partition("## Matching a reference")[2]
EXAMPLES = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
OWN_CLASSES = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Pet:
    age: int

def elder(pets):
    return max(pets, key=lambda pet: pet.age)

EXERCISES += [Exercise("elder", "", [Criterion("", 1, matches(elder, [[Pet(1), Pet(7)]]))], library=elder)]
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("manual") / "50_examples.py").write_text(EXAMPLES + OWN_CLASSES, "utf-8")
    return path


def marked(exercise, source):
    namespace = run_source(source)
    return mark_here(exercise, namespace[exercise.name], namespace)


def one_part(judge, *mistakes):
    return Exercise("f", "", [Criterion("", 1, judge)], mistakes=mistakes)


def test_each_example_passes_its_reference_and_names_its_mistakes(file):
    for exercise in load_exercises(file).values():
        assert (mark := mark_ours(exercise, exercise.library)).status == "passed", as_text(mark)
        for mistake in exercise.mistakes:
            for wrong in mistake.implementations:
                assert (mark := mark_ours(exercise, wrong)).mistakes == [mistake.name], as_text(mark)


def test_states_classes_functions_and_agents_cross_a_pipe(file):
    source = """
        import coursekit
        def distance(a, b): return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
        def children(state): return map(state.after, reversed(state.moves))
        def highest(items, value): return sorted(value(item) for item in items)[-1]
        def elder(pets): return type(pets[0])(7)
        def last(items): return items.pop()
        @coursekit.PerGame
        def striker(rng, budget):
            def agent(state):
                yield state.moves[0]
                if state.can_score:
                    yield coursekit.Decision(int(state.shot()[0]))
            return agent
    """
    marks = [mark for mark in mark_cells(numbered([dedent(source)]), file, file.parent) if mark.results]
    assert {mark.exercise.name: mark.mistakes or mark.status for mark in marks} == {
        "distance": ["forgets the root"],
        "last": ["takes the item out"],
        **dict.fromkeys(["children", "highest", "elder", "striker"], "passed"),
    }
    assert all(as_text(mark) == as_text(marked(mark.exercise, source)) for mark in marks)


def test_a_pickle_is_never_taken_from_an_answer():
    for value in (["pickle", pickled(print, {})], ["token", "State"]):
        assert as_reply(json.loads(json.dumps({"value": value, "printed": ""}))) is None


def test_a_mistake_is_named_only_if_it_fits_every_case_and_no_other_does():
    squares, doubles = Mistake("squares", "", lambda n: n * n), Mistake("doubles", "", lambda n: n + n)
    wide, narrow = (one_part(matches(abs, cases), squares, doubles) for cases in ([2, 3, 5], [2]))
    assert marked(wide, "f = lambda n: 2 * n").mistakes == ["doubles"]
    assert marked(narrow, "f = lambda n: 2 * n").mistakes == []
    by_chance = marked(wide, "f = lambda n: {2: 4, 3: 9}.get(n, n)")
    assert by_chance.mistakes == []
    assert "We called `f(2)`." in as_text(by_chance) and "It returned 4, but the answer is 2." in as_text(
        by_chance
    )


def test_a_failure_is_shrunk_and_drawn(file):
    exercises = load_exercises(file)
    wrong = marked(exercises["tally"], "def tally(table, word): table[word] = 1").results[0].wrong
    assert wrong.case == "We called `tally({'a': 2}, 'a')`."
    assert wrong.finding == "It left the first argument as {'a': 1}, but the answer is {'a': 3}."
    assert marked(exercises["any_move"], "def any_move(state): return 0.5").results[0].wrong.scene


@pytest.mark.parametrize(
    ("truth", "said", "finding"),
    [
        ((1, 0.5), "[1.0000000001, 0.5]", ""),
        ({(1, 2)}, "[[1, 2]]", ""),
        (True, "1", "It returned 1, which is not True or False."),
        (1, "float('nan')", "It returned nan, which is not a number."),
        ([1], "None", "It returned None, but the answer is [1]."),
        (list(range(99)), "[*range(70), 0, *range(71, 99)]", "Its `[70]` is 0, but should be 70."),
        (list(range(99)), "range(98)", "That has a length of 98, but should have 99."),
        ({n: [n] for n in range(99)}, "{n: [n] for n in range(98)}", "That lacks 98."),
        (set(range(99)), "range(100)", "That should not have 99."),
    ],
)
def test_the_account_of_a_difference(truth, said, finding):
    wrong = marked(one_part(matches(lambda: truth, [()])), f"f = lambda: {said}").results[0].wrong
    assert wrong.finding.endswith(finding) if finding else wrong is None


def test_a_senseless_result_cannot_break_the_authors_functions():
    shape, near = Mistake("shape", ""), Mistake("near", "")
    options = {"tidy": sorted, "misshapen": shape, "explain": lambda said, truth: Wrong(f"{said[1]}!", near)}
    exercise = one_part(matches(lambda: [1, 2], [()], **options))
    named = [marked(exercise, f"f = lambda: {said}").mistakes for said in ("7", "[1]", "[3, 1]", "[2, 1]")]
    assert named == [["shape"], ["shape"], ["near"], []]


def test_any_order_ignores_how_a_number_or_a_pair_is_written():
    exercise = one_part(matches(lambda: [(1, 10), (1, 9.0), None], [()], tidy=any_order))
    assert marked(exercise, "f = lambda: [None, [1.0, 9], (1, 10)]").status == "passed"
    assert marked(exercise, "f = lambda: [None, (1, 9), (1, 9), (1, 10)]").status == "failed"


def test_equal_states_give_equal_tokens():
    start = coursekit.make("football").start(coursekit.core.chance.Chance.seeded(0))
    assert as_plain(start.after(0)) == as_plain(start.after(0)) != as_plain(start.after(1))


COUNTING = """
    import coursekit
    @coursekit.PerGame
    def f(rng, budget):
        seats = set()
        def agent(state):
            seats.add(state.player)
            assert len(seats) == 1 and budget.work == 7
            return coursekit.Decision(rng.choice(state.moves))
        return agent
"""


@pytest.mark.parametrize(
    "use",
    [
        lambda answer, budget: coursekit.play("football", answer, answer, budget=budget),
        lambda answer, budget: coursekit.compare("football", [answer], "random", games=4, budget=budget),
    ],
    ids=["play", "compare"],
)
def test_an_answer_gets_a_new_agent_for_each_seat_and_game(use):
    exercise = one_part(lambda answer, rng: use(answer, coursekit.Budget(work=7)) and None)
    assert (mark := marked(exercise, COUNTING)).status == "passed", as_text(mark)
    assert "chose 'fly'" in as_text(marked(exercise, "f = lambda state: 'fly'"))
    assert marked(exercise, "def f(state): raise NotImplementedError").status == "not_started"


def test_an_answer_that_has_a_driver_is_given_each_observation_through_it():
    def judge(answer, rng):
        assert coursekit.play("football", answer, ticks=1).record.actions == ((3,),)

    exercise = replace(one_part(judge), driver=lambda f: lambda state: f(state.moves))
    assert marked(exercise, "f = lambda moves: moves[3]").status == "passed"


def test_an_agent_that_fails_forfeits():
    mark = marked(one_part(wins("football", "random", 4, [3])), "def f(state): return 1 / 0")
    assert mark.mistakes == ["forfeits games"] and "It won 0 of 4. It forfeited 4" in as_text(mark)
