"""`handout`, `submit` and `gradescope`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from coursekit.course.build import write_solved
from coursekit.course.grade import grade_class
from tests.grading.classroom.work import put
from tests.support import COURSE, answer_source, coursekit, coursekit_json, write_notebook


def test_a_handout_has_the_chosen_lessons_and_no_solutions(tmp_path):
    assert coursekit("handout", tmp_path, "--lesson", "02").returncode == 0
    assert coursekit("start", tmp_path, "--no-lab").returncode == 0
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("[!.]*/*")}
    assert files == {"notebooks/02_heuristics.ipynb", "exercises/02_heuristics.py"}
    code = "import coursekit; c = coursekit.lesson(2); c.mine('astar'); c.solution('jump')"
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "library's `astar`" in shown and "without solutions" in shown
    assert coursekit("build", "--solved", "x", cwd=tmp_path).returncode == 2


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


def test_submit_notices_a_file_that_it_could_not_see(homework):
    path, cells = homework
    write_notebook(path, *cells[:-1], cells[-1].replace('"down"', "open('down' + '.txt').read()"))
    refused = coursekit("submit", path)
    assert refused.returncode == 2 and "--include" in refused.stderr and not path.with_suffix(".zip").exists()
    assert coursekit_json("submit", path, "--include", path.with_name("down.txt"))["score"] == 2


def test_the_autograder_zip_keeps_its_seed_and_has_no_solutions(tmp_path):
    seeds = set()
    for _ in range(2):
        assert coursekit("gradescope", "--lesson", "01", cwd=tmp_path).returncode == 0
        with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
            seeds.add(archive.read("seed.json"))
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            wheel = zipfile.ZipFile(archive.open(archive.namelist()[-1]))
            assert not [name for name in wheel.namelist() if "solutions" in name or "bundled" in name]
    assert len(seeds) == 1


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope's scripts run as root on Linux"
)
@pytest.mark.skipif(
    not os.environ.get("COURSEKIT_REQUIRE_TOOLS"), reason="it installs packages; .ci/run runs it"
)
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
        assert list(root.glob("cache/**/jps.jps*.nbc"))
        assert results(write_solved(COURSE, tmp_path)[1].read_bytes())["score"] == 22
        assert "score" not in results("{")
        nosy = f"""
            import os
            def path_to(came_from, state):
                seed, results = "{root}/source/seed.json", "{root}/results"
                return [os.getuid() > 0, os.access(seed, os.R_OK), os.access(results, os.W_OK | os.X_OK)]
        """
        report = results(write_notebook(tmp_path / "nosy.ipynb", nosy, answer_source("astar")).read_bytes())
        assert report["score"] == 4 and "returned [True, False, False]" in report["tests"][0]["output"]
