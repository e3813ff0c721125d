"""Written answers, and the marker's decisions. tests/browser/test_term.py uses the page itself."""

import http.client
import json
import re
from urllib.parse import urlencode, urlsplit

import pytest

from coursekit.classroom.decisions import WHOLE
from coursekit.classroom.desk import Desk
from coursekit.classroom.results import bring_up_to_date
from coursekit.classroom.review import reviewing
from coursekit.core.errors import InputError
from coursekit.grading.written import PLACEHOLDER, read_questions, replies_in, with_questions
from tests.classroom.work import GOOD, TRIPLE, WEAK, notebook, put, scores, table
from tests.support import COURSE, ROOT

QUESTION = """
[[question]]
name = "why"
title = "Why it triples"
text = "Why does *your* code triple?"
rubric = { "Quotes a result" = 1, "Gives the reason" = 2 }
"""
NEEDS_PANDAS = notebook("import no_such_package\ndef triple(n): return no_such_package.thrice(n)")


@pytest.fixture
def answering(course):
    put(course.root, {"written/50_sums.toml": QUESTION})

    def answering(text, work=GOOD):
        cells = with_questions(json.loads(work)["cells"], course.lessons[0].paper.questions)
        return json.dumps({"cells": [*cells[:-1], cells[-1] | {"source": text}]})

    return answering


def only_case(desk, exercise, student):
    [case] = [case for case in desk.queues[exercise].values() if case.student == student]
    return case


def fetch(address, form=None):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=20)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    connection.request(
        "POST" if form else "GET", f"{parts.path}?{parts.query}", form and urlencode(form, True), headers
    )
    with connection.getresponse() as response:
        return response.status, response.read().decode()


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.number)
def test_each_lesson_has_a_question_that_is_off_and_whose_answer_is_found(lesson, tmp_path):
    [question] = read_questions(ROOT / "written" / f"{lesson.name}.toml")
    assert not lesson.paper.questions and question.model and "why" in question.text.casefold()
    text = json.dumps(
        {"cells": with_questions(json.loads(lesson.file("notebooks").read_bytes())["cells"], [question])}
    )
    assert not any(line in text for line in question.rubric)
    for written, found in (PLACEHOLDER, ""), ("It is 7.\\n## So\\nThere.", "It is 7.\n## So\nThere."):
        put(tmp_path, {"a.ipynb": text.replace(PLACEHOLDER, written)})
        assert replies_in(tmp_path / "a.ipynb", [question])[question.name].text == found


def test_an_answer_may_be_in_any_cell_or_in_a_script(course, answering, tmp_path):
    [question] = course.lessons[0].paper.questions
    cells = json.loads(answering(PLACEHOLDER))["cells"]
    added = {"cell_type": "code", "source": ["triple(2)"], "outputs": [{"data": {"text/plain": ["6"]}}]}
    script = TRIPLE + "\n# %% [markdown]\n" + re.sub("(?m)^", "# ", f"{question.cell}\nBecause.")
    put(tmp_path, {"a.ipynb": json.dumps({"cells": [*cells, added]}), "a.py": script})
    reply = replies_in(tmp_path / "a.ipynb", [question])["why"]
    assert reply.text == "triple(2)" and reply.results.endswith("6")
    assert replies_in(tmp_path / "a.py", [question])["why"].text == "Because."


@pytest.mark.parametrize("kind", ["markdown", "raw", "code"])
def test_an_answer_in_the_wrong_place_goes_to_a_person(kind, answering, inbox, grade):
    cells = json.loads(answering(PLACEHOLDER))["cells"]
    put(inbox, {"ana.ipynb": json.dumps({"cells": [{"cell_type": kind, "source": "# Because.\n"}, *cells]})})
    assert grade()["ana"].status == "needs_review"


def test_only_a_blank_answer_gets_a_mark_without_a_person(answering, inbox, grade):
    put(inbox, {"ana.ipynb": answering("Because."), "bo.ipynb": answering(PLACEHOLDER), "cy.ipynb": GOOD})
    assert scores(grade()) == {"ana": None, "bo": 10, "cy": None} and grade.report.max_score == 13
    grade()
    assert grade.report.marked == 0


def test_a_decision_lasts_as_long_as_what_it_was_about(answering, inbox, grade, out):
    put(inbox, {"ana.ipynb": answering("Because.", WEAK), "bo.ipynb": answering(PLACEHOLDER, NEEDS_PANDAS)})
    grade()
    desk = Desk(out)
    desk.decide(only_case(desk, "why", "ana"), None, ["Gives the reason"], ["Quote <one>."])
    desk.decide(only_case(desk, "triple", "bo"), 5)
    assert scores(grade()) == {"ana": 6, "bo": 9}
    page = next((out / "feedback").glob("ana*")).read_text(encoding="utf-8")
    assert "✗ Quotes a result" in page and "Quote &lt;one&gt;." in page
    put(inbox, {"ana.ipynb": answering("Because.\n"), "bo.ipynb": answering(PLACEHOLDER, WEAK)})
    assert scores(grade()) == {"ana": 12, "bo": 4}
    put(inbox, {"ana.ipynb": answering("On second thoughts.")})
    assert grade()["ana"].status == "needs_review" and len(Desk(out).waiting("why")) == 1


