"""`handout`, `submit` and `gradescope`."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from coursekit.classroom.grade import grade_class
from coursekit.course.build import write_solved
from tests.classroom.work import put, zipped
from tests.support import COURSE, answer_source, coursekit, coursekit_json, write_notebook


@pytest.mark.full
def test_a_handout_has_the_chosen_lessons_and_no_solutions(tmp_path):
    assert coursekit("handout", tmp_path, "--lesson", "02").returncode == 0
    assert coursekit("start", tmp_path, "--no-lab").returncode == 0
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("[!.]*/*")}
    assert files == {"notebooks/02_heuristics.ipynb", "exercises/02_heuristics.py"}
    code = "import coursekit; c = coursekit.lesson(2); c.mine('astar'); c.solution('jump')"
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "library's `astar`" in shown and "without solutions" in shown
    assert coursekit("build", "--solved", "x", cwd=tmp_path).returncode == 2


@pytest.mark.full
def test_a_handout_will_not_replace_a_course(my_course):
    assert coursekit("handout", my_course).returncode == 2


@pytest.fixture
def homework(tmp_path):
    files = {
        "compass.py": "def words(): return open('data/words.txt').read().split()",
        "data/words.txt": "right left",
    }
    put(tmp_path / "work", files | {"diary.txt": "private", "up.txt": "up", "down.txt": "down"})
    source = (
        answer_source("towards")
        .replace('"right"', "compass.words()[0]")
        .replace('"up"', "open('up.txt').read()")
    )
    return tmp_path / "work" / "00_welcome.ipynb", ["import compass", "open('diary.txt')", source]


def test_submit_packs_what_the_answers_need_and_the_grader_reads_it(homework, tmp_path):
    path, cells = homework
    packed = coursekit_json("submit", write_notebook(path, *cells))
    assert (packed["score"], packed["files"]) == (
        2,
        ["00_welcome.ipynb", "compass.py", "data/words.txt", "up.txt"],
    )
    put(tmp_path, {"inbox/ada_1_2_00_welcome.zip": Path(packed["zip"]).read_bytes()})
    assert (
        grade_class(tmp_path / "inbox", "00", tmp_path / "out", trust=not shutil.which("bwrap"))
        .grades[0]
        .score
        == 2
    )


@pytest.mark.full
def test_submit_finds_a_file_whose_name_is_worked_out(homework):
    path, cells = homework
    write_notebook(path, cells[0], cells[-1].replace('"down"', "open('down' + '.txt').read()"))
    packed = coursekit_json("submit", path)
    assert packed["score"] == 2 and "down.txt" in packed["files"] and "diary.txt" not in packed["files"]


def test_submit_writes_nothing_if_the_packed_copy_would_lose_marks(homework):
    path, cells = homework
    path.with_name("down.txt").rename(path.with_name(".down"))  # the grader ignores hidden files
    write_notebook(path, cells[0], cells[-1].replace('"down"', "open('.down').read()"))
    refused = coursekit("submit", path)
    assert refused.returncode == 2 and "--include" in refused.stderr and not path.with_suffix(".zip").exists()


def test_submit_refuses_a_whole_path_which_the_grader_will_not_have(homework):
    path, cells = homework
    write_notebook(
        path, cells[0], cells[-1].replace('"down"', f"open({str(path.with_name('down.txt'))!r}).read()")
    )
    assert "relative path" in coursekit("submit", path).stderr


@pytest.mark.full
def test_a_notebook_beside_the_exercises_may_fetch_an_earlier_piece(tmp_path):
    assert coursekit("handout", tmp_path, "--lesson", "00", "--lesson", "01").returncode == 0
    fetching = "import coursekit\nstep = coursekit.lesson('01').mine('towards')"
    answer = answer_source("path_to").replace(
        "def path_to(came_from, state", "def path_to(came_from, state, _=step"
    )
    assert coursekit_json("submit", write_notebook(tmp_path / "work.ipynb", fetching, answer))["score"] == 2


def test_a_zip_of_data_stays_a_zip(homework):
    path, cells = homework
    put(path.parent, {"data.zip": zipped({"word": "down"})})
    reading = "__import__('zipfile').ZipFile('data.zip').read('word').decode()"
    write_notebook(path, cells[0], cells[-1].replace('"down"', reading))
    assert coursekit_json("submit", path)["score"] == 2


@pytest.mark.full
def test_include_takes_paths_as_they_were_typed(tmp_path):
    put(tmp_path, {"notebooks/beside.txt": "", "notebooks/runs/7.txt": "up", "above.txt": "down"})
    (tmp_path / "notebooks" / "best.txt").symlink_to("runs/7.txt")
    source = answer_source("towards").replace('"down"', "open('../above.txt').read()")
    write_notebook(tmp_path / "notebooks" / "00.ipynb", source.replace('"up"', "open('best.txt').read()"))
    typed = ["--include", "beside.txt", "--include", "notebooks/best.txt", "--include", "./above.txt"]
    packed = coursekit_json("submit", "notebooks/00.ipynb", *typed, cwd=tmp_path)
    assert packed["files"] == [
        "above.txt",
        "notebooks/00.ipynb",
        "notebooks/beside.txt",
        "notebooks/best.txt",
    ]
    put(tmp_path, {"inbox/ada.zip": Path(packed["zip"]).read_bytes()})
    report = grade_class(tmp_path / "inbox", "00", tmp_path / "out", trust=not shutil.which("bwrap"))
    assert report.grades[0].score == packed["score"] == 2
    assert "no such file" in coursekit("submit", "notebooks/00.ipynb", "--include", "x", cwd=tmp_path).stderr


@pytest.mark.full
def test_submit_packs_all_that_a_tournament_entry_needs(tmp_path):
    entry = "import helm\ndef racing_agent(seen):\n    return helm.STRAIGHT, int(open('pa' + 'ce').read())"
    put(tmp_path, {"entry.py": entry, "helm.py": "STRAIGHT = 0", "pace": "5", "diary.txt": "private"})
    assert coursekit_json("submit", tmp_path / "entry.py")["files"] == ["entry.py", "helm.py", "pace"]


@pytest.mark.parametrize("command", ["check", "submit"])
def test_marking_changes_none_of_the_learners_files(command, tmp_path):
    work = tmp_path / "course" / "notebooks"
    put(work, {"weights.txt": "5000", "old.txt": "", "helper.py": "", ".hidden/log": "", "../above.txt": "1"})
    meddling = [
        "import helper, os, pathlib, shutil, sqlite3",
        "open('weights.txt', 'w').write('100')",
        f"open({str(work / 'weights.txt')!r}, 'a').write('0')",
        f"os.remove({str(work / 'old.txt')!r})",
        "os.rename('old.txt', 'new.txt')",
        "pathlib.Path('.hidden/log').write_text('x')",
        "pathlib.Path('../above.txt').write_text('2')",
        "%%writefile helper.py\nchanged = True",
        "!echo 7 > helper.py",
        "!echo 7 > .hidden/log",
        f"open({str(work.parent / 'above.txt')!r}, 'w')",
        f"%cd {work}\n!echo 7 > weights.txt",
        "sqlite3.connect('games.db').execute('create table t (x)')",
        "def towards(me, gem):\n    open('weights.txt', 'w').close()\n    return 'up'",
    ]
    path = write_notebook(work / "00_welcome.ipynb", *meddling)

    def contents():
        return {p: p.read_bytes() for p in tmp_path.rglob("*") if p.is_file() and p.suffix != ".zip"}

    before = contents()
    assert coursekit_json(command, path)["exercises"][0]["status"] == "failed"
    assert contents() == before


def test_the_autograder_zip_keeps_its_seed_and_has_no_solutions(tmp_path):
    seeds = set()
    for _ in range(2):
        assert coursekit("gradescope", "--lesson", "01", cwd=tmp_path).returncode == 0
        with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
            seeds.add(archive.read("seed.json"))
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            wheel = zipfile.ZipFile(io.BytesIO(archive.read(archive.namelist()[-1])))
            assert not [name for name in wheel.namelist() if "solutions" in name or "bundled" in name]
    assert len(seeds) == 1


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope's scripts run as root on Linux"
)
@pytest.mark.skipif(
    not os.environ.get("COURSEKIT_REQUIRE_TOOLS"), reason="it installs packages; .ci/run runs it"
)
@pytest.mark.full
def test_the_autograder_in_a_scratch_root(tmp_path):
    coursekit("gradescope", "--lesson", "01", cwd=tmp_path)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        root.chmod(0o755)
        shutil.unpack_archive(tmp_path / "autograder.zip", root / "source")

        def run(script):
            environment = os.environ | {"AUTOGRADER_ROOT": scratch}
            subprocess.run(["bash", root / "source" / script], env=environment, check=True, cwd=root)

        def results(content):
            put(root, {"submission/work (1).ipynb": content})
            run("run_autograder")
            return json.loads((root / "results" / "results.json").read_text())

        run("setup.sh")
        indexes = [file.read_bytes() for file in root.glob("cache/**/*.nbi")]
        assert list(root.glob("cache/**/jps.jps*.nbc")) and all(b"generic" in index for index in indexes)
        assert results(write_solved(COURSE, tmp_path)[1].read_bytes())["score"] == 22
        assert "provisional" in results("{")["output"]
        nosy = f"""
            import os
            def path_to(came_from, state):
                seed, results = "{root}/source/seed.json", "{root}/results"
                return [os.getuid() > 0, os.access(seed, os.R_OK), os.access(results, os.W_OK | os.X_OK)]
        """
        report = results(write_notebook(tmp_path / "nosy.ipynb", nosy, answer_source("astar")).read_bytes())
        assert report["score"] == 4 and "returned [True, False, False]" in report["tests"][0]["output"]
