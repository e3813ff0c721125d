"""Adding a term up."""

import csv
from random import Random

import pytest

from coursekit.classroom.term.totals import add_up
from coursekit.core.errors import InputError
from tests.classroom.work import WEAK, put, table

HEADER = "student,score,max_score,status,id,login\n"


@pytest.fixture
def term(tmp_path):
    """Each lesson is given as the lines of its grades.csv."""

    def term(*lessons, others=(), **options):
        put(
            tmp_path,
            {f"0{n}/grades.csv": HEADER + "\n".join(lines) for n, lines in enumerate(lessons, start=1)},
        )
        folders = [tmp_path / f"0{n + 1}" for n in range(len(lessons))]
        term.report = add_up([*folders, *others], tmp_path / "term.csv", **options)
        with (tmp_path / "term.csv").open(encoding="utf-8", newline="") as file:
            term.rows = {row["student"]: row for row in csv.DictReader(file)}
        return {
            student: float(row["total"]) if row["total"] else row["status"]
            for student, row in term.rows.items()
        }

    return term


def test_lessons_weigh_equally_whatever_their_points(term):
    lessons = ["ana,5,10,graded", "bo,10,10,graded"], ["ana,40,40,overridden", "bo,,40,missing"]
    assert term(*lessons) == {"ana": 75, "bo": 50}
    assert term(*lessons, weights={"02": 3}) == {"ana": 87.5, "bo": 25}
    assert term(*lessons, drop=1) == {"ana": 100, "bo": 100}


def test_a_mark_that_is_not_settled_leaves_the_total_empty(term):
    lessons = (
        ["ana,5,10,graded", "bo,5,10,graded", "cy,,10,missing"],
        ["ana,,10,needs_review", "bo,,10,excused"],
    )
    assert term(*lessons) == term(*lessons, drop=1) == {"ana": "needs_review", "bo": 50, "cy": "missing"}
    assert term(*lessons, weights={"02": 0})["ana"] == 50


@pytest.mark.parametrize("seed", range(5))
def test_dropping_is_as_a_plain_sum_gives_it(seed, term):
    rng = Random(seed)
    marks = {f"s{i}": [rng.randrange(21) for _ in range(5)] for i in range(20)}
    lessons = ([f"{student},{own[n]},20,graded" for student, own in marks.items()] for n in range(5))
    assert term(*lessons, drop=2) == {
        s: round(sum(sorted(own)[2:]) / 60 * 100, 2) for s, own in marks.items()
    }


def test_canvas_spells_a_name_in_two_ways_and_has_namesakes(term):
    first = ["nunezana,10,10,graded,12", "smithjo (13),2,10,graded,13", "smithjo (14),4,10,graded,14"]
    second = ['"Núñez, Ana María",,10,missing,12', "smithjo,6,10,graded,14", '"Smith, Jo",,10,missing,13']
    assert term(first, second) == {"Núñez, Ana María": 50, "Smith, Jo": 10, "smithjo (14)": 50}


def test_moodle_gives_each_assignment_its_own_ids(term):
    first = [
        "Ana Li,10,10,graded,1",
        "Bo Wu,0,10,graded,2",
        "Jo (3),2,10,graded,3,a@x",
        "Jo (4),4,10,graded,4,b@x",
    ]
    second = [
        "Ana Li,10,10,graded,2",
        "Bo Wu,0,10,graded,1",
        "Jo (3),6,10,graded,3,b@x",
        "Jo (4),2,10,graded,4,a@x",
    ]
    assert term(first, second) == {"Ana Li": 100, "Bo Wu": 0, "Jo (3)": 20, "Jo (4)": 50}


def test_a_name_that_may_have_changed_is_no_zero(term, tmp_path):
    lessons = ["ana_nunez,10,10,graded", "bo,10,10,graded"], ["anunez,5,10,graded"]
    assert term(*lessons) == {"ana_nunez": "needs_review", "anunez": "needs_review", "bo": 50}
    put(tmp_path, {"mine.csv": "student,results,percent,same_as\nanunez,,,Ana_Nunez\nBO,02,excused"})
    assert term(*lessons, overrides=tmp_path / "mine.csv") == {"ana_nunez": 75, "bo": 100}


def test_a_tournament_and_an_exam(term, tmp_path):
    standings = "place,name,rating\n1,★ champion,1900\n2,ana,1600\n3,bo,1500\n4,cy,1500\n5,di,1100"
    files = {"cup/standings.csv": standings, "cup/problems.csv": "name,problem\ned,not entered\nbo,crash"}
    put(
        tmp_path,
        files | {"exam.csv": "\ufeffAutumn\r\nStudent;Score;Max_Score\r\nana;7,5;10\r\nbo;;10\r\n;;"},
    )
    lesson = [f"{student},10,10,graded" for student in ("ana", "bo", "cy", "di", "ed", "flo")]
    totals = term(lesson, others=[tmp_path / "cup"], last_place=40)
    assert totals == {"ana": 100, "bo": 90, "cy": 90, "di": 70, "ed": "needs_review", "flo": 50}
    totals = term(lesson[:2], others=[tmp_path / "exam.csv"], weights={"exam.csv": 4})
    assert totals == {"ana": 80, "bo": "needs_review"}


