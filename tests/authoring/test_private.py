"""What is the instructor's own: private exercises, hidden criteria, a marking scheme and a copied lesson."""

import json
import shutil
import zipfile
from pathlib import Path
from textwrap import indent

import pytest

import coursekit as front_door
from coursekit.classroom.grade import grade_class
from coursekit.classroom.gradescope import run
from coursekit.classroom.gradescope.pack import write_autograder
from coursekit.core.errors import InputError
from coursekit.course import authored
from coursekit.course.build import build, write_solved
from coursekit.course.folder import Course
from coursekit.course.handout import copy_lesson, write_handout
from coursekit.course.marking import check_notebook
from coursekit.course.start import copy_course
from coursekit.grading.written import PLACEHOLDER
from tests.classroom.work import put
from tests.support import COURSE, answer_source, lacking, write_notebook

HAS_SANDBOX = shutil.which("bwrap") is not None
MANIFEST = '[[lesson]]\nname = "50_steps"\ntitle = "Steps"\n'
PUBLIC = """
from coursekit.grading import Criterion, Exercise, matches
EXERCISES = [Exercise("steps", "Steps", [Criterion("Counts", 2, matches(lambda p: len(p) - 1, [["A"], ["A", "B"]]))])]
"""
PRIVATE = """
from coursekit.grading import Criterion, Exercise, matches
EXERCISES = [
    Exercise("steps", "Steps, unseen", [Criterion("SECRET rule", 1, matches(lambda p: len(p) - 1, [["SECRET"] * 9]))]),
    Exercise("ends", "Both ends", [Criterion("SECRET too", 3, matches(lambda p: (p[0], p[-1]), [["SECRET", "B"]]))]),
]
"""
LESSON = """# %%
import coursekit

check = coursekit.lesson("50")

# %%
def steps(path):
    # BEGIN SOLUTION
    return len(path) - 1
    # END SOLUTION

check("steps", steps)

# %%
def ends(path):
    # BEGIN SOLUTION
    return path[0], path[-1]
    # END SOLUTION

check("ends", ends)
"""
TUNED = "def steps(path): return min(len(path) - 1, 1)\ndef ends(path): return path[0], path[-1]"


@pytest.fixture
def root(tmp_path):
    files = {"exercises/50_steps.py": PUBLIC, "private/50_steps.py": PRIVATE, "solutions/50_steps.py": LESSON}
    put(tmp_path / "course", files | {"course.toml": MANIFEST})
    return tmp_path / "course"


@pytest.fixture
def graded(root, tmp_path):
    def graded(code, **options):
        put(tmp_path / "inbox", {"Ana_1_assignsubmission_file/a.py": code})
        put(tmp_path, {"export.csv": "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 1,Ana,,6,"})
        options |= {"course": Course(root), "trust": not HAS_SANDBOX, "gradebook": tmp_path / "export.csv"}
        [grade] = grade_class(tmp_path / "inbox", "50", tmp_path / "out", **options).grades
        returned = [*(tmp_path / "out" / "feedback").iterdir(), tmp_path / "out" / "gradebook.csv"]
        return grade, "".join(file.read_text(encoding="utf-8") for file in returned)

    return graded


def everything_in(folder):
    return "".join(file.read_text(encoding="utf-8") for file in folder.rglob("*") if file.is_file())


def test_nothing_private_reaches_a_handout(root, tmp_path):
    put(root, {"course.toml": MANIFEST + "points = { steps = 5, ends = 1, steps_hidden = 2 }"})
    build(Course(root))
    write_handout(tmp_path / "lab", course=Course(root))
    text = everything_in(tmp_path / "lab")
    assert not any(word in text for word in ("SECRET", "unseen", "Both ends", "hidden"))
    assert "marked after you hand it in" in text
    [solved] = write_solved(Course(root), tmp_path / "solved")
    assert [m.score for m in check_notebook(solved, course=Course(tmp_path / "lab"))] == [5]
    assert [m.score for m in check_notebook(solved, course=Course(root))] == [5, 2, 1]


def test_feedback_is_held_back_until_it_is_released(graded):
    grade, seen = graded(TUNED)
    assert (grade.scores, grade.score) == ({"steps": 2, "steps_hidden": 0, "ends": 3}, 5)
    assert "not released yet" in seen and not any(text in seen for text in ("SECRET", "5 / 6", "3 / 3", "0 / 1"))
    assert "SECRET" in graded(TUNED, release=True)[1] and "5 / 6" in graded(TUNED)[1]
    assert "SECRET" not in graded(TUNED, release=False)[1]


