"""Deadlines, extensions, excusals, partners, and marks that are added to."""

import os
from datetime import datetime

import pytest

from coursekit.classroom.deadlines import moodle_time
from coursekit.core.errors import InputError
from coursekit.course.folder import Course
from tests.classroom.work import GOOD, WEAK, put, scores, table

HEADER = "student,exercise,score,add,extension,days_late,partner,note\n"
DEADLINE = {"due": "2027-02-01 17:00", "late_penalty": 10}
CANVAS = """Student,ID,SIS Login ID,Section,Sums (901)
    Points Possible,,,,10
"Núñez, Ana",12,an,A,
"Li, Bo",13,bl,A,
"Diaz, Cy",14,cd,A,
"Eze, Di",15,de,A,EX
"""


def saved_at(inbox, **times):
    for student, when in times.items():
        put(inbox, {f"{student}.ipynb": GOOD})
        os.utime(inbox / f"{student}.ipynb", (datetime.fromisoformat(when).timestamp(),) * 2)


def test_each_day_begun_costs_and_the_deadline_is_remembered(inbox, grade, out):
    saved_at(inbox, ana="2027-02-01 17:00:59", bo="2027-02-01 17:01", cy="2027-02-03 17:01", di="2027-09-01")
    assert scores(grade(**DEADLINE)) == scores(grade()) == {"ana": 10, "bo": 9, "cy": 7, "di": 0}
    assert "3 days late, which costs 3 of 10" in next((out / "feedback").glob("cy*")).read_text(
        encoding="utf-8"
    )
    assert scores(grade(max_penalty=25)) == {"ana": 10, "bo": 9, "cy": 7.5, "di": 7.5}
    put(out, {"overrides.csv": HEADER + "bo,,,,,0\ncy,,,,2 days\ndi,,,,2027-09-01\n"})
    grades = grade()
    assert scores(grades) == {"ana": 10, "bo": 10, "cy": 9, "di": 10}
    assert [student for student in grades if grades[student].late] == ["cy"]


def test_the_times_of_copied_files_cost_nobody_a_mark(inbox, grade):
    saved_at(inbox, ana="2027-03-01", bo="2027-03-01")
    assert {g.status for g in grade(**DEADLINE).values()} == {"needs_review"}
    saved_at(inbox, cy="2027-03-01", di="2027-01-01")
    assert {g.status for g in grade().values()} == {"needs_review"}
    assert set(scores(grade(late_penalty=0)).values()) == {10}


def test_canvas_says_only_whether_work_is_late(inbox, grade, out):
    put(inbox, {"nunezana_12_1_a.ipynb": GOOD, "libo_LATE_13_2_a.ipynb": GOOD})
    assert scores(grade(**DEADLINE)) == {"libo": None, "nunezana": 10}
    assert scores(grade(max_penalty=10)) == {"libo": 9, "nunezana": 10}
    put(out, {"overrides.csv": HEADER + "libo,,,,,2\n"})
    assert scores(grade(max_penalty=100)) == {"libo": 8, "nunezana": 10}


def test_moodle_gives_times_and_extensions(inbox, grade, tmp_path):
    tuesday = '"Tuesday, 2 February 2027, 6:00 PM"'
    extended = '"Submitted for grading - Extension granted until: Friday, 5 February 2027, 12:00 AM"'
    rows = [f"Participant 1,Ana,Submitted,,10,{tuesday}", f"Participant 2,Bo,{extended},,10,{tuesday}"]
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)"
    put(tmp_path, {"export.csv": "\n".join([header, *rows, "Participant 3,Cy,Submitted,,10,2. Februar"])})
    put(inbox, {f"{name}_assignsubmission_file/a.ipynb": GOOD for name in ("Ana_1", "Bo_2", "Cy_3")})
    assert scores(grade(gradebook=tmp_path / "export.csv", **DEADLINE)) == {"Ana": 8, "Bo": 10, "Cy": None}


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("Monday, 1 February 2027, 12:05 AM", "2027-02-01T00:05:00"),
        ("Monday, February 1, 2027, 12:05 PM", "2027-02-01T12:05:00"),
        ("Monday, 1 February 2027, 23:59", "2027-02-01T23:59:00"),
        ("-", ""),
        ("31 February 2027, 10:00", ""),
    ],
)
def test_moodles_times(text, moment):
    assert moodle_time(text) == moment


def test_adding_and_excusing(inbox, grade, out):
    put(inbox, {f"{student}.ipynb": WEAK for student in ("ana", "bo", "cy", "di", "ed")})
    lines = [
        "ana,,,1.5",
        "ana,,,+1",
        "bo,triple,,2",
        "bo,double,,2",
        "cy,,3,-1",
        "di,triple,excused",
        "ed,,EX",
    ]
    put(out, {"overrides.csv": HEADER + "\n".join([*lines, "Flo,,excused"])})
    grades = grade()
    assert scores(grades) == {"ana": 6.5, "bo": 6, "cy": 2, "di": 10, "ed": 4, "Flo": None}
    assert [g.status for g in grades.values()] == ["overridden"] * 4 + ["excused"] * 2
    put(inbox, {"ana.ipynb": GOOD})
    assert grade()["ana"].score == 10