def test_doubts_about_a_whole_submission(inbox, grade, out, tmp_path):
    rows = ["Student,ID,Sums (1)", "Ana,11,", "Bo,12,", "Cy,13,"]
    put(tmp_path, {"export.csv": "\n".join(rows)})
    put(inbox, {"ana_11_1_a.pdf": "?", "teamred_99_2_a.ipynb": WEAK, "cy_LATE_13_3_a.ipynb": GOOD})
    grade(gradebook=tmp_path / "export.csv", late_penalty=10)
    desk = Desk(out)
    for student, choice, cause in (
        ("ana", {}, "Give a score"),
        ("cy", {}, "days"),
        ("teamred", {"ids": ["7"]}, "id 7"),
    ):
        with pytest.raises(InputError, match=cause):
            desk.decide(only_case(desk, WHOLE, student), None, **choice)
    desk.decide(only_case(desk, WHOLE, "ana"), 7)
    desk.decide(only_case(desk, WHOLE, "teamred"), None, ids=["12"])
    desk.decide(only_case(desk, WHOLE, "cy"), None, days_late=2)
    bring_up_to_date(out)
    assert [row[2] for row in table(out / "gradebook.csv")[1:]] == ["7", "4", "8"]


def test_the_page_needs_its_secret_and_shows_no_name_and_no_markup(answering, inbox, grade, out):
    put(
        inbox,
        {"Ana Núñez_71_assignsubmission_file/a.ipynb": answering("I, ana NÚÑEZ, say <script>x</script>.")},
    )
    grade()
    with reviewing(out) as address:
        assert address.startswith("http://127.0.0.1:")
        [key] = re.findall(r'href="/[^/]+/(\w+)"', fetch(address)[1])
        elsewhere = re.sub(r"[^/]+/$", "guess/", address)
        assert {
            fetch(*request)[0]
            for request in ([elsewhere], [elsewhere + key], [elsewhere + key, {"score": 3}])
        } == {403}
        page = fetch(address + key)[1]
        assert "I, ▮▮▮, say &lt;script&gt;" in page and "núñez" not in page.casefold()
        assert "Ana Núñez" in fetch(f"{address}{key}?who=1")[1]
        for bad in ("4", "-1", "nan", "three"):
            status, page = fetch(address + key, {"score": bad, "comment": "Keep this"})
            assert status == 400 and "Not saved" in page and "Keep this" in page
        assert fetch(address + key, {"tick": ["Quotes a result"]})[0] == 303
        assert Desk(out).waiting("why") == []
    assert table(out / "grades.csv")[1][1:4] == ["11", "13", "graded"]


def test_review_says_what_to_run_first(tmp_path):
    with pytest.raises(InputError, match="coursekit grade"):
        Desk(tmp_path)


def test_a_decision_outlasts_a_change_of_name_but_settles_no_later_doubt(
    answering, inbox, grade, out, tmp_path
):
    put(inbox, {"oldname_LATE_16_1_a.ipynb": answering("Because.")})
    put(tmp_path, {"export.csv": "Student,ID,Sums (1)\nFlo,16,"})
    grade(gradebook=tmp_path / "export.csv")
    desk = Desk(out)
    desk.decide(only_case(desk, "why", "oldname"), 3)
    desk.decide(only_case(desk, WHOLE, "oldname"), None, ids=["16"])
    (inbox / "oldname_LATE_16_1_a.ipynb").rename(inbox / "flo_LATE_16_1_a.ipynb")
    assert scores(grade()) == {"flo": 13}
    assert scores(grade(late_penalty=10)) == {"flo": None} and Desk(out).waiting(WHOLE)


def test_a_written_answer_is_shown_with_its_pictures_and_the_students_code(answering, inbox, grade, out):
    work = json.loads(
        answering("Max says: ![a](attachment:a)", notebook("def triple(n): return max(3 * n, n)"))
    )
    work["cells"][-1]["attachments"] = {"a": {"image/png": 'QUJD"\n', "image/svg+xml": "PHN2Zz4="}, "b": 3}
    put(inbox, {"Max.ipynb": json.dumps(work)})
    grade()
    with reviewing(out) as address:
        page = fetch(address + next(iter(Desk(out).queues["why"])))[1]
    assert re.findall(r'<img src="([^"]*)"', page) == ["data:image/png;base64,QUJD"]
    assert "▮▮▮ says" in page and "return max(3 * n, n)" in page