def test_a_students_code_cannot_bring_a_hidden_case_into_the_feedback(graded, root):
    if not HAS_SANDBOX:
        lacking("bubblewrap is not on PATH")
    code = f"""
import pathlib
def steps(path):
    with open("log", "a") as log:
        log.write(str(path))
    files = [*pathlib.Path("/course").rglob("*.py"), pathlib.Path({str(root / "private" / "50_steps.py")!r})]
    print(open("log").read(), *(file.read_text().count("SEC" + "RET") for file in files if file.exists()), "end")
"""
    assert "] 0 end" in (seen := graded(code)[1]) and "SECRET" not in seen


def test_gradescope_shows_what_is_private_only_once_it_is_published(root, tmp_path, monkeypatch):
    put(root, {"course.toml": MANIFEST + "points = { steps = 4, ends = 1 }"})
    write_autograder(tmp_path / "a.zip", "50", Course(root))
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "source")
    put(tmp_path, {"submission/a.py": TUNED})
    isolation = run.Isolation
    monkeypatch.setattr(run, "Isolation", lambda kind, **limits: isolation("none", **limits))
    run.main(tmp_path)
    report = json.loads((tmp_path / "results" / "results.json").read_text())
    tests = [(test["score"], test["visibility"]) for test in report["tests"]]
    assert tests == [(4, "visible"), (0, "after_published"), (1, "after_published")]


def test_what_runs_beside_an_answer_must_be_public(root, graded):
    put(root, {"private/50_steps.py": PRIVATE.replace('"Both ends",', '"Both ends", driver=print, criteria=')})
    with pytest.raises(InputError, match=r"`driver`.*empty list of criteria"):
        graded(TUNED)


def test_a_public_exercise_may_have_only_hidden_criteria(root, graded, monkeypatch, capsys):
    put(root, {"exercises/50_steps.py": PUBLIC + 'EXERCISES += [Exercise("ends", "Ends", [], driver=lambda f: f)]'})
    assert graded(TUNED)[0].scores == {"steps": 2, "steps_hidden": 0, "ends": 3}
    monkeypatch.chdir(root)
    assert front_door.lesson("50")("ends", max).score == 0 and "after you hand it in" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("solutions", "path[0], path[-1]", "path[-1], path[0]", r"model answer falls short.\sBoth ends"),
        ("solutions", "    # BEGIN SOLUTION\n    return len(path) - 1\n    # END SOLUTION", "    return len(path) - 1", "blank lesson earns"),
        ("solutions", LESSON[LESSON.index("# %%\ndef ends") :], "", "ends has no cell"),
        ("exercises", "EXERCISES = [", 'EXERCISES = [Exercise("more", "More", []), ', "more has no criteria"),
    ],
    ids=["wrong", "given away", "no cell", "no criteria"],
)
def test_a_failed_build_names_the_cause_and_leaves_nothing_to_hand_out(file, old, new, cause, root, tmp_path):
    put(root, {"notebooks/50_steps.ipynb": json.dumps(authored.notebook(Course(root).lessons[0], False))})
    put(root, {f"{file}/50_steps.py": (root / file / "50_steps.py").read_text().replace(old, new)})
    with pytest.raises(InputError, match=cause):
        build(Course(root))
    with pytest.raises(InputError, match="not built"):
        write_handout(tmp_path / "lab", course=Course(root))
    assert not (tmp_path / "lab").exists()


def test_solved_obeys_lesson_and_a_handout_keeps_no_lesson_that_it_has_lost(tmp_path):
    assert [path.name for path in write_solved(COURSE, tmp_path / "solved", ["01"])] == ["01_romania.ipynb"]
    write_handout(tmp_path / "lab", ["00", "01", "02"], COURSE)
    write_notebook(tmp_path / "lab" / "notebooks" / "02_heuristics.ipynb", "mine = 1")
    write_handout(tmp_path / "lab", ["00"], COURSE)
    left = {path.name for path in (tmp_path / "lab").glob("[en]*/*")}
    assert left == {"00_welcome.ipynb", "00_welcome.py", "02_heuristics.ipynb"}


