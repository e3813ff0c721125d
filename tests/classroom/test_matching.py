"""Each mark reaches the right cell of the gradebook, in the forms that Canvas and Moodle write."""

import errno

import pytest

from coursekit.classroom.gradebook import Gradebook
from coursekit.classroom.lines import line_up
from coursekit.classroom.students import gather
from coursekit.cli import teaching
from coursekit.core.errors import InputError
from tests.classroom.work import GOOD, TRIPLE, WEAK, notebook, put, scores, table, zipped

CANVAS = """\
Student,ID,SIS Login ID,Section,Sums (501)
,,,,Manual Posting
    Points Possible,,,,20.00
"One, Ada",11,ada,A,
"Two, Bo",12,bo,A,
"Núñez O'Neil, Ana María",13,anunez,A,
"王, 伟",14,wang,A,
Student1,15,s1,A,
"King, Martin",12345,mk,A,
"""
SPLIT = 'LastName,FirstName,ID,Section,Sums (501)\n    Points Possible,,,,20.00\nOne,Ada,11,A,\n"",Bo,12,A,\n'
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,Online text
Participant 11,Ada One,ada@example.org,Submitted,Team Red,,100.00,Yes,bo@example.org
Participant 12,Bo Two,bo@example.org,Submitted,Team Red,,100.00,Yes,
Participant 13,Cy O'Three,cy@example.org,Submitted,R&D: lab_1,,100.00,Yes,
Participant 14,Di Four,di@example.org,Submitted,Default group,,100.00,Yes,
Participant 15,Ed Five,ed@example.org,Submitted,Default group,,100.00,Yes,
"""
GERMAN = """\
ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden
Teilnehmer/in11,Ada One,Abgegeben,Rot,,"20,00",Ja
Teilnehmer/in12,Bo Two,Abgegeben,Rot,,"20,00",Nein
"""
BLIND = "Identifier,Status,Grade,Maximum grade\nParticipant 11,Submitted,,20\nParticipant 12,Submitted,,20\n"
REVIEW = []
WHOSE = [
    (CANVAS, "oneada_LATE_11_9_a.ipynb", ["11"]),
    (CANVAS, "adaone_11_9_a.ipynb", ["11"]),
    (CANVAS, "one--ada_11_9_a.ipynb", ["11"]),
    (CANVAS, "oneada_11_9_question_12_1_a.ipynb", ["11"]),
    (CANVAS, "núñezoneilanamaría_13_9_a.ipynb", ["13"]),
    (CANVAS, "nunezoneilana_13_9_a.ipynb", ["13"]),
    (CANVAS, "núñezoneilana_13_9_a.ipynb".encode().decode("cp437"), ["13"]),
    (CANVAS, "王伟_14_9_a.ipynb", ["14"]),
    (CANVAS, "kingmartinjr_12345_9_a.ipynb", ["12345"]),
    (CANVAS, "李娜_14_9_a.ipynb", REVIEW),
    (CANVAS, "twobo_11_9_a.ipynb", REVIEW),
    (CANVAS, "oneal_11_9_a.ipynb", REVIEW),
    (CANVAS, "teamred_11_9_a.ipynb", REVIEW),
    (CANVAS, "teamada_11_9_a.ipynb", REVIEW),
    (CANVAS, "adaoneandbotwo_11_9_a.ipynb", REVIEW),
    (CANVAS, "group_12_11_9_a.ipynb", REVIEW),
    (CANVAS, "anon_12345_9_a.ipynb", REVIEW),
    (CANVAS, "bo/lab_11_2_final.ipynb", REVIEW),
    (CANVAS, "Bo Two_11_assignsubmission_file/a.ipynb", REVIEW),
    (CANVAS, "one_ada11_question_12_9_a.ipynb", ["11"]),
    (CANVAS, "nez_oneil_ana_mara13_question_12_9_a.ipynb", ["13"]),
    (CANVAS, "_14_question_12_9_a.ipynb", ["14"]),
    (CANVAS, "student115_question_12_9_a.ipynb", ["15"]),
    (CANVAS, "_11_question_12_9_a.ipynb", REVIEW),
    (CANVAS, "anunez_Final_v2 (1).ipynb", ["13"]),
    (SPLIT, "oneada_11_9_a.ipynb", ["11"]),
    (SPLIT, "Ada One.ipynb", ["11"]),
    (SPLIT, "bo_12_9_a.ipynb", ["12"]),
    (SPLIT.replace(",12,", ",11,").replace('"",Bo', "One,Ada"), "oneada_11_9_a.ipynb", REVIEW),
    (MOODLE, "Team Red_13_assignsubmission_file/a.ipynb", ["11", "12"]),
    (MOODLE, "Team Red_99_assignsubmission_file_a.ipynb", ["11", "12"]),
    (MOODLE, "Ramp;D lab 1_11_assignsubmission_file/a.ipynb", ["13"]),
    (MOODLE, "Ramp;D lab 1-Cy OThree_13_assignsubmission_file_/a.ipynb", ["13"]),
    (MOODLE, "Team Red-Participant_12_assignsubmission_file/a.ipynb", ["12"]),
    (MOODLE, "Ada Mary One_11_assignsubmission_file/a.ipynb", ["11"]),
    (MOODLE, "bo@example.org.ipynb", ["12"]),
    (MOODLE, "Team Green_11_assignsubmission_file/a.ipynb", REVIEW),
    (MOODLE, "Default group_assignsubmission_file/a.ipynb", REVIEW),
    (MOODLE.replace("Default group", "Blue", 1), "Default group_assignsubmission_file/a.ipynb", ["15"]),
    (MOODLE.replace("Default group", "Team_Red"), "Team Red_1_assignsubmission_file/a.ipynb", REVIEW),
    (MOODLE.replace("Team Red", "Di"), "Di_14_assignsubmission_file/a.ipynb", REVIEW),
    (GERMAN, "Rot_12_assignsubmission_file/a.ipynb", ["11", "12"]),
    (GERMAN, "Teilnehmerin_12_assignsubmission_file/a.ipynb", ["12"]),
    (BLIND, "Participant_12_assignsubmission_file/a.ipynb", ["12"]),
    (BLIND, "Team Red_12_assignsubmission_file/a.ipynb", REVIEW),
]


@pytest.fixture
def export(tmp_path):
    def export(text):
        put(tmp_path, {"export.csv": text})
        return tmp_path / "export.csv"

    return export


def opened(path):
    return Gradebook(path, None, ["Sums"], 10)


def column(out, title):
    header, *rows = table(out / "gradebook.csv")
    return [row[header.index(title)] for row in rows]


@pytest.mark.parametrize(("text", "file", "ids"), WHOSE, ids=[ascii(file) for _, file, _ in WHOSE])
def test_whose_work_it_is(text, file, ids, export, inbox, out):
    put(inbox, {"download.zip": zipped({file: GOOD})})
    lines = line_up(gather(inbox / "download.zip", out, "50_sums")[0], opened(export(text)).roster, {})
    handed_in = [line for line in lines if line.submission.uploads]
    assert [line.person.id for line in handed_in if line.person] == ids
    assert {bool(line.doubt) for line in handed_in} == {not ids}


def test_a_moodle_team_shares_its_mark_and_a_member_can_have_their_own(export, inbox, grade, out):
    files = {"Team Red_13_assignsubmission_file/a.ipynb": WEAK}
    put(inbox, files | {"Ramp;D lab 1_12_assignsubmission_file/a.ipynb": GOOD})
    grade(gradebook=export(MOODLE))
    assert column(out, "Grade") == ["40", "40", "100", "", ""]
    put(out, {"overrides.csv": "student,score\nBo Two,7\nTeam Red,5\n"})
    assert grade(gradebook=export(MOODLE))["Bo Two"].notes == ["Handed in by Team Red."]
    assert column(out, "Grade") == ["50", "70", "100", "", ""]
    put(inbox, {"Team Red_13_assignsubmission_file/a.ipynb": GOOD})
    grade(gradebook=export(MOODLE))
    put(out, {"overrides.csv": "student,score,note\nBo Two,7,\nTeam Red,5,Too late\n"})
    grade(gradebook=export(MOODLE))
    assert column(out, "Grade") == ["50", "", "100", "", ""]


def test_a_canvas_team_needs_review_until_its_members_are_named(export, inbox, grade, out):
    put(inbox, {"teamred_11_9_a.ipynb": GOOD})
    assert "may be a team's" in grade(gradebook=export(CANVAS))["teamred"].doubts[0]
    assert column(out, "Sums (501)")[2:4] == ["", ""]
    put(out, {"overrides.csv": "student,score,id\nteamred,,11 12\n"})
    grade(gradebook=export(CANVAS))
    assert column(out, "Sums (501)")[2:5] == ["20", "20", ""]
    put(out, {"overrides.csv": "student,score,id\nteamred,,11\nteamred,,12\n"})
    with pytest.raises(InputError, match=r"line 3.*one cell"):
        grade(gradebook=export(CANVAS))


@pytest.mark.parametrize("label", ["\xa0 Points\xa0Possible", "Mögliche Punkte", "配点", ""])
@pytest.mark.parametrize("text", [CANVAS, SPLIT], ids=["whole names", "split names"])
def test_points_possible_is_found_under_any_label(text, label, export):
    assert opened(export(text.replace("    Points Possible", label))).out_of == 20


def test_no_break_spaces_in_titles(export):
    assert opened(export(CANVAS.replace("Sums (", "Sums\xa0("))).title == "Sums\xa0(501)"
    assert opened(export(MOODLE.replace("Maximum grade", "Maximum\xa0grade"))).out_of == 100


@pytest.mark.parametrize("scale", ['"nicht bestanden\nbestanden"', '"1\n2\n3"', "bestanden"])
def test_a_scale_is_refused_in_any_language(scale, export):
    with pytest.raises(InputError, match=r"on a scale|must be a number"):
        opened(export(GERMAN.replace("Bestwertung", "Skala").replace('"20,00"', scale)))


def test_cells_that_are_not_ours_to_fill(export):
    assert [person.locked for person in opened(export(GERMAN)).roster] == [False, True]
    some = SPLIT.replace("11,A,", "11,A,N/A")
    assert [person.locked for person in opened(export(some)).roster] == [True, False]
    assert not any(person.locked for person in opened(export(some.replace("12,A,", "12,A,N/A"))).roster)


def test_a_very_long_cell_is_kept(export, out):
    essay = "<p>A, b; c</p>\n" * 50_000
    book = opened(export(MOODLE.replace("Yes,bo@example.org", f'Yes,"{essay}"')))
    book.give(book.roster[0], 5)
    book.save(out / "gradebook.csv")
    assert (column(out, "Grade")[0], column(out, "Online text")[0]) == ("50", essay)


@pytest.mark.parametrize(
    ("maximum", "mark", "words"),
    [
        ("20", "8", "scaled from 10 to 20"),
        ("10", "4", "out of 10"),
        ("", "4", "no maximum"),
        ("0", "4", "no max"),
    ],
)
def test_marks_are_said_to_be_scaled_only_if_they_were(
    maximum, mark, words, export, inbox, out, course, capsys
):
    put(inbox, {"ada.ipynb": WEAK})
    book = export(CANVAS.replace("20.00", maximum))
    teaching.grade(inbox, "50", out, book, course=course.root, trust=True)
    said = capsys.readouterr().out.replace(str(out), "")
    assert words in said and ("scaled" in said) == (mark == "8")
    assert column(out, "Sums (501)")[2] == mark


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_loose_files_go_with_the_notebooks_that_use_them(packed, inbox, grade, out):
    files = {
        "ada.ipynb": WEAK,
        "ada_final.ipynb": GOOD,
        "bo.ipynb": notebook("import os, helpers\ndef triple(n): return helpers.K * n"),
        "helpers.py": "K = int(open('./k.txt').read())",
        "k.txt": "3",
        "cy.ipynb": notebook("K = int(open('data/k.txt').read())\ndef triple(n): return K * n"),
        "data/k.txt": "3",
        "README.md": "",
    }
    put(inbox, {"class.zip": zipped(files)} if packed else files)
    assert scores(grade(inbox / "class.zip" if packed else inbox)) == {"ada": 10, "bo": 10, "cy": 10}
    assert "belong to no student (1)" in (out / "class.html").read_text(encoding="utf-8")


def test_a_loose_file_that_may_be_anothers_never_costs_marks(inbox, grade):
    uses_k = notebook("K = int(open('k.txt').read())\ndef triple(n): return K * n")
    put(inbox, {"ada.ipynb": uses_k, "k.txt": "7", "bo.py": TRIPLE, "cy.ipynb": notebook("from bo import *")})
    grades = grade()
    assert scores(grades) == {"ada": None, "bo": 6, "cy": None}
    assert "k.txt, which lay loose" in grades["ada"].doubts[-1]


@pytest.mark.parametrize(
    "other", ["anunez_really.ipynb", "anunez2.ipynb", "Nunez.ipynb", "new anunez/a.ipynb"]
)
@pytest.mark.full
def test_a_file_that_may_be_a_later_version_holds_the_mark_back(other, export, inbox, grade, out):
    put(inbox, {"anunez.ipynb": WEAK, other: "{", "ada.ipynb": WEAK, "ada_report.pdf": ""})
    grades = grade(gradebook=export(CANVAS))
    assert (grades["anunez"].status, grades["ada"].score) == ("needs_review", 4)
    put(out, {"overrides.csv": "student,score,id\nanunez,,13\n"})
    assert grade(gradebook=export(CANVAS))["anunez"].score == 4


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EDQUOT])
def test_a_full_disk_is_named_and_the_next_run_marks(code, inbox, grade, monkeypatch):
    def no_room(*_):
        raise OSError(code, "No room")

    put(inbox, {"ada.zip": zipped({"a.ipynb": GOOD})})
    with monkeypatch.context() as patch:
        patch.setattr("shutil.copyfileobj", no_room)
        [doubt] = grade()["ada"].doubts
    assert "disk is full" in doubt and "damaged" not in doubt
    assert scores(grade()) == {"ada": 10}
