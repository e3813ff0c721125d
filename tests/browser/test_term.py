"""docs/teaching.md, followed command by command with a class of invented students."""

import csv
import json
import re
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from statistics import fmean

import pytest
from playwright.sync_api import expect

from coursekit.grading.written import PLACEHOLDER
from tests import test_docs as docs
from tests.browser import axe
from tests.classroom.test_similar import RECURSIVE_ASTAR
from tests.classroom.tournament.test_tournament import SHOOTER
from tests.classroom.work import put, zipped
from tests.support import answer_source, coursekit

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sys.platform == "win32", reason="it stops commands by a signal"),
]

CLASS = ["Ana Núñez", "Bo Li", "Cy Diaz", "Di Eze", "Ed Fox", "Flo Gray", "Gus Hill"]
FILES = dict(docs.NAMED_FILE.findall(docs.page("teaching.md")))
NEEDS_A_PACKAGE = "import no_such_package\ndef astar(problem, h): return no_such_package.search(problem, h)"
BACKWARDS = answer_source("path_to").replace("path[::-1]", "path")


class Instructor:
    def __init__(self, folder):
        self.folder, self.steps = folder, iter(docs.commands("teaching.md"))

    def next(self, name):
        command = next(self.steps)
        assert command[0] == name
        return docs.shortened(command)

    def runs(self, name):
        result = coursekit(*self.next(name), cwd=self.folder)
        assert result.returncode == 0, result.stderr
        return result.stdout

    @contextmanager
    def opens(self, name):
        command = [sys.executable, "-m", "coursekit", *self.next(name), "--no-browser", "--port", "0"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process.stdout.readline().split()[1]
            finally:
                process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0

    def downloads(self, name, work, first_id, late=()):
        """Moodle numbers the class afresh for each assignment."""
        ids = {student: first_id + i for i, student in enumerate(CLASS)}
        titles = "Identifier,Full name,Email address,Status,Grade,Maximum Grade"
        lines = [f"{titles},Last modified (submission),Feedback comments"]
        for student, number in ids.items():
            when = (
                f'"Monday, {4 if student in late else 1} February 2027, 9:00 AM"' if student in work else "-"
            )
            lines.append(f"Participant {number},{student},{email(student)},,,100,{when},")
        files = {f"{s}_{ids[s]}_assignsubmission_file/{file}": text for s, (file, text) in work.items()}
        put(self.folder, {f"{name}.zip": zipped(files), f"{name}.csv": "\n".join(lines)})

    def reads(self, name, key, value):
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            return {row[key]: row[value] for row in csv.DictReader(file)}


def email(student):
    return f"{student.split()[0].lower()}@example.org"


def filled_in(handout, code, words):
    notebook = json.loads(handout.read_text(encoding="utf-8").replace(PLACEHOLDER, words))
    notebook["cells"].append({"cell_type": "code", "source": code, "metadata": {}, "outputs": []})
    return "01_romania.ipynb", json.dumps(notebook)


def accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert not axe.findings(page.locator("html"))


def in_the_lab(instructor, page):
    with instructor.opens("board") as address:
        page.goto(address)
        join = page.locator("code").inner_text()
        program = f"import coursekit\ncheck = coursekit.lesson('01')\n{join}\n{BACKWARDS}"
        program += "check('path_to', path_to)\ninput()"
        folder = instructor.folder / "lab1" / "notebooks"
        with subprocess.Popen([sys.executable, "-c", program], cwd=folder, stdin=subprocess.PIPE) as learner:
            expect(page.get_by_role("row", name="path_to")).to_contain_text(re.compile(r"0\s*1\s*1 \w"))
            learner.communicate(b"\n")
        accessible(page)
    expect(page.get_by_role("status")).to_contain_text("has stopped")


def marks_by_hand(page, address):
    def press(*keys):
        for key in keys[:-1]:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press(keys[-1])

    page.goto(address)
    expect(page.get_by_text("5 to mark")).to_be_visible()
    accessible(page)
    press("2")
    expect(page.get_by_text("no_such_package.search").first).to_be_visible()
    expect(page.get_by_text("A package is missing here").first).to_be_visible()
    accessible(page)
    press("s", "6", "Enter")
    press("1")
    for place in range(4):
        assert not any(student in page.content() for student in CLASS)
        if place == 0:
            accessible(page)
            page.keyboard.press("c")
            page.keyboard.type("Quote 1 of your own numbers.")
            page.keyboard.press("Escape")
        press("2", "3", *["q"] * (place > 0), "Enter")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()


def test_one_term(page, tmp_path):
    axe.require()
    instructor = Instructor(tmp_path)
    put(tmp_path, {"course.toml": FILES["course.toml"]})
    instructor.runs("handout")
    in_the_lab(instructor, page)

    handout = tmp_path / "lab1" / "notebooks" / "01_romania.ipynb"
    work = {
        "Ana Núñez": filled_in(handout, RECURSIVE_ASTAR, "Ana Núñez here. It is <b>lower</b>."),
        "Bo Li": filled_in(
            handout,
            RECURSIVE_ASTAR.replace("route", "way").replace("seen", "best"),
            "The estimate is weaker.",
        ),
        "Cy Diaz": filled_in(handout, answer_source("path_to"), "Fewer cities wait."),
        "Ed Fox": filled_in(handout, NEEDS_A_PACKAGE, "It never overestimates."),
        "Gus Hill": filled_in(handout, BACKWARDS, PLACEHOLDER),
    }
    instructor.downloads("lab1", work, 100, late=["Cy Diaz"])
    assert "coursekit review" in instructor.runs("grade")
    page.goto((tmp_path / "marks" / "01" / "class.html").as_uri())
    page.get_by_text("Ana Núñez and Bo Li").click()
    left, right = (side.bounding_box() for side in page.locator(".pair pre").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]

    with instructor.opens("review") as address:
        marks_by_hand(page, address)
    assert instructor.reads("marks/01/grades.csv", "student", "score")["Ed Fox"] == "8"

    put(tmp_path, {"marks/01/overrides.csv": FILES["marks/01/overrides.csv"]})
    instructor.runs("grade")
    most = float(instructor.reads("marks/01/grades.csv", "student", "max_score")["Bo Li"])
    first = {"Ana Núñez": 11, "Bo Li": 10, "Cy Diaz": 2 + 2 - most / 10, "Ed Fox": 8, "Flo Gray": 8}
    uploaded = instructor.reads("marks/01/gradebook.csv", "Full name", "Grade")
    assert {s: float(uploaded[s]) for s in first} == pytest.approx(
        {s: 100 * first[s] / most for s in first}, abs=0.01
    )
    with zipfile.ZipFile(tmp_path / "marks" / "01" / "feedback.zip") as returned:
        page.set_content(returned.read("Bo Li_101_assignsubmission_file_/feedback.html").decode())
    expect(page.get_by_text("Quote 1 of your own numbers.")).to_be_visible()

    octile = "a.py", answer_source("octile")
    instructor.downloads("lab2", dict.fromkeys(CLASS[:4], octile) | {"Gus Hill": ("a.pdf", "")}, 200)
    instructor.runs("grade")
    entries = {"Ana Núñez": SHOOTER, "Bo Li": "def football_agent(state): return 99"}
    instructor.downloads("entries", {student: ("a.py", code) for student, code in entries.items()}, 300)
    instructor.runs("tournament")
    page.goto((tmp_path / "league" / "reveal.html").as_uri())
    for heading in ("2 entered", "After round 1 of 1", "The final ratings"):
        expect(page.get_by_role("heading", level=2)).to_have_text(heading)
        page.keyboard.press("Space")
    assert not any(student in page.content() for student in CLASS)
    accessible(page)

    people = (f"{student.replace(' ', ',')},{email(student)}" for student in CLASS)
    put(tmp_path, {"grades.csv": "\n".join(["First name,Last name,Email address", *people])})
    assert "Gus Hill: Not settled: 02." in instructor.runs("term")
    second = float(instructor.reads("term.csv", "student", "02")["Di Eze"])
    best = {
        student: max(100 * first.get(student, 0) / most, second * (student in CLASS[:4]))
        for student in CLASS[:6]
    }
    (ana, bo), margins = (
        [float(instructor.reads("league/standings.csv", "name", column)[student]) for student in entries]
        for column in ("rating", "margin")
    )
    league = {"Ana Núñez": 100, "Bo Li": 100 - 50 * min(1, (ana - bo) / fmean(margins))}
    assert league["Bo Li"] < 90
    totals = instructor.reads("term-gradebook.csv", "Email address", "Term")
    assert {s: float(totals[email(s)]) for s in best} == pytest.approx(
        {s: (best[s] + 2 * league.get(s, 0)) / 3 for s in best}, abs=0.01
    )
    assert totals[email("Gus Hill")] == "-" and next(instructor.steps, None) is None
