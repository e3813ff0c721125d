"""Marks the submission under the given root, and writes Gradescope's results.json."""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from coursekit.classroom.marker import Assignment, Graded, Outcome, mark_uploads
from coursekit.classroom.seed import load_seed
from coursekit.classroom.uploads import list_uploads
from coursekit.core.files import write_text
from coursekit.course.folder import Course
from coursekit.grading.bundles import bundled, laid_out
from coursekit.grading.editions import counterparts
from coursekit.grading.exercise import Exercise
from coursekit.grading.isolation import Isolation

# Gradescope's defaults are 768 MB and 600 s, for the judge and the answers together.
MEGABYTES, SECONDS = 450, 500
PROVISIONAL = "This score is provisional, and needs review."


def main(root: Path) -> None:
    try:
        report = results(*_mark(root))
    except Exception as error:
        report = results(Outcome(refusal=f"The grader failed, which is not your fault: {error!r:.300}"), {})
    write_text(root / "results" / "results.json", json.dumps(report))


def _mark(root: Path) -> tuple[Outcome, dict[str, Exercise]]:
    stored = load_seed(root / "source" / "seed.json")
    course = Course(root / "source" / "course")
    paper = course.lesson(stored["lesson"]).paper
    paper = replace(paper, file=laid_out(bundled(paper.file)))  # the student's user can read this part only
    isolation = Isolation("user", megabytes=MEGABYTES, deadline=time.monotonic() + SECONDS)
    assignment = Assignment(stored["lesson"], paper, stored["seed"], isolation, as_html=False)
    outcome = mark_uploads(assignment, list_uploads(root / "submission"))
    exercises, others = paper.everything, counterparts(paper.public)
    return outcome.in_edition({name: others.get(name, "") for name in exercises}), exercises


def results(outcome: Outcome, exercises: dict[str, Exercise]) -> dict[str, Any]:
    """Gradescope rejects results with no score, so what needs review has one that is called provisional."""
    tests = [_test(exercises[name], graded) for name, graded in outcome.exercises.items()]
    doubts = [
        f"{exercises[name].title}: {'' if exercises[name].is_private else g.doubt}"
        for name, g in outcome.exercises.items()
        if g.score is None
    ]
    output = [f"Marked {outcome.file}.", *outcome.notes]
    if doubts or not tests:
        output = [PROVISIONAL, *(doubts or [outcome.refusal]), "Submit again, or tell your instructor."]
    return {
        "score": sum(test["score"] for test in tests),
        "output": " ".join(output),
        "tests": tests,
        "output_format": "text",
        "stdout_visibility": "hidden",
    }


def _test(exercise: Exercise, graded: Graded) -> dict[str, Any]:
    score, output = graded.score, graded.feedback
    if score is None:
        score, output = graded.provisional, f"{PROVISIONAL} {graded.doubt}\n\n{output}".strip()
    return {
        "name": exercise.title,
        "score": score,
        "max_score": exercise.points,
        "status": "passed" if graded.score == exercise.points else "failed",
        "output": output,
        "output_format": "text",
        "visibility": "after_published" if exercise.is_private else "visible",
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
