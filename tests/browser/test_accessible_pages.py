"""axe-core finds nothing in the pages that we write."""

from itertools import permutations

import pytest
from playwright.sync_api import expect

from coursekit.classroom.grades import Grade
from coursekit.classroom.intake import Intake, Item
from coursekit.classroom.marker import Graded, Outcome
from coursekit.classroom.pages import class_page, student_page
from coursekit.classroom.similar import Pair
from coursekit.classroom.tournament.entries import Entrant
from coursekit.classroom.tournament.page import results_page
from coursekit.classroom.tournament.ratings import Standing
from coursekit.core.scene import Circle, Legend, Scene, Table
from coursekit.core.spec import Contest
from coursekit.grading import feedback
from coursekit.views import Replay
from tests.browser import axe
from tests.support import COURSE, edited, mark_source

pytestmark = pytest.mark.full

EXERCISES = COURSE.lesson("00").exercises
ITEMS = {name: Item(exercise.title, exercise.points) for name, exercise in EXERCISES.items()}
INTAKE = Intake(["Welcome"], ITEMS, [], strays=["stray.txt"])
LONG_LINE = f"def towards(me, gem):\n    print('-' * 300)\n    return me[2]  # {'far too long ' * 20}"


def replay(title):
    table = Table("Fringe", ("city", "cost"), tuple((f"city {n}", str(n)) for n in range(40)), highlight=1)
    shapes = [Circle(1, 1, 1, fill="#ffffff", layer="plan"), Legend("goal", fill="#ffffff", layer="plan")]
    scene = Scene(8, 3, shapes, "A caption.", stats=(("Score", "1"),), table=table, alt="A dot.")
    return Replay([scene, scene], title)


def feedback_page(answer):
    mark = mark_source("towards", answer)
    marked = {"towards": Graded(mark.score, feedback.as_html(mark, in_notebook=False))}
    outcome = Outcome(marked | {"in_the_garden": Graded(None)})
    grade = Grade(
        "Ada", file="a.ipynb", scores={"towards": mark.score, "in_the_garden": None}, notes=["Late."]
    )
    return student_page(INTAKE, grade, outcome)


def class_report():
    marked = {"submitted": True, "scores": dict.fromkeys(EXERCISES, 1)}
    grades = [
        Grade("Ada", late=True, mistakes={"towards": ["`y` is upside down"]}, **marked),
        Grade("Bo", copied={"towards": "our solution"}, questions=["It was stopped."], **marked),
        Grade("Cy"),
    ]
    alike = Outcome({"towards": Graded(1, text=LONG_LINE)})
    return class_page(INTAKE, grades, [Pair("Ada", "Bo", 50, 0.9, ["towards"])], lambda student: alike)


def tournament():
    entrants = [Entrant(f"Entry {n}", yardstick="ours" * (n == 2)) for n in range(16)]
    standings = [Standing(n, 2000 - 50 * n, 40, 30, n % 2, 1 - n / 16) for n in range(16)]
    meetings = {(a, b): [a < b, a < b + 2] for a, b in permutations(range(16), 2)}
    contest = Contest(roles=("agent", "agent"), title="The cup")
    return results_page(contest, entrants, standings, meetings, [replay("The final"), replay("An upset")])


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_axe_finds_nothing(scheme, width, page, tmp_path):
    axe.require()
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 720})
    replay("").save(tmp_path / "replay.html")
    pages = {
        "mistaken": feedback_page(edited("towards", "gem_y > y", "gem_y < y")),
        "crashed": feedback_page(LONG_LINE),
        "class": class_report(),
        "tournament": tournament(),
    }
    for name, markup in pages.items():
        (tmp_path / f"{name}.html").write_text(markup, encoding="utf-8")
    found = []
    for name, players in (dict.fromkeys(pages, 0) | {"tournament": 2, "replay": 1}).items():
        page.goto((tmp_path / f"{name}.html").as_uri())
        expect(page.get_by_text("A caption.")).to_have_count(players)
        found += [f"{name}: {finding}" for finding in axe.findings(page.locator("html"))]
    assert not found, "\n".join(found)
