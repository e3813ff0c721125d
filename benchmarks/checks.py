"""The time of every `check(...)`, and each lesson's time and memory, in real kernels.

python run.py python benchmarks/checks.py [--only-checks] [LESSON ...]

Each solved lesson runs from top to bottom in a new kernel and a new course folder, so every check is a first
pass, which also keeps the answer. Run it with the games already compiled. `--only-checks` leaves out the
demonstrations that no answer needs. It exits 1 if a check is over the limit.
"""

import argparse
import ast
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from coursekit.core.manifest import bundled_root
from coursekit.course import authored
from coursekit.course.folder import Course, Lesson
from coursekit.course.start import copy_course
from coursekit.grading.cells import numbered, statements
from coursekit.grading.program import behind

LIMIT = 3  # CPU seconds

STOPWATCH = """
import time as _time

_began, _cells = [], []
get_ipython().events.register("pre_run_cell", lambda cell: _began.append(_time.process_time()))
get_ipython().events.register(
    "post_run_cell", lambda _: _began and _cells.append(_time.process_time() - _began.pop())
)
"""
REPORT = """
import sys, psutil

if sys.platform == "win32":
    _peak = psutil.Process().memory_info().peak_wset
elif sys.platform == "linux":  # where `ru_maxrss` starts at that of the parent process
    _peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
else:
    import resource
    _peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print((_cells, _peak))
"""


class Check(NamedTuple):
    seconds: float
    lesson: str
    name: str


def checked_by(source: str) -> str:
    """The exercise that this code checks, if any."""
    return source.split('"')[1] if source.startswith('check("') else ""


def cells_of(lesson: Lesson, only_checks: bool) -> list[str]:
    """The solved lesson, with each check in a cell of its own."""
    cells = [cell.source for cell in authored.notebook(lesson, solved=True).cells if cell.cell_type == "code"]
    if only_checks:
        everything = list(statements(numbered(cells)))
        needed = [s for name in ("check", *lesson.exercises) for s in behind(name, everything, ())]
        return [s.source for s in everything if s in needed or checked_by(s.source)]
    parts = (cell.partition('\ncheck("') for cell in cells)
    return [part for before, call, rest in parts for part in (before, call.lstrip() + rest) if part]


def run(cells: list[str]) -> tuple[list[float], int]:
    """The CPU seconds of each cell, and the kernel's peak of resident bytes."""
    notebook = new_notebook(cells=list(map(new_code_cell, [STOPWATCH, *cells, REPORT])))
    options = ["--log-level=ERROR", "--HistoryManager.hist_file=:memory:"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy_course(folder)
        NotebookClient(notebook, extra_arguments=options).execute(cwd=Path(folder, "notebooks"))
    seconds, peak = ast.literal_eval(notebook.cells[-1].outputs[-1].text)
    return seconds, peak


def main(numbers: list[str], only_checks: bool) -> bool:
    course, checks = Course(bundled_root()), list[Check]()
    print("| Lesson | CPU seconds | Of which checks | Dearest check | Peak MB |\n|---|--:|--:|--:|--:|")
    for lesson in map(course.lesson, numbers) if numbers else course.lessons:
        seconds, peak = run(cells := cells_of(lesson, only_checks))
        timed = zip(seconds, map(checked_by, cells), strict=True)
        its = [Check(time, lesson.number, name) for time, name in timed if name]
        times = sum(seconds), sum(check.seconds for check in its), max(its).seconds
        print(f"| {lesson.number} |", *(f"{time:.1f} |" for time in times), f"{peak / 1e6:.0f} |", flush=True)
        checks += its
    print("\n| Lesson | Check | CPU seconds |\n|---|---|--:|")
    for check in sorted(checks, reverse=True):
        print(f"| {check.lesson} | `{check.name}` | {check.seconds:.2f} |")
    return max(checks).seconds <= LIMIT


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", metavar="LESSON")
    parser.add_argument("--only-checks", action="store_true")
    sys.exit(not main(**vars(parser.parse_args())))
