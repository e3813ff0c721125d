"""A student's feedback page and the instructor's class page. Each is one file, with no script."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from statistics import fmean, median
from typing import NamedTuple

from coursekit.classroom.grades import Grade
from coursekit.classroom.intake import Intake, Item, Items
from coursekit.classroom.marker import Outcome
from coursekit.classroom.similar import Pair, grams_of
from coursekit.core.pages import render

MAX_BARS, COMMONEST, MAX_PAIRS = 25, 4, 300

Listing = list[tuple[str, bool]]  # each line, and whether the other student has it too


class ExerciseRow(NamedTuple):
    exercise: Item
    mean: float
    full_marks: float  # the share of the class
    mistakes: list[tuple[str, int]]


def student_page(intake: Intake, grade: Grade, outcome: Outcome) -> str:
    return _for_student("student.html", intake, grade, title=grade.student, outcome=outcome)


def comment(intake: Intake, grade: Grade) -> str:
    """The marks and what a person said of them, as a little HTML on one line."""
    return " ".join(_for_student("comment.html", intake, grade).split())


def _for_student(template: str, intake: Intake, grade: Grade, **values: object) -> str:
    return render(f"classroom/templates/{template}", intake=intake, grade=grade, held=intake.held, **values)


def class_page(
    intake: Intake, grades: Sequence[Grade], pairs: Sequence[Pair], outcome_of: Callable[[str], Outcome]
) -> str:
    scores = [grade.score for grade in grades if grade.score is not None]
    summary = f"{len(scores)} of {len(grades)} marked"
    if scores:
        summary += f" · mean {fmean(scores):.1f} and median {median(scores):g}, out of {intake.max_score:g}"
    recent = lru_cache(maxsize=32)(outcome_of)
    return render(
        "classroom/templates/class.html",
        title=intake.titles[0],
        summary=summary,
        grades=grades,
        histogram=_histogram(scores, intake.max_score),
        exercises=_exercise_rows(grades, intake.items),
        copies=[(grade, name, source) for grade in grades for name, source in grade.copied.items()],
        strays=intake.strays,
        pair_count=len(pairs),
        pairs=[(pair, list(_side_by_side(pair, intake.items, recent))) for pair in pairs[:MAX_PAIRS]],
    )


def _side_by_side(
    pair: Pair, items: Items, outcome_of: Callable[[str], Outcome]
) -> Iterator[tuple[str, list[Listing]]]:
    for name, item in items.items():
        if name in pair.exercises or item.counterpart in pair.exercises:
            texts = [outcome_of(student).exercises[name].text for student in (pair.student, pair.other)]
            grams = [grams_of(text, is_code=not item.question) for text in texts]
            alike = [
                {line for gram in grams[0].keys() & grams[1].keys() for line in own[gram]} for own in grams
            ]
            yield name, list(map(_listing, texts, alike))


def _listing(text: str, alike: set[int]) -> Listing:
    return [(line, number in alike) for number, line in enumerate(text.split("\n"), start=1)]


def _exercise_rows(grades: Sequence[Grade], items: Items) -> Iterator[ExerciseRow]:
    for name, item in items.items():
        if scores := [score for grade in grades if (score := grade.scores.get(name)) is not None]:
            # The first that is named is the root; later ones often follow from it.
            tally = Counter(mistake for grade in grades for mistake in grade.mistakes.get(name, ())[:1])
            full_marks = scores.count(item.points) / len(scores)
            yield ExerciseRow(item, fmean(scores), full_marks, tally.most_common(COMMONEST))


def _histogram(scores: Sequence[float], most: float) -> dict[int, int]:
    step = int(most // MAX_BARS) + 1
    counts = Counter(int(score // step) for score in scores)
    return {bar * step: counts[bar] for bar in range(int(most // step) + 1)}
