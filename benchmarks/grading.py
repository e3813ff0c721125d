"""The cost of grading: beside nbgrader on one small assignment, and on large classes of lesson 01.

    python run.py --group benchmarks python benchmarks/grading.py peer
    python run.py python benchmarks/grading.py class 300 3000

CPU time includes start-up and every descendant process: kernels, sandboxes and workers.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.classroom import work
from tests.exercises import answers_01
from tests.support import COURSE, answer_source, lesson_code, write_notebook

PEER_CLASS = 20
SUMS = (("double", 2, 2), ("triple", 3, 6), ("tenfold", 10, 2))  # name, factor, points


def measure(command: list[str], folder: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the peak of resident megabytes over all its processes."""

    def busy() -> float:
        times = os.times()
        return times.children_user + times.children_system

    began, used, peak = time.perf_counter(), busy(), 0
    process = psutil.Popen(
        [sys.executable, "-m", *command], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        time.sleep(0.5)
    assert process.returncode == 0, command
    return time.perf_counter() - began, busy() - used, peak / 1e6


def sums_notebook(right: bool) -> nbformat.NotebookNode:
    """The assignment as nbgrader wants it. coursekit reads the very same files."""
    cells = []
    for name, factor, points in SUMS:
        answer = f"def {name}(n): return {factor} * n" + " + 1" * (name == "triple" and not right)
        test = f"for n in range(2, 7): assert {name}(n) == {factor} * n"
        for source, fields in ((answer, {"solution": True}), (test, {"grade": True, "points": points})):
            common = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
            cells.append(
                new_code_cell(source, metadata={"nbgrader": common | fields | {"grade_id": f"c{len(cells)}"}})
            )
    return new_notebook(
        cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "", "language": "python"}}
    )


def beside_nbgrader(folder: Path) -> None:
    work.put(folder, {"course.toml": '[[lesson]]\nname = "50_sums"\ntitle = "Sums"'})
    work.put(folder, {"exercises/50_sums.py": Path(work.__file__).with_name("sums.py").read_bytes()})
    work.put(folder, {"source/a1/a1.ipynb": nbformat.writes(sums_notebook(True))})
    work.put(
        folder,
        {
            f"submitted/s{i}/a1/a1.ipynb": nbformat.writes(sums_notebook(i % 2 == 0))
            for i in range(PEER_CLASS)
        },
    )
    course = "--CourseDirectory.course_id=c"
    measure(
        ["nbgrader", "generate_assignment", "a1", course, "--ClearSolutions.enforce_metadata=False"], folder
    )
    theirs = measure(["nbgrader", "autograde", "a1", course], folder)[1] / PEER_CLASS
    ours = (
        measure(
            ["coursekit", "grade", "submitted", "--lesson", "50", "--out", "out", "--course", "."], folder
        )[1]
        / PEER_CLASS
    )
    assert len(list(folder.glob("autograded/*/a1/a1.ipynb"))) == PEER_CLASS
    assert {row[1] for row in work.table(folder / "out" / "grades.csv")[1:]} == {"4", "10"}
    print(f"CPU seconds per submission: nbgrader {theirs:.2f}, coursekit {ours:.2f} ({ours / theirs:.0%})")


def lesson_one(folder: Path, size: int) -> None:
    """Each answer is right (70%), a typical mistake (20%) or blank, in the whole lesson's notebook."""
    rng, lesson = Random(0), COURSE.lesson("01")
    for i in range(size):
        cells = [*lesson_code(lesson, solved=False), f"# student {i}"]
        for name in lesson.exercises:
            luck = rng.random()
            if luck < 0.7:
                cells.append(answer_source(name))
            elif luck < 0.9 and name in answers_01.WRONG:
                cells.append(rng.choice(answers_01.WRONG[name])[1])
        write_notebook(folder / "inbox" / f"student{i}_{i}_{i}_01_romania.ipynb", *cells)
    wall, cpu, megabytes = measure(["coursekit", "grade", "inbox", "--lesson", "01", "--out", "out"], folder)
    assert {row[3] for row in work.table(folder / "out" / "grades.csv")[1:]} == {"graded"}
    print(
        f"| {size:,} | {wall:.0f} | {wall / size:.2f} | {cpu / size:.2f} | {cpu / wall:.1f} | "
        f"{megabytes:.0f} |",
        flush=True,
    )


def main() -> None:
    if sys.argv[1:] == ["peer"]:
        with tempfile.TemporaryDirectory() as folder:
            return beside_nbgrader(Path(folder))
    print(
        "| Class | Seconds | Seconds each | CPU seconds each | Cores busy | Peak MB "
        "|\n|--:|--:|--:|--:|--:|--:|"
    )
    for size in map(int, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as folder:
            lesson_one(Path(folder), size)


if __name__ == "__main__":
    main()
