"""Tools for judging a lesson's closing challenge, in which an answer is asked many questions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from coursekit.arena.match import IllegalAction
from coursekit.core.scene import Scene
from coursekit.grading.exercise import Credit, Mistake, Wrong, ladder

SAVES_WORK = "Never overestimates, and saves work (a lower score is better)"


@contextmanager
def showing(moment: Callable[[], tuple[str, Scene]], illegal: Mistake | None = None) -> Iterator[None]:
    """Give any failure the words and picture of the moment. An illegal move in a game is one too."""
    try:
        yield
    except (Wrong, IllegalAction) as error:
        wrong = error if isinstance(error, Wrong) else Wrong(str(error), illegal)
        wrong.case, wrong.scene = moment()
        raise wrong from None


def work_saved(
    theirs: int,
    usual: int,
    rungs: Sequence[float],
    mistake: Mistake,
    trials: str,
    rival: str = "none",
    margin: float | None = None,
) -> Credit:
    """Marks for a heuristic, by its expansions as a percentage of its rival's."""
    score = round(100 * theirs / usual, 1)
    counts = f"{theirs:,} states with your estimate and {usual:,} with {rival}"
    return ladder(score, rungs, f"Score: {score:g}. On {trials}, A* expanded {counts}.", mistake, margin)
