"""Time a large class's likeness, results and term totals. Its answers are the lesson's, edited at random."""

import ast
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from coursekit.classroom.intake import Intake, Item
from coursekit.classroom.marker import Graded, Outcome
from coursekit.classroom.results import Results, result_file
from coursekit.classroom.similar import grams_of, similar_pairs
from coursekit.classroom.students import Submission
from coursekit.classroom.term.totals import add_up
from coursekit.classroom.uploads import Upload
from coursekit.core.manifest import bundled_root
from coursekit.course import authored
from coursekit.course.folder import Course

COPIES, LESSONS, FEEDBACK = 10, 12, "<p>Feedback.</p>" * 300


@contextmanager
def timed(title: str) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{title}: {time.process_time() - began:.2f} CPU s")


def answers(count: int, rng: Random) -> dict[str, dict[str, str]]:
    """Each is the model answer, with statements from other lessons put in. A few students copy the next."""
    course = Course(bundled_root())
    code = (authored.explained(lesson, name)[0] for lesson in course.lessons for name in lesson.exercises)
    nodes = (node for source in code for node in ast.walk(ast.parse(source)))
    lines = [ast.unparse(node) for node in nodes if isinstance(node, ast.Assign)]
    lesson = course.lesson("01")
    models = {
        name: authored.explained(lesson, name)[0]
        for name, e in lesson.exercises.items()
        if not e.is_prediction
    }
    work = {
        f"student{i}": {name: "\n".join([model, *rng.sample(lines, 4)]) for name, model in models.items()}
        for i in range(count)
    }
    return work | {f"student{2 * i}": work[f"student{2 * i + 1}"] for i in range(COPIES)}


def likeness(work: dict[str, dict[str, str]]) -> None:
    with timed("Likeness, from source to pairs"):
        pairs = similar_pairs(
            {s: {name: list(grams_of(text)) for name, text in own.items()} for s, own in work.items()}
        )
    planted = [(f"student{2 * i}", f"student{2 * i + 1}") for i in range(COPIES)]
    found = [(pair.student, pair.other) for pair in pairs]
    first = set(planted).intersection(found[:COPIES])
    print(f"  {len(found)} pairs. The first {COPIES} hold {len(first)} of the {COPIES} copies")


def peer(work: dict[str, dict[str, str]], folder: Path) -> None:
    from copydetect import CopyDetector

    for student, own in work.items():
        (folder / f"{student}.py").write_text("\n".join(own.values()), encoding="utf-8")
    with timed("copydetect"):
        CopyDetector(test_dirs=[str(folder)], extensions=["py"], silent=True).run()


def results(work: dict[str, dict[str, str]], folder: Path) -> None:
    out, items = folder / "0", {name: Item(name, 2) for name in work["student0"]}
    for student, own in work.items():
        Outcome({name: Graded(1, FEEDBACK, text=text) for name, text in own.items()}).save(
            result_file(out, student)
        )
    uploads = [Upload(("a.ipynb",), Path())]
    Intake(
        ["01"], items, [Submission(s, str(i), uploads=uploads, system="moodle") for i, s in enumerate(work)]
    ).save(out)
    with timed("Every page, table and the zip, as after a decision"):
        Results(out).publish()
    for lesson in range(1, LESSONS):
        (folder / str(lesson)).mkdir()
        (folder / str(lesson) / "grades.csv").write_bytes((out / "grades.csv").read_bytes())
    with timed(f"A term of {LESSONS} lessons"):
        add_up([folder / str(lesson) for lesson in range(LESSONS)], folder / "term.csv", drop=2)


if __name__ == "__main__":
    everyone = answers(int(sys.argv[1]), Random(0))
    with tempfile.TemporaryDirectory() as scratch:
        likeness(everyone)
        (peer if "--peer" in sys.argv else results)(everyone, Path(scratch))