@pytest.mark.parametrize(
    ("export", "column"),
    [
        (
            'Student,ID,Term (5)\n Points Possible,,20\n"Li, Ana",12,\n"Wu, Bo",13,3\n"Eze, Cy",14,',
            ["20", "15", "3", ""],
        ),
        (
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ana Li,,40\nParticipant 8,Bo Wu,,40",
            ["30", ""],
        ),
        ("First name,Last name,Email address\nAna,Li,a@x\nBo,Wu,b@x", ["75", "-"]),
    ],
    ids=["canvas", "moodle worksheet", "moodle export"],
)
def test_gradebooks(export, column, term, tmp_path):
    put(tmp_path, {"export.csv": export})
    lines = ["Ana Li,7.5,10,graded,12", "Bo Wu,,10,needs_review,13", "=Stranger,1,10,graded"]
    assert term(lines, gradebook=tmp_path / "export.csv")["'=Stranger"] == 10
    place = 3 if export.startswith("First") else 2
    assert [row[place] for row in table(term.report.gradebook)[1:]] == column
    assert term.report.unplaced == ["=Stranger"]


def test_an_override_counts_without_grading_again(inbox, grade, out, tmp_path):
    put(inbox, {"ana.ipynb": WEAK})
    grade()
    put(out, {"overrides.csv": "student,exercise,score\nana,,9"})
    assert add_up([out], tmp_path / "term.csv", weights={"50": 2}).totals[0].total == 90


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drop": 1}, "cannot be dropped"),
        ({"weights": {"07": 1}}, "no set of results"),
        ({"weights": {"01": -1}}, "from 0 up"),
    ],
)
def test_bad_options(options, cause, term):
    with pytest.raises(InputError, match=cause):
        term(["ana,1,2,graded"], **options)


def test_it_overwrites_none_of_its_sources(term, tmp_path):
    term(["ana,1,2,graded"])
    with pytest.raises(InputError, match="overwrite"):
        add_up([tmp_path / "01"], tmp_path / "01" / "grades.csv")
    with pytest.raises(InputError, match="line 2"):
        term(["ana,3,2,graded"])


def test_nobody_gets_a_zero_while_some_work_has_no_owner(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": 'Student,ID,Sums (1)\n"Li, Bo",11,\n"Gray, Flo",16,'})
    put(tmp_path, {"exam.csv": "student,score,max_score\nBo Li,8,10\n16,8,10"})
    put(inbox, {"libo_11_1_a.ipynb": WEAK, "oldname_16_2_a.ipynb": WEAK})
    grade(gradebook=tmp_path / "export.csv")
    totals = add_up([out, tmp_path / "exam.csv"], tmp_path / "term.csv").totals
    assert {total.student: total.total for total in totals if total.total is not None} == {"Bo Li": 60}


def test_an_exams_line_that_matches_nobody_may_be_anybodys(term, tmp_path):
    put(tmp_path, {"exam.csv": "student,score,max_score\nAna Núñez,8,10\nRobert,8,10"})
    totals = term(["nunezana,4,10,graded", "bob,4,10,graded"], others=[tmp_path / "exam.csv"])
    assert totals == {"Ana Núñez": 60, "bob": "needs_review", "Robert": "needs_review"}


def test_a_run_that_was_cut_short_is_not_added_up(inbox, grade, out, tmp_path, monkeypatch):
    put(inbox, {"ana.ipynb": WEAK})
    grade()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("coursekit.classroom.grade._survey", lambda *_: 1 / 0)
        grade()
    with pytest.raises(InputError, match="has not finished"):
        add_up([out], tmp_path / "term.csv")


def test_names_that_differ_only_in_their_order(term):
    lesson = ["Li Bo,2,10,graded", "Bo Li,4,10,graded", "???,6,10,graded"]
    assert term(lesson, lesson) == {"Li Bo": 20, "Bo Li": 40, "???": 60}


def test_a_lead_that_may_be_luck_counts_for_little(term, tmp_path):
    rows = ["ana,1600,100", "bo,1599,100", "cy,1550,100", "di,1000,100", "★ champion,1900,500"]
    put(tmp_path, {"cup/standings.csv": "\n".join(["name,rating,margin", *rows])})
    assert term(others=[tmp_path / "cup"], last_place=40) == {"ana": 100, "bo": 99.8, "cy": 80.2, "di": 40}


@pytest.mark.parametrize("lab", ["", "7"])
def test_the_total_never_goes_in_a_labs_column(lab, term, tmp_path):
    put(tmp_path, {"export.csv": f"Student,ID,Lab 1 (5)\n Points Possible,,20\nAna,12,{lab}"})
    term(["Ana,7.5,10,graded,12"], gradebook=tmp_path / "export.csv")
    assert [row[2:] for row in table(term.report.gradebook)] == [
        ["Lab 1 (5)", "Term"],
        ["20", "100"],
        [lab, "75"],
    ]


def test_a_line_that_is_there_twice_is_named(term, tmp_path):
    put(tmp_path, {"exam.csv": "student,score,max_score\nana,5,10\nbo,5,10\nana,6,10"})
    with pytest.raises(InputError, match="line 4: 'ana' is also on line 2"):
        term(others=[tmp_path / "exam.csv"])