def test_a_partner_gets_the_mark_and_the_gradebook_an_excusal(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": CANVAS})
    put(inbox, {"nunezana_LATE_12_1_a.ipynb": WEAK})
    lines = ['nunezana,triple,3,,,1,"Li, Bo",A private matter', '"Diaz, Cy",,excused', '"Li, Bo",,,1']
    put(out, {"overrides.csv": HEADER + "\n".join(lines)})
    grades = grade(gradebook=tmp_path / "export.csv", **DEADLINE)
    assert [row[-1] for row in table(out / "gradebook.csv")[2:]] == ["6", "7", "EX", "EX"]
    assert [g.status for g in grades.values()] == ["overridden", "overridden", "excused", "excused"]
    assert "private matter" not in (out / "feedback" / f"{grades['Li, Bo'].slug}.html").read_text(
        encoding="utf-8"
    )


def test_a_partner_needs_no_roster(inbox, grade, out):
    put(inbox, {"ana.ipynb": WEAK, "cy.ipynb": GOOD})
    put(out, {"overrides.csv": HEADER + "ana,,,,,,Bo Li\nbo li,,,1\n"})
    assert scores(grade()) == {"ana": 4, "cy": 10, "Bo Li": 5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "ana,,+2", "line 2.*column called `add`"),
        (HEADER + "ana,,,two", "line 2.*`add` must be a number"),
        (HEADER + "ana,,,,01/02/2027", "line 2.*year first"),
        (HEADER + "ana,,,,,-1", "line 2.*days_late"),
        ("student,exercise,score,extention\nana,,,2", "line 1.*`extension`"),
    ],
)
def test_what_is_unclear_is_refused(text, cause, inbox, grade, out):
    put(inbox, {"ana.ipynb": WEAK})
    put(out, {"overrides.csv": text})
    with pytest.raises(InputError, match=cause):
        grade()


def test_the_gradebook_and_its_column_are_remembered(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": CANVAS})
    put(inbox, {"nunezana_12_1_a.ipynb": WEAK})
    grade(gradebook=tmp_path / "export.csv", column="Lab 1")
    put(out, {"overrides.csv": HEADER + "nunezana,,9"})
    assert len(grade()) == 4 and table(out / "gradebook.csv")[2][-2:] == ["", "9"]


def test_an_override_needs_review_once_the_points_change(inbox, grade, out, course):
    put(inbox, {"ana.ipynb": WEAK})
    put(out, {"overrides.csv": HEADER + "ana,triple,6"})
    assert grade()["ana"].score == 10
    put(course.root, {"course.toml": (course.root / "course.toml").read_text() + "\npoints.triple = 12"})
    assert "points have changed" in grade(course=Course(course.root))["ana"].doubts[0]


def test_an_old_worksheet_does_not_date_new_work(inbox, grade, tmp_path):
    header = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
    put(tmp_path, {"export.csv": header + 'Participant 1,Ana,,10,"1 February 2027, 9:00 AM"'})
    for work, score in (WEAK, 4), (GOOD, None), (GOOD, None):
        put(inbox, {"Ana_1_assignsubmission_file/a.ipynb": work})
        assert grade(gradebook=tmp_path / "export.csv", **DEADLINE)["Ana"].score == score


@pytest.mark.parametrize("line", ["Di Ezee,,excused", "Bo Li,,,,,,Di Ezee"])
def test_a_misspelt_name_makes_no_new_student(line, inbox, grade, out):
    put(inbox, {"Di Eze.ipynb": WEAK, "Bo Li.ipynb": GOOD})
    put(out, {"overrides.csv": HEADER + line})
    with pytest.raises(InputError, match=r"line 2: .*Did you mean 'Di Eze'"):
        grade()
    (inbox / "Di Ezee").mkdir()
    assert set(grade()) == {"Di Eze", "Di Ezee", "Bo Li"}


def test_a_renamed_student_leaves_no_page_with_an_old_mark(inbox, grade, out):
    put(inbox, {"ana.ipynb": WEAK, "bo.ipynb": GOOD})
    grade()
    put(out, {"feedback/notes-20270201.html": "mine"})
    (inbox / "ana.ipynb").rename(inbox / "anna.ipynb")
    pages = {f"{one.slug}.html" for one in grade().values()}
    assert {page.name for page in (out / "feedback").iterdir()} == pages | {"notes-20270201.html"}
