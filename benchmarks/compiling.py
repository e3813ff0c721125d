"""The CPU seconds of each lesson's first cell, and of later compiling, on a cold cache and a warm one.

python run.py python benchmarks/compiling.py [LESSON ...]

Each figure comes from a new process. A cold cache holds neither machine code nor Python's own bytecode.
Memory is what the process holds after its last cell. It exits 1 if a figure is over its limit.
"""

import os
import subprocess
import sys
import tempfile
from statistics import median

from coursekit.core.manifest import bundled_root
from coursekit.course import authored
from coursekit.course.folder import Course, Lesson

COLD_LIMIT, WARM_LIMIT, WARM_RUNS = 30, 3, 3
MEGABYTES_LIMIT = 350

# What is compiled further down a lesson, without the work that goes with it there.
LATER = {
    "02": "from coursekit.games.routes.fast.finder import warm_up; warm_up()",
    "09": """
from coursekit.games.pacman import plain, searching
coursekit.play("pacman", searching(True, coursekit.compile(plain.breathing_space)), map="theta", ticks=1)
""",
    "15": "from coursekit.games.racing import warm_up; warm_up()",
}

TIMER = """
import sys, time, psutil
from IPython import InteractiveShell
import ipykernel.ipkernel  # a notebook's kernel has loaded this before any cell runs

shell = InteractiveShell.instance()
for cell in sys.argv[1:]:
    began = time.process_time()
    shell.run_cell(cell).raise_error()
    print("\\nfigure", time.process_time() - began)
print("figure", psutil.Process().memory_info().rss / 1e6)
"""


def figures(cells: list[str], cache: str) -> list[float]:
    folders = dict.fromkeys(("COURSEKIT_CACHE", "PYTHONPYCACHEPREFIX", "IPYTHONDIR"), cache)
    environment = os.environ | folders | {"PYTHONDONTWRITEBYTECODE": "", "TQDM_DISABLE": "1"}
    output = subprocess.check_output([sys.executable, "-c", TIMER, *cells], env=environment, text=True)
    return [float(line.split()[1]) for line in output.splitlines() if line.startswith("figure ")]


def measure(lesson: Lesson) -> tuple[list[float], list[float]]:
    """Cold and warm: the first cell's seconds, those of any later compiling, and the megabytes."""
    first = next(c.source for c in authored.notebook(lesson, solved=False).cells if c.cell_type == "code")
    cells = [first, LATER[lesson.number]] if lesson.number in LATER else [first]
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (figures(cells, cache) for _ in range(1 + WARM_RUNS))
    return cold, list(map(median, zip(*warm, strict=True)))


def main(numbers: list[str]) -> bool:
    course, within_limits = Course(bundled_root()), True
    print("| Lesson | First cell, cold | Warm | Later, cold | Warm | MB, cold | Warm |\n|---|" + "--:|" * 6)
    for lesson in map(course.lesson, numbers) if numbers else course.lessons:
        cold, warm = measure(lesson)
        first, *later, memory = (f"{a:.1f} | {b:.1f}" for a, b in zip(cold, warm, strict=True))
        print(f"| {lesson.number} | {first} | {''.join(later) or '|'} | {memory} |", flush=True)
        within_limits &= cold[0] <= COLD_LIMIT and warm[0] <= WARM_LIMIT and cold[-1] <= MEGABYTES_LIMIT
    return within_limits


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