@pytest.mark.full
def test_a_scheme_gives_one_mark_in_the_notebook_and_in_the_class(tmp_path, monkeypatch, capsys):
    scheme = 'written = true\ndrop = ["path_to", "tour_estimate"]\npoints = { astar = 10, breadth_first = 0.7 }'
    put(tmp_path / "mine", {"course.toml": f'[[lesson]]\nname = "01_romania"\ntitle = "A*"\n{scheme}'})
    write_handout(tmp_path / "lab", course=Course(tmp_path / "mine"))
    notebook = tmp_path / "lab" / "notebooks" / "01_romania.ipynb"
    copy_course(tmp_path / "lab")
    assert PLACEHOLDER in notebook.read_text(encoding="utf-8")

    monkeypatch.chdir(tmp_path / "lab")
    check, pieces = front_door.lesson("01"), COURSE.lesson("01").exercises
    assert check.mine("path_to") is pieces["path_to"].library
    check("path_to", ...)
    assert "does not count" in capsys.readouterr().out

    saved = json.loads(notebook.read_bytes())
    saved["cells"] += [{"cell_type": "code", "source": answer_source(name)} for name in ("path_to", "breadth_first", "best_first", "astar")]
    put(tmp_path, {"inbox/ana.ipynb": json.dumps(saved)})
    report = grade_class(tmp_path / "inbox", "01", tmp_path / "out", course=Course(tmp_path / "mine"), trust=True)
    alone = {mark.exercise.name: mark.score for mark in check_notebook(tmp_path / "inbox/ana.ipynb", course=check.course)}
    assert (alone["astar"], alone["breadth_first"]) == (10, 0.7) and "path_to" not in alone
    assert report.grades[0].score == pytest.approx(sum(alone.values()))
    assert report.max_score == pytest.approx(sum(e.points for e in check.lesson.exercises.values()) + 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('drop = ["step"]', "Did you mean steps"),
        ('drop = "steps"', "list what is dropped"),
        ("points = { steps = -1 }", "above 0"),
        ("point = { steps = 1 }", "write `points`"),
        ('written = "yes"', "true"),
    ],
)
def test_a_scheme_that_is_wrong_is_refused(line, cause, root):
    put(root, {"course.toml": MANIFEST + line})
    with pytest.raises(InputError, match=cause):
        Course(root).lessons[0].paper.everything  # noqa: B018


def test_a_copied_lesson_can_be_handed_out_and_marked_and_is_never_overwritten(tmp_path):
    folder = tmp_path / "mine"
    assert [file.parent.name for file in copy_lesson("02", folder)] == ["solutions", "exercises"]
    copy_lesson("0", folder)
    assert [lesson.number for lesson in Course(folder).lessons] == ["02", "00"]
    write_handout(tmp_path / "lab", course=Course(folder))
    uses_an_earlier_lesson = 'check.mine("tour_estimate")'
    put(tmp_path, {"inbox/ana.py": f"if {uses_an_earlier_lesson}:\n" + indent(answer_source("octile"), " ")})
    report = grade_class(tmp_path / "inbox", "02", tmp_path / "out", course=Course(folder), trust=not HAS_SANDBOX)
    assert report.grades[0].scores["octile"] == COURSE.lesson("02").exercises["octile"].points

    Path(file := folder / "solutions" / "02_heuristics.py").write_text("# %%\nmine = 1")
    with pytest.raises(InputError, match="not as we ship it"):
        copy_lesson("02", folder)
    with pytest.raises(InputError, match="differs from"):
        write_handout(tmp_path / "lab", course=Course(folder))
    assert file.read_text() == "# %%\nmine = 1"


def test_grading_refuses_to_do_quietly_without_the_instructors_own(root, graded, tmp_path, monkeypatch):
    graded(TUNED)
    shutil.rmtree(root / "private")
    with pytest.raises(InputError, match="now lacks"):
        graded(TUNED)
    put(root, {"course.toml": 'written = true\n[[lesson]]\nname = "00_welcome"\ntitle = "Welcome"'})
    monkeypatch.chdir(root)
    with pytest.raises(InputError, match="in its own way"):
        grade_class(tmp_path / "inbox", "00", tmp_path / "new")


def test_a_hidden_title_and_a_note_about_it_are_held_back_too(graded, tmp_path):
    put(tmp_path / "out", {"overrides.csv": "student,exercise,add,note\nAna,steps_hidden,1,SECRET\nAna,,,Hello"})
    seen = graded(TUNED)[1]
    assert "Hello" in seen and "SECRET" not in seen and "unseen" not in seen
    assert "<li>SECRET</li>" in graded(TUNED, release=True)[1]


def test_another_lessons_folder_is_refused_as_that(graded, tmp_path):
    graded(TUNED)
    with pytest.raises(InputError, match="results of lesson 50"):
        grade_class(tmp_path / "inbox", "00", tmp_path / "out", course=COURSE)
