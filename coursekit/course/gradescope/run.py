"""Marks the submission under the given root, and writes Gradescope's results.json."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from coursekit.core.files import write_text
from coursekit.course.seed import load_seed
from coursekit.grading.classroom.marker import Assignment, Outcome, mark_uploads
from coursekit.grading.classroom.uploads import list_uploads
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.isolation import Isolation

# Gradescope's defaults are 768 MB and 600 s, for the judge and the answers together.
MEGABYTES, SECONDS = 450, 500


def main(root: Path) -> None:
    stored = load_seed(root / "source" / "seed.json")
    file = root / "source" / "exercises.py"
    exercises = load_exercises(file)
    isolation = Isolation("user", megabytes=MEGABYTES, deadline=time.monotonic() + SECONDS)
    assignment = Assignment(stored["lesson"], file, stored["seed"], isolation, as_html=False)
    outcome = mark_uploads(assignment, list_uploads(root / "submission"))
    write_text(root / "results" / "results.json", json.dumps(results(outcome, exercises)))


def results(outcome: Outcome, exercises: dict[str, Exercise]) -> dict[str, Any]:
    """Whatever needs review has no score at all, rather than a 0."""
    tests: list[dict[str, Any]] = []
    for name, graded in outcome.exercises.items():
        test: dict[str, Any] = {"name": exercises[name].title, "output": graded.doubt or graded.feedback}
        if graded.score is not None:
            status = "passed" if graded.score == exercises[name].points else "failed"
            test |= {"score": graded.score, "max_score": exercises[name].points, "status": status}
        tests.append(test | {"output_format": "text", "visibility": "visible"})
    report = {"tests": tests, "output_format": "text", "stdout_visibility": "hidden"}
    if tests and all("score" in test for test in tests):
        return report | {
            "score": sum(test["score"] for test in tests),
            "output": " ".join([f"Marked {outcome.file}.", *outcome.notes]),
        }
    return report | {"output": f"This needs review. {outcome.refusal} Submit again, or tell your instructor."}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
