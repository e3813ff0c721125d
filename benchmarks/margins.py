"""How often honest answers near a challenge's rungs keep, in a class, the mark that the notebook gave.

    python run.py python benchmarks/margins.py my_driver study --draws 40
    python run.py python benchmarks/margins.py my_driver --draws 100 --confirm

The answers are `NEAR` in tests/exercises/answers_NN.py. A draw misses if it does not confirm the mark, and a
mark is lost only if all of its draws miss. "Drop" is how far below its public score the worst tenth of an
answer's draws begin. That is the margin which it would need if it stood exactly on a rung.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))
from coursekit.grading.exercise import Climb
from coursekit.grading.judge import PRIVATE_DRAWS, Mark, confirmed, connect_here, mark
from tests.support import COURSE, exercise_named, mark_source, run_source

ANSWERS = [import_module(f"tests.exercises.answers_{lesson.number}") for lesson in COURSE.lessons]
NEAR = {name: sources for answers in ANSWERS for name, sources in getattr(answers, "NEAR", {}).items()}
DRAWN = ("Margin", "Draws", "Mean", "Spread", "Drop", "Wrong", "Miss", "Chance of keeping")
CONFIRMED = ("Seeds", "Kept")


def class_marks(name: str, namespace: dict[str, Any], seeds: Sequence[int]) -> tuple[Mark, list[Mark]]:
    """The notebook's mark for the answer in `namespace`, and its mark in a class with each seed."""
    _, exercise = exercise_named(name)
    connect = partial(connect_here, exercise, namespace[name], namespace)
    public = mark(exercise, connect)
    return public, [confirmed(public, connect, seed) for seed in seeds]


def climb_of(marked: Mark) -> Climb | None:
    return next((r.credit.climb for r in marked.results if r.credit and r.credit.climb), None)


def score_of(marked: Mark) -> float | None:
    return climb.score if (climb := climb_of(marked)) else None


def misses(public: Mark, private: Mark) -> bool:
    upheld = (max(r.credit.points, r.credit.confirms) if r.credit else 0 for r in private.results)
    return any(points < seen.score for points, seen in zip(upheld, public.results, strict=True))


def drop(public: Climb, scores: Sequence[float | None]) -> float:
    sign = -1 if public.rungs[-1] < public.rungs[0] else 1
    drops = sorted(math.inf if score is None else sign * (public.score - score) for score in scores)
    return drops[len(drops) - 1 - len(drops) // 10]


def statistics(public: Mark, draws: Sequence[Mark]) -> list[str]:
    climb, scores = climb_of(public), [score_of(draw) for draw in draws]
    numbers = [score for score in scores if score is not None] or [math.nan]
    spread = pstdev(numbers) if len(numbers) > 1 else 0
    margin, fall = (climb.margin, drop(climb, scores)) if climb else (math.nan, math.nan)
    miss = fmean(misses(public, draw) for draw in draws)
    figures = (margin, len(draws), fmean(numbers), spread, fall, scores.count(None))
    return [*(f"{figure:.4g}" for figure in figures), f"{miss:.0%}", f"{1 - miss**PRIVATE_DRAWS:.2%}"]


def measure(name: str, index: int, seeds: range, confirm: bool, log: Path | None) -> list[str]:
    source, began = NEAR[name][index], time.process_time()
    if confirm:
        public, marks = class_marks(name, run_source(source), seeds)
        figures = [str(len(marks)), str(sum(marked.score == public.score for marked in marks))]
    else:
        public, *marks = (mark_source(name, source, seed) for seed in (0, *seeds))
        figures = statistics(public, marks)
    if log:
        scores = {seed: score_of(marked) for seed, marked in zip((0, *seeds), (public, *marks), strict=True)}
        with log.open("a") as file:
            print(json.dumps({"name": name, "answer": index, "scores": scores}), file=file)
    seconds = f"{time.process_time() - began:.0f}"
    return [name, str(index), str(score_of(public)), f"{public.score:g}", *figures, seconds]


def show(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help="challenges (default: all that have NEAR answers)")
    parser.add_argument("--draws", type=int, default=40, help="how many seeds")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--answers", type=int, nargs="+", help="only these places in each list, from 0")
    parser.add_argument("--confirm", action="store_true", help="mark as in a class, and count the marks kept")
    parser.add_argument("--log", type=Path, help="add every score to this file, as lines of JSON")
    chosen = parser.parse_args()
    if unknown := [name for name in chosen.names if name not in NEAR]:
        parser.error(f"there are no NEAR answers for {', '.join(unknown)}")
    if min(chosen.draws, chosen.first) < 1:
        parser.error("--draws and --first must be at least 1")
    return chosen


def main() -> None:
    chosen = options()
    seeds = range(chosen.first, chosen.first + chosen.draws)
    heads = ["Challenge", "Answer", "Public", "Mark", *(CONFIRMED if chosen.confirm else DRAWN), "CPU s"]
    show(heads)
    show(["---"] + ["--:"] * (len(heads) - 1))
    for name in chosen.names or NEAR:
        for index in range(len(NEAR[name])):
            if not chosen.answers or index in chosen.answers:
                show(measure(name, index, seeds, chosen.confirm, chosen.log))


if __name__ == "__main__":
    main()
