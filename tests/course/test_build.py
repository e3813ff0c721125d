import shutil

import nbformat
import pytest

from coursekit.core.errors import InputError
from coursekit.course import authored
from coursekit.course.build import MAX_BYTES, build, drift
from coursekit.course.folder import Course
from tests.support import COURSE, ROOT, answer_source, coursekit, lesson_code

each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "course.toml").write_text('[[lesson]]\nname = "00_welcome"\ntitle = "Welcome"')
    shutil.copy(ROOT / "solutions" / "00_welcome.py", tmp_path / "solutions")
    return Course(tmp_path)


def revise(course, old, new):
    file = course.lessons[0].file("solutions")
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_the_shipped_notebooks_have_not_drifted():
    assert drift(COURSE) == []


@pytest.mark.full
def test_the_build_is_reproducible_and_drift_is_reported(draft):
    assert coursekit("build", "--check", cwd=draft.root).returncode == 1
    [path] = build(draft)
    first = path.read_bytes()
    build(draft)
    assert path.read_bytes() == first
    assert coursekit("build", "--check", cwd=draft.root).returncode == 0
    revise(draft, "Two robots", "Three robots")
    assert drift(draft) == [f"{path}: differs from {draft.lessons[0].file('solutions')}"]


@each_lesson
def test_a_shipped_notebook_is_small_and_spoils_nothing(lesson):
    text = lesson.file("notebooks").read_text(encoding="utf-8")
    notebook = nbformat.reads(text, 4)
    nbformat.validate(notebook)
    assert len(text.encode()) < MAX_BYTES
    assert not any(
        word in text for word in ("SOLUTION", "widget-view", "widget-state", "You were right", "Running your")
    )
    assert not any(cell.outputs for cell in notebook.cells if "spoiler" in cell.metadata.get("tags", ()))
    sources = "\n".join(cell.source for cell in notebook.cells)
    cells = zip(lesson_code(lesson, solved=True), lesson_code(lesson, solved=False), strict=True)
    blanked = {line for solved, blank in cells for line in set(solved.splitlines()) - set(blank.splitlines())}
    for name in lesson.exercises:
        hidden = {line for line in answer_source(name).splitlines() if any(line in each for each in blanked)}
        assert max((line for line in hidden if "import" not in line), key=len).strip() not in sources
        assert f'check("{name}", {name})' in sources


@each_lesson
def test_every_exercise_has_an_explained_solution(lesson):
    for name, exercise in lesson.exercises.items():
        code, explanation = authored.explained(lesson, name)
        assert name in code and "SOLUTION" not in code
        assert exercise.is_prediction or len(explanation) > 100


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# END SOLUTION", ""),
        ("# BEGIN SOLUTION", ""),
        ("# BEGIN SOLUTION", "# BEGIN SOLUTON"),
        ('"gets stuck"  #', "(  #"),
    ],
)
def test_a_bad_marker_stops_the_build(draft, old, new):
    revise(draft, old, new)
    with pytest.raises(InputError, match=r"00_welcome.py, line \d+"):
        build(draft)


@pytest.mark.full
def test_build_will_not_touch_a_learners_folder(my_course):
    result = coursekit("build", cwd=my_course)
    assert result.returncode == 2 and "no lessons in solutions/" in result.stderr
    assert coursekit("build", "--solved", "notebooks", cwd=my_course).returncode == 2
