"""What a results folder remembers: the work that each override was for, and its course."""

import os
import shutil

import pytest

from coursekit.classroom.grade import grade_class
from coursekit.core.errors import InputError
from coursekit.course.folder import Course
from tests.classroom.work import GOOD, WEAK, notebook, put, scores, zipped

OTHER = notebook("def triple(n): return 0")  # 4 points, as WEAK has
EXPORT = 'Student,ID,Sums (1)\nPoints Possible,,10\n"One, Ada",11,\n"Two, Bo",12,\n'


def decide(out, *rows):
    put(out, {"overrides.csv": "\n".join(["student,exercise,score,note", *rows])})


def as_first_released(out):
    for name in ("ledger.json", "course.json"):
        (out / "private" / name).unlink()


@pytest.mark.parametrize(("row", "score"), [("ada,,7,", 7), ("ada,triple,5,", 9)])
@pytest.mark.parametrize("applied", [True, False], ids=["applied", "not yet applied"])
@pytest.mark.full
def test_an_override_needs_review_after_a_change_until_it_has_a_new_note(
    row, score, applied, inbox, grade, out
):
    put(inbox, {"ada.ipynb": WEAK})
    grade()
    decide(out, row)
    if applied:
        assert scores(grade()) == {"ada": score}
    put(inbox, {"ada.ipynb": OTHER})
    for _ in range(2):
        ada = grade()["ada"]
        assert ada.status == "needs_review" and "submission has changed" in ada.doubts[0]
    decide(out, row + "Looked again")
    assert scores(grade()) == {"ada": score}


def test_an_override_outlives_a_new_download_and_new_exercises(inbox, grade, out, course, tmp_path):
    put(inbox, {"oneada_11_1_a.ipynb": WEAK})
    decide(out, "oneada,,7,")
    grade()
    put(tmp_path, {"again.zip": zipped({"class/oneada_LATE_11_2_a-1.ipynb": WEAK})})
    with course.lessons[0].file("exercises").open("a") as exercises:
        exercises.write("EXERCISES.reverse()")
    assert (scores(grade(tmp_path / "again.zip")), grade.report.marked) == ({"oneada": 7}, 1)


def test_an_override_for_a_missing_student_needs_review_when_work_arrives(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": EXPORT, "inbox/oneada_11_1_a.ipynb": "{"})
    decide(out, '"Two, Bo",,0,Nothing came')
    assert grade(gradebook=tmp_path / "export.csv")["Two, Bo"].score == 0
    put(inbox, {"twobo_12_2_a.ipynb": GOOD})
    assert grade(gradebook=tmp_path / "export.csv")["twobo"].status == "needs_review"
    assert (out / "gradebook.csv").read_text() == EXPORT
    decide(out)
    assert grade(gradebook=tmp_path / "export.csv")["twobo"].score == 10


def test_results_with_no_ledger_keep_the_overrides_of_unchanged_work(inbox, grade, out):
    put(inbox, dict.fromkeys(["ada_final.ipynb", "bo/a.ipynb", "cy.ipynb", "di.ipynb"], WEAK))
    decide(out, "ada,,7,", "bo,,7,", "cy,,7,", "di,,7,")
    grade()
    as_first_released(out)
    for result in (out / "private" / "results").iterdir():
        os.utime(result, (1e9, 1e9))
    (inbox / "bo" / "a.ipynb").rename(inbox / "bo" / "b.ipynb")
    put(inbox, {"cy.ipynb": GOOD})
    assert scores(grade()) == {"ada": 7, "bo": None, "cy": None, "di": 7}


def test_an_override_may_use_the_name_that_older_results_gave(inbox, grade, out):
    put(inbox, {"ada_final.ipynb": "{", "two_bo12_question_5_9_a.ipynb": "{"})
    decide(out, "ada_final,,7,", "two_bo12_question,,8,")
    assert scores(grade()) == {"ada": 7, "two_bo": 8}


@pytest.fixture
def own_welcome(course, inbox, out):
    """Results of a course whose lesson 00 has other exercises than ours."""
    (course.root / "course.toml").write_text('[[lesson]]\nname = "00_welcome"\ntitle = "Welcome"')
    (course.root / "exercises" / "50_sums.py").rename(course.root / "exercises" / "00_welcome.py")
    put(inbox, {"ada.ipynb": GOOD})
    grade_class(inbox, "00", out, course=Course(course.root), trust=True)
    return course.root


def test_results_remember_their_course_and_follow_it(own_welcome, inbox, out, tmp_path):
    report = grade_class(inbox, "00", out, trust=True)
    assert (report.grades[0].score, report.max_score, report.marked) == (10, 10, 0)
    moved = Course(shutil.move(own_welcome, tmp_path / "moved"))
    with pytest.raises(InputError, match=r"have gone.*--course"):
        grade_class(inbox, "00", out, trust=True)
    for course in (moved, None):
        assert grade_class(inbox, "00", out, course=course, trust=True).max_score == 10


def test_our_exercises_do_not_stand_in_for_those_that_have_gone(own_welcome, inbox, out):
    shutil.rmtree(own_welcome / "exercises")
    with pytest.raises(InputError, match="have gone"):
        grade_class(inbox, "00", out, trust=True)


def test_results_that_name_no_course_are_not_marked_on_other_exercises(own_welcome, inbox, out):
    as_first_released(out)
    before = (out / "grades.csv").read_bytes()
    with pytest.raises(InputError, match=r"other exercises.*--course"):
        grade_class(inbox, "00", out, trust=True)
    assert (out / "grades.csv").read_bytes() == before
