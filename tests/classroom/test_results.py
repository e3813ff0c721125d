"""Gradebooks, overrides and pages."""

import json
import re
from html.parser import HTMLParser
from unittest.mock import Mock

import pytest

from coursekit.classroom.grade import grade_class
from coursekit.classroom.marker import Assignment
from coursekit.core.errors import InputError
from coursekit.course.build import write_solved
from tests.classroom.work import GOOD, WEAK, notebook, put, scores, table, zipped
from tests.exercises.answers_01 import RIGHT, WRONG
from tests.support import COURSE, answer_source, write_notebook

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (900),Sums (901),Current Score
    Points Possible,,,,,5.00,20.00,(read only)
"Lovelace, Ada",11,007,alove,A,=1+1,,80.5
"Núñez, Ana",12,008,anunez@example.org,A,4,,
"Smith, Jo",13,009,js1,B,3,7.5,
"Smith, Jo",14,010,js2,B,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 71,Ana Núñez,ana@example.org,Submitted for grading - 2 hours late,,100.00,-,"Two
lines"
Participant 72,Bo Li,bo@example.org,No submission,,100.00,-,
"""
SAVED_AS = {
    "clean": (lambda text: text, ","),
    "windows": (lambda text: "\ufeff" + text.replace("\n", "\r\n"), ","),
    "semicolons": (lambda text: re.sub(",(?! [A-Z])", ";", text), ";"),
    "tabs": (lambda text: re.sub(",(?! [A-Z])", "\t", text), "\t"),
    "upper case": (str.upper, ","),
    "a title and empty rows": (lambda text: "Autumn term 2026,,\n\n" + text + ",,,\n\n", ","),
}


def changes(before, after, delimiter=","):
    pairs = zip(table(before, delimiter), table(after, delimiter), strict=True)
    return [(old[0].casefold(), a, b) for old, new in pairs for a, b in zip(old, new, strict=True) if a != b]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.full
def test_a_canvas_export_is_filled_in_and_nothing_else_changes(form, inbox, grade, out, tmp_path):
    change, delimiter = SAVED_AS[form]
    put(tmp_path, {"export.csv": change(CANVAS)})
    files = {
        "lovelaceada_LATE_11_1_a.ipynb": GOOD,
        "nunezana_12_2_a.ipynb": WEAK,
        "smithjo_13_3_a.ipynb": "{",
    }
    put(inbox, files | {"stranger_99_4_a.ipynb": GOOD})
    grades = grade(gradebook=tmp_path / "export.csv")
    assert changes(tmp_path / "export.csv", out / "gradebook.csv", delimiter) == [
        ("lovelace, ada", "", "20"),
        ("núñez, ana", "", "8"),
    ]
    assert [(g.id, g.status, g.late) for g in grades.values()] == [
        ("11", "graded", True),
        ("12", "graded", False),
        ("13", "needs_review", False),
        ("99", "needs_review", False),
        ("14", "missing", False),
    ]
    assert (out / "gradebook.csv").read_bytes()[:3] == (tmp_path / "export.csv").read_bytes()[:3]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_moodle_worksheet_is_filled_in(form, inbox, grade, out, tmp_path):
    change, delimiter = SAVED_AS[form]
    put(tmp_path, {"export.csv": change(MOODLE)})
    put(inbox, {"Ana Núñez_71_assignsubmission_file/a.ipynb": WEAK})
    ana, bo = grade(gradebook=tmp_path / "export.csv").values()
    mark, (who, theirs, comment) = changes(tmp_path / "export.csv", out / "gradebook.csv", delimiter)
    assert mark == (who, "", "40") and who == "participant 71"
    assert comment.startswith(theirs) and "Triple: 0 / 6. Likely cause: off by one." in comment
    assert (ana.late, bo.status) == (True, "missing")


def test_a_moodle_worksheet_in_another_language(inbox, grade, out, tmp_path):
    text = "ID;Vollständiger Name;Status;Bewertung;Bestwertung\nTeilnehmer/in71;Ana;Abgegeben;;1,50\n"
    put(tmp_path, {"export.csv": text, "other.csv": text.replace("Bewertung", "Arvosana")})
    put(inbox, {"Ana_71_assignsubmission_file/a.ipynb": WEAK})
    with pytest.raises(InputError, match=r"line 1.*--column.*Arvosana"):
        grade(gradebook=tmp_path / "other.csv")
    for options in (
        {"gradebook": tmp_path / "export.csv"},
        {"gradebook": tmp_path / "other.csv", "column": "arvosana"},
    ):
        grade(**options)
        assert table(out / "gradebook.csv", ";")[1][3] == "0,6"


def test_an_excused_student_stays_excused(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": CANVAS.replace("7.5", "EX")})
    put(inbox, {"smithjo_13_1_a.ipynb": GOOD})
    assert "Excused" in grade(gradebook=tmp_path / "export.csv")["smithjo"].notes[0]
    assert changes(tmp_path / "export.csv", out / "gradebook.csv") == []


def test_the_canvas_column_is_never_guessed_at(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": CANVAS.replace("Sums", "Lab")})
    put(inbox, {"ada_11_1_a.ipynb": WEAK})
    with pytest.raises(InputError, match=r"Essay.*Lab"):
        grade(gradebook=tmp_path / "export.csv")
    grade(gradebook=tmp_path / "export.csv", column="lab")
    assert changes(tmp_path / "export.csv", out / "gradebook.csv") == [("lovelace, ada", "", "8")]
    grade(gradebook=tmp_path / "export.csv", column="Lab 2")
    assert [row[-1] for row in table(out / "gradebook.csv")] == ["Lab 2", "10", "4", "", "", ""]


def test_drive_names_match_only_when_unambiguous_and_overrides_settle_the_rest(inbox, grade, out, tmp_path):
    put(tmp_path, {"export.csv": CANVAS})
    put(inbox, {"Ada_Lovelace.ipynb": GOOD, "anunez.ipynb": WEAK, "Jo Smith.ipynb": GOOD, "js1.ipynb": "{"})
    first = scores(grade(gradebook=tmp_path / "export.csv"))
    assert first == {"Ada_Lovelace": 10, "anunez": 4, "Jo Smith": None, "js1": None, "Smith, Jo": None}
    decisions = (
        "\ufeffMy decisions\r\nStudent;Exercise;Score;ID;Note\r\n\r\njo "
        "smith;;;14;\r\njs1;;6,5;;Sent by email\r\nanunez;Triple;3;;\r\n"
    )
    put(out, {"overrides.csv": decisions})
    for _ in range(2):
        grades = grade(gradebook=tmp_path / "export.csv")
        assert scores(grades) == {"Ada_Lovelace": 10, "anunez": 7, "Jo Smith": 10, "js1": 6.5}
    assert [row[6] for row in table(out / "gradebook.csv")[2:]] == ["20", "14", "13", "20"]
    assert (grades["js1"].status, grade.report.marked) == ("overridden", 0)
    assert (out / "overrides.csv").read_bytes() == decisions.encode()
    assert "7 / 10" in (out / "feedback" / f"{grades['anunez'].slug}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("adda,,5", "Did you mean ada"),
        ("ada,tripel,5", "Did you mean triple"),
        ("ada,,11", "0 to 10"),
        ("ada,,nan", "0 to 10"),
        ("ada,,1\nada,,2", "different"),
    ],
)
def test_a_bad_override_is_explained(row, message, inbox, grade, out):
    put(inbox, {"ada.ipynb": GOOD})
    put(out, {"overrides.csv": f"student,exercise,score\n{row}\n"})
    with pytest.raises(InputError, match=rf"overrides.csv, line \d: .*{message}"):
        grade()


def test_a_version_1_seed_is_kept_and_guarded(inbox, grade, out, monkeypatch):
    assignment = Mock(wraps=Assignment)
    monkeypatch.setattr("coursekit.classroom.grade.Assignment", assignment)
    put(inbox, {"ada.ipynb": WEAK})
    stored = {"format": "coursekit seed", "version": 1, "lesson": "50", "seed": 123456789123}
    put(out, {"private/seed.json": json.dumps(stored)})
    page = out / "feedback" / f"{grade()['ada'].slug}.html"
    assert stored["seed"] in assignment.call_args.args
    assert not any("123456789123" in path.read_text(encoding="utf-8") for path in (page, out / "class.html"))
    with pytest.raises(InputError, match="another seed"):
        grade(seed=1)


class Tags(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.seen = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.seen.add(tag)


def test_names_and_output_stay_text(inbox, grade, out):
    noisy = notebook(
        "def triple(n):\n    print('<script>\\ud800')\n    raise ValueError('<video> `<audio>`')"
    )
    put(
        inbox,
        {
            "class.zip": zipped(
                {"=1+1/<script>.ipynb": noisy, "<marquee>\"'&/a.ipynb": GOOD, "<audio>.txt": ""}
            )
        },
    )
    assert sorted(scores(grade(inbox / "class.zip")).values()) == [4, 10]
    assert [row[0] for row in table(out / "grades.csv")[1:]] == ["<marquee>\"'&", "'=1+1"]
    for page in out.rglob("*.html"):
        assert not Tags(page).seen & {"script", "video", "audio", "marquee"}
    put(out, {"overrides.csv": "student,score\n'=1+1,9"})
    assert grade(inbox / "class.zip")["=1+1"].score == 9


@pytest.mark.full
def test_a_class_takes_lesson_one(inbox, out, tmp_path, has_sandbox):
    solved = write_solved(COURSE, tmp_path / "solved")[1].read_bytes()
    put(inbox, {"copier.ipynb": solved, "blank.ipynb": COURSE.lesson("01").file("notebooks").read_bytes()})
    write_notebook(inbox / "original.ipynb", RIGHT["best_first"][0], answer_source("path_to"))
    for name in ("hasty", "hurried"):
        write_notebook(inbox / f"{name}.ipynb", WRONG["best_first"][0][1])
    grades = {g.student: g for g in grade_class(inbox, "01", out, trust=not has_sandbox).grades}
    assert scores(grades) == {"blank": 0, "copier": 22, "hasty": 3, "hurried": 3, "original": 9}
    assert {name for name, grade in grades.items() if grade.copied} == {"copier"}
    summary = (out / "class.html").read_text(encoding="utf-8")
    assert "<b>2</b> stops when the goal joins the frontier" in summary
    page = (out / "feedback" / f"{grades['hasty'].slug}.html").read_text(encoding="utf-8")
    assert "data:image/png" in page and "heappop(frontier)" not in page
